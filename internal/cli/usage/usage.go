// Package usage is how Carlo's command line is read, beyond what cobra does: counts such as 1e6,
// formulas that start with a minus, --help, and errors that say what was probably meant. It runs
// no command.
package usage

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func init() { cobra.EnableCommandSorting = false }

// Execute runs a command line on a new tree of commands, and returns the command whose help applies.
func Execute(ctx context.Context, root *cobra.Command, words []string) (*cobra.Command, error) {
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetHelpCommand(helpCommand())
	root.SetUsageFunc(printUsage)
	root.SetFlagErrorFunc(flagMistake)
	root.SetArgs(shieldFormulas(root, words))
	cmd, err := root.ExecuteContextC(ctx)
	if cmd.Hidden {
		cmd = root
	}
	return cmd, err
}

// Group makes cmd the parent of subcommands, and refuses any other word in their place.
func Group(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(subcommands...)
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		return unknownCommand(cmd, args[0])
	}
	return cmd
}

// Typed yields each use of a flag, with its text, in a command line that has been executed.
func Typed(cmd *cobra.Command, words []string) iter.Seq2[*pflag.Flag, string] {
	return func(yield func(*pflag.Flag, string) bool) {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SetOutput(io.Discard)
		flags.AddFlagSet(cmd.Flags())
		_ = flags.ParseAll(shieldFormulas(cmd.Root(), words), func(flag *pflag.Flag, text string) error {
			if !yield(flag, text) {
				return errors.New("stopped") // the only error, since these words have been parsed once
			}
			return nil
		})
	}
}

// Quote returns the command line with these arguments, quoted for a POSIX shell.
func Quote(words []string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=,+", r)
	}
	line := "carlo"
	for _, word := range words {
		if word == "" || word[0] == '=' || strings.ContainsFunc(word, special) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line += " " + word
	}
	return line
}
