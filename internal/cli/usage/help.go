package usage

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpWidth is the column at which the descriptions of flags are wrapped.
const helpWidth = 100

// flagGroups sets the flags that many commands share after a command's own, which stand in the
// order of their definition.
var flagGroups = []struct{ heading, names string }{
	{"Output", "output format variables all json report figures quiet"},
	{"Reading a file", "layout from counts columns axes trim separator decimal encoding"},
	{"Running", "seed threads"},
	{"Long runs", "checkpoint shard slurm slurm-dir sbatch wait"},
}

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "help [COMMAND]", Hidden: true,
		RunE: func(help *cobra.Command, args []string) error {
			cmd, rest, _ := help.Root().Find(args) // every group takes any word
			if len(rest) > 0 && cmd.HasSubCommands() {
				return unknownCommand(cmd, rest[0])
			}
			return cmd.Help()
		},
	}
}

// printUsage prints what follows a command's description in its help.
func printUsage(cmd *cobra.Command) error {
	w, line := cmd.OutOrStdout(), cmd.UseLine()
	if cmd.HasSubCommands() {
		line = cmd.CommandPath() + " COMMAND ..."
	}
	fmt.Fprintf(w, "Usage:\n  %s\n", line)
	if cmd.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", cmd.Example)
	}
	if !cmd.HasSubCommands() {
		printFlags(w, cmd.Flags())
		return nil
	}
	fmt.Fprintln(w, "\nCommands:")
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			fmt.Fprintf(w, "  %-11s %s\n", sub.Name(), sub.Short)
		}
	}
	fmt.Fprintf(w, "\n%s COMMAND --help describes a command, with examples.\n", cmd.CommandPath())
	return nil
}

func printFlags(w io.Writer, flags *pflag.FlagSet) {
	shown := []string{"help"}
	headings, groups := []string{"Flags"}, [][]string{nil}
	for _, g := range flagGroups {
		names := strings.Fields(g.names)
		headings, groups, shown = append(headings, g.heading), append(groups, names), append(shown, names...)
	}
	flags.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(shown, f.Name) {
			groups[0] = append(groups[0], f.Name)
		}
	})
	for i, names := range groups {
		part := pflag.FlagSet{SortFlags: false}
		for _, name := range names {
			if f := flags.Lookup(name); f != nil {
				part.AddFlag(f)
			}
		}
		if part.HasAvailableFlags() {
			fmt.Fprintf(w, "\n%s:\n%s", headings[i], part.FlagUsagesWrapped(helpWidth))
		}
	}
}
