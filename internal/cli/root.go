package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/usage"
)

// Main runs the command line of the process and returns its exit status.
func Main() int {
	paceCollection()
	return execute(interruptions(), Root(), os.Args[1:], os.Stdout, os.Stderr)
}

// execute runs one command line on a new tree of commands.
func execute(ctx context.Context, root *cobra.Command, args []string, stdout, stderr io.Writer) (status int) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(stderr, "carlo: internal error: %v\n%s", fault, debug.Stack())
			status = statusFailed
		}
	}()
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := usage.Execute(withInvocation(ctx, args), root, args)
	return explain(stderr, cmd, err)
}

// Root returns the tree of commands.
func Root() *cobra.Command {
	root := usage.Group(&cobra.Command{
		Use:   "carlo",
		Short: "A Monte Carlo toolkit",
		Long: `Carlo draws from distributions, estimates integrals and probabilities, and analyses
Markov chains. Each result comes with its error and a verdict on whether to trust it.

Exit status: 0 done and trustworthy; 1 failed; 2 bad command or input; 3 done, but not
to be trusted; 130 interrupted.`,
		Example: `  carlo draw 'normal(0, 1)' -n 5
  carlo integrate 'x^2 + y^2 < 1' --over x=-1:1 --over y=-1:1
  carlo sample --density 'x^2*exp(-x)' --over x=0:inf --report fit.html
  carlo examples`,
	},
		drawCommand(), sampleCommand(), integrateCommand(), expectCommand(), markovCommand(),
		summaryCommand(), plotCommand(), examplesCommand(), checkCommand(), mergeCommand(), versionCommand(),
	)
	wantsVersion, otherwise := root.Flags().Bool("version", false, "print the version and the back end"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*wantsVersion {
			return otherwise(cmd, args)
		}
		printVersion(cmd.OutOrStdout())
		return nil
	}
	return root
}
