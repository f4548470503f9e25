// Package cli is the command line: flags in, a library call, output.
//
// Each command is a function that [Root] lists:
//
//	func countCommand() *cobra.Command {
//		c := newCommand(&cobra.Command{Use: "count FORMULA", Args: usage.Arguments(1, 1, "a formula")},
//			withSeed|withThreads|withFormula)
//		n := c.countFlag("points", "n", 1e6, 1, "how many points to take")
//		return c.runs(func(ctx context.Context, args []string) (*result, error) {
//			...
//			return &result{verdict: v, json: countJSON{...}, print: func(w io.Writer) {...}}, nil
//		})
//	}
//
// The command only computes its result. [command.finish] then puts the output files in place,
// prints the table or the JSON with the seed and the verdict, and sets the exit status. An error
// gives status 1, or 2 if it passed through [badInput]. A command that is interrupted returns what
// it has as a result, or else the context's error.
//
// A command made withShards hands its work to [resumable.pursue], or to [drawRun.pursue], which keep
// its checkpoints and shards. Merge runs the shards' own command again, with the shards as its work.
//
// Commands are tested by the scripts in testdata/script, where `exits 3 carlo ...` checks a status.
//
// # Files
//
// A command is in the file of its name, and its parts in files that start with that name: check,
// draw, examples, expect, integrate, markov, merge, plot, sample, summary and version. They share:
//
//	root, process, status     the entry point, signals and exit statuses
//	command, flags            the shared flags, and kinds of flag
//	result                    delivering a result, as JSON or for people
//	summary_table             the table of sample and summary
//	output                    files that appear whole, and replace no input
//	draws_output              the -o and --variables of a table of draws
//	estimate                  all that integrate and expect have in common
//	report                    --report and --figures; package report chooses the figures
//	long_flags, long_job      --checkpoint and --shard, and what makes two runs the same job
//	long_file, long_run       opening and saving their files, and the loop that does so
//	slurm                     --slurm: what is submitted, and how it ended
//
// What needs no command is in packages of its own: usage reads the command line and words its
// mistakes, display and jsonout set out results, and examples holds the textbook problems.
package cli
