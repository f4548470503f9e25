package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/carlo-mc/carlo/internal/outfile"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// An output is a file that appears whole, when its command succeeds, or not at all; or else a
// standard stream. Streams, devices and pipes are not buffered.
type output struct {
	path   string        // as the user gave it
	file   *outfile.File // nil for a stream
	stream io.Writer
	// reported is set if the work is also for a report, and so goes on when the stream's reader has left.
	reported bool
}

func (o *output) Write(p []byte) (int, error) {
	if o.file != nil {
		return o.file.Write(p)
	}
	n, err := o.stream.Write(p)
	if o.reported && errors.Is(err, syscall.EPIPE) {
		return len(p), nil
	} else if err != nil {
		err = fmt.Errorf("cannot write to standard output: %w", cmp.Or(errors.Unwrap(err), err))
	}
	return n, err
}

// close ends the writing early, so as to learn whether it succeeded.
func (o *output) close() error {
	if o.file == nil {
		return nil
	}
	return o.file.Close()
}

// create opens an output; "-" is standard output. Call it before the work starts, with the paths
// of the command's inputs. It will not replace those, another output or the checkpoint.
// [command.finish] puts it in place.
func (c *command) create(path string, inputs ...string) (*output, error) {
	var existing fs.FileInfo
	if path != "-" {
		existing, _ = os.Stat(path) // if it cannot be seen, opening it will say why
	}
	switch {
	case existing != nil && existing.Mode().IsRegular() && c.isInput(existing, inputs):
		return nil, badInputf("cannot write %s: it is an input of this command", path)
	case path == "-" || isStream(existing, c.OutOrStdout()):
		if c.json || c.stdoutTaken {
			return nil, badInputf("only one result can go to standard output; write the other to a file")
		}
		c.stdoutTaken = true
		return &output{path: path, stream: c.OutOrStdout(), reported: c.wantsFigures()}, nil
	case isStream(existing, c.ErrOrStderr()): // perhaps a log, which is not to be replaced
		return &output{path: path, stream: c.ErrOrStderr()}, nil
	}
	f, err := c.createFile(path, existing)
	if err != nil {
		return nil, badInput(err)
	}
	sameTarget := func(other *outfile.File) bool { return other.Target() == f.Target() }
	if f.Target() != "" && (slices.Contains(c.claimed, f.Target()) || slices.ContainsFunc(c.outputs, sameTarget)) {
		f.Discard()
		return nil, badInputf("cannot write two results to %s", path)
	}
	c.outputs = append(c.outputs, f)
	return &output{path: path, file: f}, nil
}

func (c *command) createFile(path string, existing fs.FileInfo) (*outfile.File, error) {
	if existing != nil && existing.Mode()&fs.ModeNamedPipe != 0 { // opening it waits for a reader
		return interruptible(c.Context(), func() (*outfile.File, error) { return outfile.Create(path) })
	}
	return outfile.Create(path)
}

// isInput reports whether the file is among the paths, or is one that the command is known to read.
func (c *command) isInput(file fs.FileInfo, paths []string) bool {
	paths = slices.Concat(paths, c.inputFiles())
	for _, shard := range c.invocation().shards {
		paths = append(paths, shard.Path)
	}
	for _, program := range c.Flags().Args() {
		// A pipe can be read only once. A fault in the program is reported when it is compiled.
		if info := statInput(program); c.long.inputs != nil && info != nil && info.Mode().IsRegular() {
			sources, _ := syntax.Sources(program)
			for _, source := range sources {
				paths = append(paths, source.Name)
			}
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool { return os.SameFile(file, statInput(path)) })
}

// statInput describes a file, or standard input for "-". It returns nil if there is none.
func statInput(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	if path == "-" {
		info, _ = os.Stdin.Stat()
	}
	return info
}

// isStream recognises a standard stream under another name, such as /dev/stdout.
func isStream(file fs.FileInfo, stream io.Writer) bool {
	f, ok := stream.(*os.File)
	if !ok || file == nil || file.Mode()&fs.ModeDevice != 0 {
		return false
	}
	info, err := f.Stat()
	return err == nil && os.SameFile(file, info)
}

// samePath reports whether writing to one path would replace the other.
func samePath(a, b string) bool {
	target := outfile.Target(a)
	return target != "" && target == outfile.Target(b)
}

// commitOutputs puts the outputs in place, once all of them are known to be whole.
func (c *command) commitOutputs() error {
	for _, f := range c.outputs {
		if err := f.Close(); err != nil {
			return err
		}
	}
	for ; len(c.outputs) > 0; c.outputs = c.outputs[1:] {
		if err := c.outputs[0].Commit(); err != nil {
			return err
		}
		c.claimed = append(c.claimed, c.outputs[0].Target())
	}
	return nil
}

func (c *command) discardOutputs() {
	for _, f := range c.outputs {
		f.Discard()
	}
	c.outputs = nil
}
