package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/model"
)

type checkedJSON struct {
	Model      string `json:"model"`
	Dimensions *int   `json:"dimensions,omitempty"` // known only with the data
}

func checkCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "check MODEL.stan",
		Short: "Report the errors of a Stan program, and of its data, without sampling",
		Long: "Check the syntax, names and types of a Stan program, in every branch. With --data or --set, also\n" +
			"check the data against the declarations, and the sizes and indices that depend on them.",
		Example: "  carlo check model.stan\n  carlo check model.stan --data rows.csv --set K=3",
		Args:    usage.Arguments(1, 1, "a Stan program"),
	}, 0)
	in := c.dataFlags()
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		program, err := model.CompileFile(args[0])
		if err != nil {
			return nil, badInput(err)
		}
		found, text, verdict := checkedJSON{Model: args[0]}, "no errors in the program", diag.Verdict{Notes: program.Notes()}
		if len(in.files)+len(in.assignments) > 0 {
			data, err := in.read(in.files, in.assignments)
			if err != nil {
				return nil, badInput(err)
			}
			posterior, err := program.Bind(ctx, data, model.Settings{})
			if err != nil {
				return nil, badInput(err)
			}
			found.Dimensions, verdict = new(posterior.Describe().Dim), posterior.Verdict()
			text += fmt.Sprintf(" or its data; free parameters: %d", *found.Dimensions)
		}
		return &result{json: found, verdict: verdict, certain: true, print: func(w io.Writer) {
			fmt.Fprintf(w, "%s: %s\n", display.Harmless(args[0]), text)
		}}, nil
	})
}
