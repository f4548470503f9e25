package usage

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carlo-mc/carlo/internal/cli/display"
)

func unknownCommand(parent *cobra.Command, word string) error {
	var names []string
	lines, firstArguments := map[string]string{}, map[string]string{}
	for queue := slices.Clone(parent.Commands()); len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		if name := queue[0].Name(); !queue[0].Hidden && queue[0].HasExample() {
			names, lines[name] = append(names, name), queue[0].CommandPath()
		}
		for _, argument := range queue[0].SuggestFor {
			firstArguments[argument] = queue[0].CommandPath()
		}
	}
	switch near := display.Nearest(word, names); {
	case near != "":
		return fmt.Errorf("unknown command %q; did you mean %s?", word, lines[near])
	case firstArguments[word] != "":
		return fmt.Errorf("unknown command %q; did you mean %s %[1]s?", word, firstArguments[word])
	case strings.HasSuffix(word, ".stan"):
		return fmt.Errorf("unknown command %q; did you mean carlo sample %[1]s?", word)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return lines[name] != parent.CommandPath()+" "+name })
	return fmt.Errorf("unknown command %q; expected %s", word, display.OneOf(names))
}

// flagMistake rewords an error of the flag parser.
func flagMistake(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 { // the flag is that of the command that was meant
		return unknownCommand(cmd, cmd.Flags().Arg(0))
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			return unknownFlag(cmd, "-"+letters)
		}
		return unknownFlag(cmd, "--"+unknown.GetSpecifiedName())
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return missingValue(missing.GetFlag())
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	flag, cause := invalid.GetFlag(), invalid.Unwrap()
	if isFlag(cmd, invalid.GetValue()) {
		return missingValue(flag)
	} else if flag.NoOptDefVal != "" {
		return fmt.Errorf("--%s takes no value", flag.Name)
	} else if _, ok := errors.AsType[*strconv.NumError](cause); ok {
		cause = errors.New("expected a number, such as 0.5 or 1e-3")
	}
	return fmt.Errorf("--%s is %q; %w", flag.Name, invalid.GetValue(), cause)
}

func isFlag(cmd *cobra.Command, word string) bool {
	name, long := strings.CutPrefix(word, "--")
	return long && cmd.Flags().Lookup(name) != nil
}

func missingValue(flag *pflag.Flag) error {
	value, _ := pflag.UnquoteUsage(flag)
	return fmt.Errorf("--%s needs a value, as in --%[1]s %s", flag.Name, value)
}

// otherNames holds what other programs, and Carlo's other commands, call a flag.
var otherNames = []struct{ flags, others string }{
	{"draws points steps", "n size count num samples n-samples nsamples iter iterations draws points steps"},
	{"warmup", "burn burnin burn-in tune"},
	{"density", "pdf target formula"},
	{"log-density", "logpdf log-pdf logp"},
	{"over", "range bounds limits support domain from to"},
	{"init start", "init start x0 initial"},
	{"rel-error", "tol tolerance rtol"},
	{"threads", "cores cpus jobs"},
	{"report", "plot plots html"},
	{"variables var", "vars params pars"},
}

func unknownFlag(cmd *cobra.Command, typed string) error {
	name := strings.ToLower(strings.ReplaceAll(strings.TrimLeft(typed, dashes), "_", "-"))
	var names, meant []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	for _, o := range otherNames {
		if slices.Contains(strings.Fields(o.others), name) {
			meant = append(meant, strings.Fields(o.flags)...)
		}
	}
	for _, flag := range slices.Concat([]string{name}, meant, []string{display.Nearest(name, names)}) {
		if slices.Contains(names, flag) {
			return fmt.Errorf("unknown flag %s; did you mean --%s?", typed, flag)
		}
	}
	if cmd.HasSubCommands() {
		return fmt.Errorf("%s must follow a command that takes it", typed)
	}
	return fmt.Errorf("unknown flag %s", typed)
}

// dashes are the hyphen and what a word processor makes of one or two.
const dashes = "-‐‑–—−"

// Arguments accepts from least to most arguments; most may be -1 for any number. what names the
// first, as in "a formula".
func Arguments(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		unshield(args)
		for _, arg := range args {
			if name := strings.TrimLeft(arg, dashes); !strings.HasPrefix(arg, "-") && name != arg && cmd.Flags().Lookup(name) != nil {
				return fmt.Errorf("%s starts with a dash from a document; type --%s with two hyphens", arg, name)
			}
		}
		switch {
		case len(args) < least:
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		case most < 0 || len(args) <= most:
			return nil
		}
		for _, arg := range args {
			if regexp.MustCompile(`^-[A-Za-z]([a-z-]{2,})?$`).MatchString(arg) { // it was taken for a formula
				return unknownFlag(cmd, arg)
			}
		}
		return fmt.Errorf("%s does not expect %q%s", cmd.Name(), strings.Join(args[most:], " "), adviceOn(cmd, args[most:]))
	}
}

// adviceOn tells by their shape what arguments that are too many were meant to be.
func adviceOn(cmd *cobra.Command, extra []string) string {
	for _, shape := range []struct{ flags, pattern, advice string }{
		{"over", `^\pL\S*=\S*:`, "put --%s before each range"},
		{"var conditional", `^\pL[^~]*~.*\)`, "put --%s before each distribution"},
		{"data", `(?i)\.(json|csv|r)$`, "put --%s before a file of data"},
		{"draws points steps", `^\d[\d.e]+$`, "put --%s before a count"},
		{"list", `^-?[\d.]+ -?[\d.]+$`, "write a distribution in quotes, as in 'normal(0, 1)'; --%s shows them all"},
		{"over", `^-?[\d.]+ -?[\d.]+$`, "give a range as --%s x=LOW:HIGH"},
	} {
		for flag := range strings.FieldsSeq(shape.flags) {
			if cmd.Flags().Lookup(flag) != nil && regexp.MustCompile(shape.pattern).MatchString(strings.Join(extra, " ")) {
				return "; " + fmt.Sprintf(shape.advice, flag)
			}
		}
	}
	if !strings.Contains(cmd.Use, " ") { // it takes no argument at all
		return ""
	}
	return "; put quotes around a formula, a matrix or a name with spaces"
}

// CheckValues refuses what the flag parser has let pass in a command line: a flag whose value is the
// next flag, and a second formula that would silently replace the first.
func CheckValues(cmd *cobra.Command, words []string) error {
	formulas := map[*pflag.Flag]string{}
	for flag, text := range Typed(cmd, words) {
		if flag.Name != "sbatch" && isFlag(cmd, text) { // sbatch has flags of the same names
			return missingValue(flag)
		}
		value, _ := pflag.UnquoteUsage(flag)
		if first, seen := formulas[flag]; seen && first != text && value == "FORMULA" && flag.Value.Type() == "string" {
			return fmt.Errorf("--%s is given twice, but takes one formula", flag.Name)
		}
		formulas[flag] = text
	}
	return nil
}
