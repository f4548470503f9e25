// Package outfile writes files that appear whole or not at all.
//
// A file is written under a temporary name in its own folder, and renamed once it is complete. A
// symbolic link is followed, not replaced. Devices and pipes are written directly.
package outfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// Writing whole, aligned blocks into space that is already reserved takes a third of the system's time.
const blockSize, mostReserved = 1 << 18, 1 << 26

// A File is an output that is being written. Its errors name it by the path that it was given.
type File struct {
	path      string
	target    string // "" if it is written directly
	temporary string
	file      *os.File // nil once it is closed
	blocks    *bufio.Writer
	closeErr  error
}

// Create starts a file, or says why it cannot be written.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, f.describe(err)
	}
	return f, nil
}

func (f *File) open() error {
	existing, err := os.Stat(f.path)
	if err == nil {
		// This refuses a folder or a protected file, which renaming would not.
		if f.file, err = os.OpenFile(f.path, os.O_WRONLY, 0); err != nil || !existing.Mode().IsRegular() {
			return err
		}
		f.file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if f.target, err = resolve(f.path); err != nil {
		return err
	}
	f.temporary = temporaryName(f.target)
	if f.file, err = os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return err
	}
	unfinished.Store(f.temporary, nil)
	if existing != nil {
		_ = f.file.Chmod(existing.Mode().Perm()) // some file systems have no permissions to keep
	}
	f.blocks = bufio.NewWriterSize(&reserver{file: f.file}, blockSize)
	return nil
}

// A reserver keeps the space that is reserved for a file ahead of what is written.
type reserver struct {
	file              *os.File
	written, reserved int64
}

func (r *reserver) Write(p []byte) (int, error) {
	if r.written += int64(len(p)); r.written > r.reserved && len(p) == blockSize {
		goal := r.written + min(3*r.written, mostReserved)
		reserve(r.file, r.reserved, goal-r.reserved)
		r.reserved = goal
	}
	return r.file.Write(p)
}

// Target returns the absolute path that the file will take, or "" for a device or a pipe.
func (f *File) Target() string { return f.target }

func (f *File) Write(p []byte) (n int, err error) {
	if f.target == "" {
		n, err = f.file.Write(p)
		return n, f.describe(err)
	}
	for piece := range slices.Chunk(p, blockSize) { // a longer one would pass the buffer by
		if _, err := f.blocks.Write(piece); err != nil {
			return n, f.describe(err)
		}
		n += len(piece)
	}
	return n, nil
}

// Rewrite replaces the first bytes, unless they have gone to a device or a pipe.
func (f *File) Rewrite(start []byte) error {
	if f.target == "" {
		return nil
	}
	err := f.blocks.Flush()
	if err == nil {
		_, err = f.file.WriteAt(start, 0)
	}
	return f.describe(err)
}

// Close ends the writing, if that has not been done. The file is yet to be committed or discarded.
func (f *File) Close() error { return f.close(false) }

func (f *File) close(sync bool) (err error) {
	if f.file == nil {
		return f.closeErr
	}
	if f.target != "" {
		err = f.finish(sync)
	}
	f.closeErr = f.describe(cmp.Or(err, f.file.Close()))
	f.file, f.blocks = nil, nil
	return f.closeErr
}

// finish writes the last block, and gives back the space that is reserved beyond it.
func (f *File) finish(sync bool) error {
	if err := f.blocks.Flush(); err != nil {
		return err
	}
	size, err := f.file.Seek(0, io.SeekCurrent)
	if err == nil && size >= blockSize {
		err = f.file.Truncate(size)
	}
	if err == nil && sync {
		err = f.file.Sync()
	}
	return err
}

// Commit closes the file and gives it its name.
func (f *File) Commit() error {
	if err := f.Close(); err != nil || f.temporary == "" {
		return err
	}
	if err := os.Rename(f.temporary, f.target); err != nil {
		return f.describe(err)
	}
	unfinished.Delete(f.temporary)
	f.temporary = ""
	return nil
}

// Discard abandons the file, unless it has been committed.
func (f *File) Discard() {
	if f.file != nil {
		f.file.Close()
	}
	if f.temporary != "" {
		os.Remove(f.temporary)
		unfinished.Delete(f.temporary)
	}
}

// Replace writes a file, and commits it once it is safely on the disk.
func Replace(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	if err := f.close(true); err != nil {
		return err
	}
	return f.Commit()
}

// describe names the file, and not its temporary one, in an error.
func (f *File) describe(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.path, cmp.Or(errors.Unwrap(err), err))
}
