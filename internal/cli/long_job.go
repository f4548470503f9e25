package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/runfile"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// Every flag decides the result, and so is part of the job, unless it is listed here.
var (
	// deliveryFlags say where a result goes. Merge takes them.
	deliveryFlags = []string{"output", "format", "report", "figures", "json", "quiet", "threads"}
	runningFlags  = []string{"seed", "checkpoint", "shard", "slurm", "slurm-dir", "sbatch", "wait"}
	// extendingFlags are part of the job, but may change when a checkpoint is resumed.
	extendingFlags = []string{"draws", "ess", "points", "rel-error", "variables"}
)

// typedFlags returns each use of a flag, in order.
func (c *command) typedFlags() (uses []runfile.Setting) {
	for flag, text := range usage.Typed(c.Command, c.invocation().words) {
		uses = append(uses, runfile.Setting{Flag: flag.Name, Text: text})
	}
	return uses
}

// typedDelivery returns the uses of the delivery flags, and of any others that are named.
func (c *command) typedDelivery(others ...string) []runfile.Setting {
	return slices.DeleteFunc(c.typedFlags(), func(s runfile.Setting) bool {
		return !slices.Contains(deliveryFlags, s.Flag) && !slices.Contains(others, s.Flag)
	})
}

func (c *command) inputFiles() []string {
	if c.long.inputs == nil {
		return nil
	}
	return c.long.inputs(c.Flags().Args())
}

// identify returns the job of the command line.
func (c *command) identify() (runfile.Job, error) {
	typed := runfile.Job{Command: c.Name(), Seed: c.seed}
	for _, text := range c.Flags().Args() {
		typed.Settings = append(typed.Settings, runfile.Setting{Text: text})
	}
	typed.Settings = append(typed.Settings, c.typedFlags()...)
	job := typed.Without(slices.Concat(deliveryFlags, runningFlags)...)
	uses, inputs := job.Settings, c.inputFiles()
	job.Settings = nil
	for i, s := range uses {
		flag := c.Flags().Lookup(s.Flag)
		if slices.Contains([]string{"", "data", "init"}, s.Flag) && slices.Contains(inputs, s.Text) {
			var err error
			if s.Value, err = digestInput(s.Text, s.Flag == ""); err != nil {
				return job, err
			}
		} else if isSingle(flag) {
			value := flag.Value.String()
			overridden := slices.ContainsFunc(uses[i+1:], func(later runfile.Setting) bool { return later.Flag == s.Flag })
			if overridden || value == flag.DefValue && value != "0" && value != "" { // those two stand for "not given"
				continue
			}
			if value != s.Text {
				s.Value = value
			}
		}
		job.Settings = append(job.Settings, s)
	}
	return job, nil
}

func isSingle(flag *pflag.Flag) bool {
	if flag == nil {
		return false
	}
	_, repeats := flag.Value.(pflag.SliceValue)
	return !repeats
}

// digestInput sums a data file, or a program with all that it includes.
func digestInput(path string, isProgram bool) (string, error) {
	info, err := os.Stat(path)
	if path == "-" || err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not an ordinary file, so a later run could not tell that it is the same; save it as one", path)
	}
	sum := sha256.New()
	if isProgram {
		sources, err := syntax.Sources(path)
		for _, source := range sources {
			fmt.Fprintf(sum, "%d\n%s", len(source.Text), source.Text)
		}
		return runfile.Digest(sum.Sum(nil)), err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	_, err = io.Copy(sum, f)
	return runfile.Digest(sum.Sum(nil)), err
}

// jobWords returns the arguments of carlo that run a job with some more flags.
func (c *command) jobWords(job runfile.Job, more ...runfile.Setting) []string {
	seed := runfile.Setting{Flag: "seed", Text: strconv.FormatUint(job.Seed, 10)}
	return c.words(job.Command, slices.Concat(job.Settings, []runfile.Setting{seed}, more))
}

// words returns the arguments of carlo that run a command with the settings.
func (c *command) words(name string, settings []runfile.Setting) []string {
	var arguments, flags []string
	cmd, _, _ := c.Root().Find([]string{name}) // an unknown command is refused when it is run
	for _, s := range settings {
		switch flag := cmd.Flags().Lookup(s.Flag); {
		case s.Flag == "":
			arguments = append(arguments, s.Text)
		case flag == nil || flag.NoOptDefVal != "" && flag.NoOptDefVal != s.Text:
			flags = append(flags, "--"+s.Flag+"="+s.Text)
		case flag.NoOptDefVal != "":
			flags = append(flags, "--"+s.Flag)
		case flag.Shorthand != "":
			flags = append(flags, "-"+flag.Shorthand, s.Text)
		default:
			flags = append(flags, "--"+s.Flag, s.Text)
		}
	}
	if slices.ContainsFunc(arguments, func(text string) bool { return strings.HasPrefix(text, "-") }) {
		return slices.Concat([]string{name}, flags, []string{"--"}, arguments)
	}
	return slices.Concat([]string{name}, arguments, flags)
}
