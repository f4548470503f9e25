package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

var commands []func() *cobra.Command

// register adds a command to the root. Call it from init.
func register(build func() *cobra.Command) { commands = append(commands, build) }

// Main runs the command line of the process and returns its exit status.
func Main() int {
	paceCollection()
	return execute(interruptions(), os.Args[1:], os.Stdout, os.Stderr)
}

// execute runs one command line.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(stderr, "carlo: internal error: %v\n%s", fault, debug.Stack())
			status = statusFailed
		}
	}()
	root := Root()
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetArgs(shieldFormulas(root, args))
	cmd, err := root.ExecuteContextC(withInvocation(ctx, args))
	return explain(stderr, cmd, err)
}

// Root returns the tree of commands.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:   "carlo",
		Short: "A Monte Carlo toolkit",
		Long: `Carlo draws from distributions, estimates integrals and probabilities, and analyses
Markov chains. Each result comes with its error and a verdict on whether to trust it.

Exit status: 0 done and trustworthy; 1 failed; 2 bad command or input; 3 done, but not
to be trusted; 130 interrupted.`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Flags().Bool("version", false, "print the version and the back end")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("version") {
			printVersion(cmd.OutOrStdout())
			return nil
		}
		return cmd.Help()
	}
	root.SetFlagErrorFunc(suggestFlag)
	for _, build := range commands {
		root.AddCommand(build())
	}
	return root
}

// group makes cmd the parent of subcommands, and refuses any other word in their place.
func group(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(subcommands...)
	cmd.SuggestionsMinimumDistance = 2
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return fmt.Errorf("unknown command %q; did you mean %s?", args[0], near[0])
		}
		return fmt.Errorf("unknown command %q", args[0])
	}
	return cmd
}
