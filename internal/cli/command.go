package cli

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/outfile"
	"github.com/carlo-mc/carlo/internal/runfile"
)

// A command is a cobra command with the flags and the services that Carlo's commands share.
type command struct {
	*cobra.Command
	features features

	seed    uint64
	threads int
	json    bool
	quiet   bool
	output  string // the path of -o
	format  string // of --format, as typed
	report  reportFiles
	long    longRun

	outputs     []*outfile.File
	unwritten   error    // why the draws are not among them; the result is still shown
	claimed     []string // absolute paths that no further output may take
	stdoutTaken bool     // by an output, so that what is meant for people goes to standard error
	bar         display.Progress
}

// features choose among the shared flags. Every command has --json and --quiet. Every command
// also accepts --seed and --threads, so that a script can always pass them.
type features uint

const (
	withSeed       features = 1 << iota // the seed and the back end are reported, and --help shows --seed
	withThreads                         // --help shows --threads
	withOutput                          // -o and --format
	withFormula                         // an argument may be a formula, and so may start with a minus
	withReport                          // --report and --figures
	withShards                          // --shard and --slurm
	withCheckpoint                      // --checkpoint; needs withShards
)

// randomSeeds bounds a seed that is chosen at random, so that any JSON reader holds it exactly.
const randomSeeds = 1e12

func newCommand(cmd *cobra.Command, with features) *command {
	c := &command{Command: cmd, features: with}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.VarPF(usage.Seed(&c.seed), "seed", "", "the seed of the random numbers, which repeats a result (default random, and reported)").Hidden = with&withSeed == 0
	flags.VarPF(usage.Count(&c.threads, 1), "threads", "", "how many threads to use (default one for each CPU)").Hidden = with&withThreads == 0
	if with&withOutput != 0 {
		flags.StringVarP(&c.output, "output", "o", "", "write to `FILE`; - is standard output")
		flags.StringVar(&c.format, "format", "", "the `FORMAT` of -o (default by its extension)")
	}
	if with&withReport != 0 {
		c.addReportFlags()
	}
	if with&withShards != 0 {
		c.addLongFlags()
	}
	if with&withFormula != 0 {
		usage.TakeFormulas(cmd)
	}
	flags.BoolVar(&c.json, "json", false, "print the result as one JSON object")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "print no progress or remarks on standard error")
	return c
}

// runs sets what the command does, and returns it ready for [Root].
func (c *command) runs(run func(ctx context.Context, args []string) (*result, error)) *cobra.Command {
	c.RunE = func(cmd *cobra.Command, args []string) (failure error) {
		defer c.discardOutputs()
		defer c.releaseStored(&failure)
		if err := c.prepare(); err != nil {
			return badInput(err)
		}
		c.noteRelease()
		r, err := run(cmd.Context(), args)
		c.bar.Clear()
		if err == nil {
			err = c.finish(r)
		}
		if e := exitOf(err); e.status != statusOK {
			return e
		}
		return nil
	}
	return c.Command
}

// prepare checks the shared flags, and fills in the defaults that depend on the machine.
func (c *command) prepare() error {
	if err := usage.CheckValues(c.Command, c.invocation().words); err != nil {
		return err
	}
	if !c.given("seed") {
		c.seed = rand.Uint64N(randomSeeds)
	}
	if c.threads == 0 {
		c.threads = allowedCPUs(os.Getenv)
	}
	const mostThreads = 1024
	c.threads = min(c.threads, mostThreads)
	if c.given("output") && c.output == "" {
		return fmt.Errorf("-o needs the name of a file")
	}
	if err := c.checkReport(); err != nil {
		return err
	}
	if err := kernel.CheckEnvironment(); err != nil {
		return err
	}
	return c.prepareLong()
}

// progress reports that done of total steps of a stage, such as "warm-up", are over. It shows a
// bar when standard error is a terminal and the run has lasted. Any goroutine may call it, and a
// call costs about as much as reading the clock.
func (c *command) progress(stage string, done, total int) {
	if c.quiet || c.stdoutTaken && display.IsTerminal(c.OutOrStdout()) {
		return
	}
	c.bar.Update(c.ErrOrStderr(), stage, done, total)
}

// remarkf tells the user something on standard error, unless --quiet is set.
func (c *command) remarkf(format string, args ...any) {
	if !c.quiet {
		c.bar.Clear()
		fmt.Fprintln(c.ErrOrStderr(), display.HarmlessLines(fmt.Sprintf(format, args...)))
	}
}

// allowedCPUs counts the CPUs that the process may use. A Slurm task can see cores that are not its.
func allowedCPUs(getenv func(string) string) int {
	cpus := runtime.GOMAXPROCS(0)
	for _, name := range []string{"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"} {
		if n, err := strconv.Atoi(getenv(name)); err == nil && n > 0 {
			return min(n, cpus)
		}
	}
	return cpus
}

// An invocation is a command line that is being run.
type invocation struct {
	words   []string
	collect func(*result)  // if set, it is given the result, which is to have figures
	shards  runfile.Shards // if set, they hold the work, and are being merged
}

type invocationKey struct{}

func (c *command) invocation() invocation {
	in, _ := c.Context().Value(invocationKey{}).(invocation)
	return in
}

func withInvocation(ctx context.Context, words []string) context.Context {
	in, _ := ctx.Value(invocationKey{}).(invocation)
	in.words = words
	return context.WithValue(ctx, invocationKey{}, in)
}
