package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/runfile"
)

// shardExtension marks the shards in a folder.
const shardExtension = ".shard"

func mergeCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "merge SHARD...",
		Short: "Join the shards of a run into its result",
		Long: `Merge joins the files that sample, integrate, expect or draw wrote with --shard, in any order. It
prints and writes what the command would have without --shard, to the bit. It needs no other files.
A folder stands for the files in it whose names end in ` + shardExtension + `.`,
		Example: `  carlo sample model.stan --data data.json --chains 32 --draws 1000 --seed 1 --shard 1/2 -o 1.shard
  carlo sample model.stan --data data.json --chains 32 --draws 1000 --seed 1 --shard 2/2 -o 2.shard
  carlo merge 1.shard 2.shard -o draws.csv --report fit.html`,
		Args: usage.Arguments(1, -1, "the files of the shards"),
	}, withThreads|withOutput|withReport)
	c.drawsFlags()
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		paths, err := listShards(args)
		if err != nil {
			return nil, badInput(err)
		}
		shards, err := interruptible(ctx, func() (runfile.Shards, error) { return runfile.OpenShards(paths) })
		if err != nil {
			return nil, badInputf("cannot merge: %w", err)
		}
		defer shards.Close()
		return nil, c.replay(ctx, shards)
	})
}

func listShards(args []string) (paths []string, err error) {
	for _, arg := range args {
		if info := statInput(arg); info == nil || !info.IsDir() {
			paths = append(paths, arg)
			continue
		}
		names, _ := fs.Glob(os.DirFS(arg), "*"+shardExtension) // the pattern is well formed
		if len(names) == 0 {
			return nil, fmt.Errorf("the folder %s has no %s files", arg, shardExtension)
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(arg, name))
		}
	}
	return paths, nil
}

// replay runs the shards' own command, which takes its work from them. So there is one way from
// finished work to a result. It always returns an [exit].
func (c *command) replay(ctx context.Context, shards runfile.Shards) error {
	job := shards[0].Job.Without(slices.Concat(deliveryFlags, runningFlags)...) // a file does not say where to write
	if c.given("variables") {
		job = job.Without("variables")
	}
	root := Root()
	if cmd, _, err := root.Find([]string{job.Command}); err != nil || cmd.Flags().Lookup("shard") == nil {
		return badInputf("cannot merge: this release has no shards of %q", job.Command)
	}
	words := c.jobWords(job, c.typedDelivery("variables")...)
	root.SetOut(c.OutOrStdout())
	root.SetErr(c.ErrOrStderr())
	in := c.invocation()
	in.words, in.shards = words, shards
	_, err := usage.Execute(context.WithValue(ctx, invocationKey{}, in), root, words)
	if _, ended := errors.AsType[exit](err); err != nil && !ended {
		return badInputf("the shards are of carlo %s: %w", job.Command, err)
	}
	return exitOf(err)
}
