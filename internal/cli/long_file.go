package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/outfile"
	"github.com/carlo-mc/carlo/internal/runfile"
)

// claimPath sets a path aside for a checkpoint or shard, or refuses it before the work starts.
func (c *command) claimPath(path string) error {
	if info := statInput(path); info != nil && (!info.Mode().IsRegular() || isStream(info, c.OutOrStdout()) || isStream(info, c.ErrOrStderr())) {
		return fmt.Errorf("cannot write %s: it is not an ordinary file of its own", path)
	}
	outfile.RemoveLeftovers(path)
	_, err := c.create(path)
	c.discardOutputs()
	c.claimed = append(c.claimed, outfile.Target(path))
	return err
}

// openCheckpoint reads the checkpoint, if there is one yet, and takes its seed unless one is given.
func (c *command) openCheckpoint() (err error) {
	l := &c.long
	if l.saved, err = runfile.Open(l.checkpoint); errors.Is(err, fs.ErrNotExist) {
		return c.claimPath(l.checkpoint)
	} else if err != nil {
		return refuseSaved(err)
	}
	if !c.given("seed") {
		c.seed, l.job.Seed = l.saved.Job.Seed, l.saved.Job.Seed
	}
	free := extendingFlags
	if l.sharded() { // its size decides which part it is
		free = nil
	}
	err = l.saved.Job.Without(free...).Match(l.job.Without(free...))
	if err == nil && l.saved.Shard != l.shard {
		err = fmt.Errorf("it is %v, not %v", l.saved.Shard, l.shard)
	}
	if err != nil {
		return refuseSaved(fmt.Errorf("%s belongs to another job: %w", l.checkpoint, err))
	}
	outfile.RemoveLeftovers(c.output)
	return c.claimPath(l.checkpoint)
}

// stored returns the files that hold the work from which the command goes on, if any do.
func (c *command) stored() []*runfile.File {
	if c.long.saved != nil {
		return []*runfile.File{c.long.saved}
	}
	return c.invocation().shards
}

// noteRelease warns that stored work, though sound, will not end in the bits of either release.
func (c *command) noteRelease() {
	if i := slices.IndexFunc(c.stored(), func(f *runfile.File) bool { return f.Release != version() }); i >= 0 {
		f := c.stored()[i]
		c.remarkf("Note: %s is from carlo %.80s, and this is %s, so the seed may not repeat the result to the bit.", f.Path, f.Release, version())
	}
}

// releaseStored is deferred by every command. A checksum shows that a file is as it was written, and
// not that its numbers make sense together, so a panic that follows from them is put down to the file.
func (c *command) releaseStored(failure *error) {
	c.long.saved.Close()
	files := c.stored()
	if files == nil {
		return
	}
	if fault := recover(); fault != nil {
		name := files[0].Path
		if len(files) > 1 {
			name += " or another of the shards"
		}
		*failure = badInputf("%s is damaged, or from another build of Carlo: its contents do not fit together (%v)", name, fault)
	}
}

func refuseSaved(err error) error {
	return badInputf("cannot resume: %w; it is left as it is, so name another file or delete it", err)
}

// openShard finds what an earlier run left of the shard. Like any output it replaces a finished one
// of another job, but never work that can be resumed, nor another part of its own job.
func (c *command) openShard() error {
	l := &c.long
	f, err := runfile.Open(l.shardPath)
	if errors.Is(err, runfile.ErrNewer) {
		return refuseShard(err)
	} else if err != nil {
		return nil //nolint:nilerr // it is missing, or holds no work that could be used
	}
	differs := f.Job.Match(l.job)
	if differs == nil && f.Shard == l.shard && f.Contents == c.shardContents() && l.checkpoint == "" {
		l.saved = f
		return nil
	}
	f.Close()
	switch {
	case f.Shard.Count == 0:
		return refuseShard(fmt.Errorf("%s is the checkpoint of a whole run", f.Path))
	case differs != nil && !f.Finished:
		return refuseShard(fmt.Errorf("%s is an unfinished shard of another job: %w", f.Path, differs))
	case differs == nil && f.Shard != l.shard && (f.Shard.Count == l.shard.Count || !f.Finished):
		return refuseShard(fmt.Errorf("%s holds %v of this job, not %v", f.Path, f.Shard, l.shard))
	}
	return nil
}

func refuseShard(err error) error {
	return badInputf("%w; it is left as it is, so give -o another file or delete it", err)
}

// shardContents returns what the shards of the command hold.
func (c *command) shardContents() runfile.Contents {
	switch {
	case c.features&withCheckpoint != 0:
		return runfile.State
	case c.json && c.output == "":
		return runfile.Summary
	}
	return runfile.Draws
}

// save writes a checkpoint or a shard.
func (c *command) save(path string, finished bool, body func(io.Writer) error) error {
	header := runfile.Header{Release: version(), Job: c.long.job, Shard: c.long.shard, Contents: c.shardContents(), Finished: finished}
	return outfile.Replace(path, func(w io.Writer) error { return runfile.Write(w, header, body) })
}

type shardJSON struct {
	Shard  int    `json:"shard"`
	Shards int    `json:"shards"`
	File   string `json:"file"`
}

// shardResult is what a finished shard shows. The verdict is for merge to give.
func (c *command) shardResult() *result {
	l := &c.long
	return &result{certain: true, json: shardJSON{l.shard.Index, l.shard.Count, l.shardPath}, print: func(w io.Writer) {
		fmt.Fprintf(w, "%s holds %v, for carlo merge.\n", display.Harmless(l.shardPath), l.shard)
	}}
}

// alreadyDone reports whether an earlier run has finished the shard.
func (c *command) alreadyDone() bool {
	l := &c.long
	done := l.saved != nil && l.saved.Finished && l.saved.Path == l.shardPath
	if done {
		c.remarkf("%s is finished already; delete it to have it made again.", l.shardPath)
	}
	return done
}
