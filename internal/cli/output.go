package cli

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// An output is a file that appears whole, when its command succeeds, or not at all. Devices, pipes
// and standard output are written directly. It does not buffer.
type output struct {
	path      string // as the user gave it
	w         io.Writer
	file      *os.File // nil for standard output
	temporary string   // where it is written, unless that is done directly
	final     string   // the absolute path, with links followed
}

// unfinished holds the names of temporary files, for a process that must end at once.
var unfinished sync.Map

func removeUnfinished() {
	for name := range unfinished.Range {
		os.Remove(name.(string))
	}
}

// create opens an output; "-" is standard output. Call it before the work starts, with the paths
// of the command's inputs. It will not replace those, another output or the checkpoint.
// [command.finish] puts it in place.
func (c *command) create(path string, inputs ...string) (*output, error) {
	o := &output{path: path}
	existing, _ := os.Stat(path) // if it cannot be seen, opening it will say why
	regular := existing != nil && existing.Mode().IsRegular()
	for _, shard := range c.invocation().shards {
		inputs = append(slices.Clip(inputs), shard.Path)
	}
	for _, input := range slices.Concat(inputs, c.inputFiles()) {
		if path != "-" && regular && os.SameFile(existing, statInput(input)) {
			return nil, badInputf("cannot write %s: it is an input of this command", path)
		}
	}
	if path == "-" || c.isStdout(existing) {
		if c.json || c.stdoutTaken {
			return nil, badInputf("only one result can go to standard output; write the other to a file")
		}
		o.w, c.stdoutTaken = c.OutOrStdout(), true
		return o, nil
	}
	if err := o.open(existing); err != nil {
		return nil, badInput(o.describe(err))
	}
	taken := slices.Contains(c.claimed, o.final) || slices.ContainsFunc(c.outputs, func(other *output) bool { return other.final == o.final })
	if taken && o.final != "" {
		o.discard()
		return nil, badInputf("cannot write two results to %s", path)
	}
	c.outputs = append(c.outputs, o)
	return o, nil
}

func statInput(path string) fs.FileInfo {
	info, _ := os.Stat(path) // an input that is missing cannot be replaced
	if path == "-" {
		info, _ = os.Stdin.Stat()
	}
	return info
}

// isStdout recognises standard output under another name, such as /dev/stdout.
func (c *command) isStdout(file fs.FileInfo) bool {
	stdout, ok := c.OutOrStdout().(*os.File)
	if !ok || file == nil || file.Mode()&fs.ModeDevice != 0 {
		return false
	}
	info, err := stdout.Stat()
	return err == nil && os.SameFile(file, info)
}

func (o *output) open(existing fs.FileInfo) (err error) {
	if existing != nil {
		// This refuses a folder or a protected file, which renaming would not.
		if o.file, err = os.OpenFile(o.path, os.O_WRONLY, 0); err != nil || !existing.Mode().IsRegular() {
			o.w = o.file
			return err
		}
		o.file.Close()
	} else if _, err := os.Stat(o.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if o.final, err = resolve(o.path); err != nil {
		return err
	}
	o.temporary = filepath.Join(filepath.Dir(o.final), fmt.Sprintf("%s%x.part", temporaryPrefix(o.final), rand.Uint64()))
	if o.file, err = os.OpenFile(o.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return err
	}
	o.w = o.file
	unfinished.Store(o.temporary, nil)
	if existing != nil {
		_ = o.file.Chmod(existing.Mode().Perm()) // some file systems have no permissions to keep
	}
	return nil
}

// temporaryPrefix starts the name of every temporary file that is to become final.
func temporaryPrefix(final string) string {
	sum := fnv.New64a()
	sum.Write([]byte(filepath.Base(final)))
	return fmt.Sprintf(".carlo-%x-", sum.Sum64())
}

// removeLeftovers removes what a process that was killed had begun to write for the path.
func removeLeftovers(path string) {
	if final := finalPath(path); final != "" {
		names, _ := fs.Glob(os.DirFS(filepath.Dir(final)), temporaryPrefix(final)+"*.part") // the pattern is well formed
		for _, name := range names {
			os.Remove(filepath.Join(filepath.Dir(final), name))
		}
	}
}

// samePath reports whether writing to one path would replace the other.
func samePath(a, b string) bool { return finalPath(a) != "" && finalPath(a) == finalPath(b) }

// finalPath is [resolve] for any path. It returns "" if there is no answer, as for a loop of links.
func finalPath(path string) string {
	if _, err := os.Stat(path); path == "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	final, _ := resolve(path)
	return final
}

// resolve returns the absolute path that writing to path would create or replace.
func resolve(path string) (string, error) {
	folder, name := filepath.Split(path)
	folder, err := filepath.EvalSymlinks(folder + ".")
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("its folder does not exist")
	} else if err != nil {
		return "", err
	}
	path = filepath.Join(folder, name)
	target, err := os.Readlink(path)
	if err != nil { // not a link
		return filepath.Abs(path)
	}
	if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return resolve(target)
}

func (o *output) Write(p []byte) (int, error) {
	n, err := o.w.Write(p)
	return n, o.describe(err)
}

// describe names the output, and not its temporary file, in an error.
func (o *output) describe(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	if o.path == "-" {
		return fmt.Errorf("cannot write to standard output: %w", err)
	}
	return fmt.Errorf("cannot write %s: %w", o.path, err)
}

func (c *command) commitOutputs() error {
	for _, o := range c.outputs {
		if err := o.file.Close(); err != nil {
			return o.describe(err)
		}
	}
	for ; len(c.outputs) > 0; c.outputs = c.outputs[1:] {
		if err := c.outputs[0].place(); err != nil {
			return err
		}
		c.claimed = append(c.claimed, c.outputs[0].final)
	}
	return nil
}

// place gives a closed output its name.
func (o *output) place() error {
	if o.temporary != "" {
		if err := os.Rename(o.temporary, o.final); err != nil {
			return o.describe(err)
		}
		unfinished.Delete(o.temporary)
	}
	return nil
}

func (c *command) discardOutputs() {
	for len(c.outputs) > 0 {
		c.discardLast()
	}
}

// discardLast abandons the output that was created last.
func (c *command) discardLast() {
	last := len(c.outputs) - 1
	c.outputs[last].discard()
	c.outputs = c.outputs[:last]
}

// discard abandons the output, unless it has been placed.
func (o *output) discard() {
	o.file.Close()
	if o.temporary != "" {
		os.Remove(o.temporary)
		unfinished.Delete(o.temporary)
	}
}
