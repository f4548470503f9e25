package usage

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	takesFormulas = "formulas" // the annotation of a command whose arguments may be formulas
	shield        = "\x00"     // hides a leading minus from the flag parser; no real argument holds it
)

// TakeFormulas lets the arguments of a command start with a minus. Its Args must be [Arguments].
func TakeFormulas(cmd *cobra.Command) { cmd.Annotations = map[string]string{takesFormulas: "yes"} }

// shieldFormulas marks the arguments, such as -x^2, that start with a minus and are not flags.
func shieldFormulas(root *cobra.Command, args []string) []string {
	args = append([]string{}, args...) // not nil, which cobra takes to mean the process's own
	cmd, _, err := root.Find(args)
	if err != nil || cmd.Annotations[takesFormulas] == "" {
		return args
	}
	cmd.InitDefaultHelpFlag()
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		var flag *pflag.Flag
		switch arg := args[i]; {
		case len(arg) < 2 || arg[0] != '-':
		case arg[1] == '-':
			flag = cmd.Flags().Lookup(arg[2:])
		case !isShortFlag(cmd.Flags(), arg):
			args[i] = shield + arg
		case len(arg) == 2:
			flag = cmd.Flags().ShorthandLookup(arg[1:])
		}
		if flag != nil && flag.NoOptDefVal == "" {
			i++ // the next argument is its value
		}
	}
	return args
}

// isShortFlag tells -n, -n=5, -n1e6 and -o- from -n*x and -omega.
func isShortFlag(flags *pflag.FlagSet, arg string) bool {
	if flags.ShorthandLookup(arg[1:2]) == nil {
		return false
	}
	value := arg[2:]
	_, isCount := parseWhole(value)
	return value == "" || value == "-" || value[0] == '=' || isCount && value[0] >= '0'
}

// unshield takes the marks off in place, and so also off the arguments that the command is given.
func unshield(args []string) {
	for i, arg := range args {
		args[i] = strings.TrimPrefix(arg, shield)
	}
}
