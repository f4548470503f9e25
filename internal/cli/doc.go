// Package cli is the command line: flags in, a library call, output.
//
// Each command is one file that registers itself:
//
//	func init() { register(countCommand) }
//
//	func countCommand() *cobra.Command {
//		c := newCommand(&cobra.Command{Use: "count FORMULA", Args: arguments(1, 1, "a formula")},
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
package cli
