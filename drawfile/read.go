package drawfile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/npy"
	"github.com/carlo-mc/carlo/internal/parquet"
)

// The most numbers that one file may hold, and the most rows of text.
const (
	MaxValues = 1_000_000_000
	MaxRows   = 100_000_000
)

// Options adjust reading. The zero value detects all but the encoding.
type Options struct {
	Separator string // of cells: one character, or comma, semicolon, tab or space
	Decimal   string // point or comma
	Encoding  string // such as windows-1252; by default UTF-8
	Trim      bool   // cut chains of unequal length to the shortest, in place of refusing them
	Threads   int    // 0 means one

	OnNote func(sentence string) // if set, is told what was assumed or left out
}

// Read reads files that hold the same variables into one table, the chains of each after those of
// the last. The path "-" is standard input. Formats are told by their contents.
func Read(ctx context.Context, paths []string, o Options) (*draws.Table, error) {
	if len(paths) == 0 {
		return nil, errors.New("there are no files to read")
	}
	sheets, errs := make([]*sheet, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(max(1, o.Threads))
	o.Threads /= len(paths) // spare threads share a file
	for i, path := range paths {
		group.Go(func() error {
			sheets[i], errs[i] = readFile(ctx, path, o)
			return errs[i]
		})
	}
	if group.Wait() != nil { // the first file's error, whichever thread was quickest
		return nil, errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	}
	return assemble(sheets, o)
}

func readFile(ctx context.Context, path string, o Options) (*sheet, error) {
	file, name := os.Stdin, "standard input"
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, unreadable(path, err)
		}
		defer file.Close()
		name = path
	}
	r := bufio.NewReader(file)
	start, err := r.Peek(len(npy.Magic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(name, err)
	}
	// In Parquet the magic is followed by a binary header, unlike a column named PAR1.
	if string(start) != npy.Magic && !strings.HasPrefix(string(start), parquet.Magic+"\x15") {
		return readText(ctx, name, r, o)
	}
	data, err := io.ReadAll(io.LimitReader(r, 9*MaxValues))
	if err != nil {
		return nil, unreadable(name, err)
	}
	if string(data[:min(len(data), len(npy.Magic))]) == npy.Magic {
		return readNpy(name, data)
	}
	return readParquet(name, data)
}

func readParquet(name string, data []byte) (*sheet, error) {
	t, err := parquet.Read(data, MaxValues)
	if err != nil {
		return nil, unreadable(name, err)
	}
	if v, ok := t.Metadata[versionKey]; ok && v != version {
		return nil, fmt.Errorf("%s has version %s of the format, which needs a later release of Carlo", name, v)
	}
	s := &sheet{source: name, labels: t.Labels}
	for j, column := range t.Names {
		s.columns = append(s.columns, draws.Column{Name: column, Values: t.Columns[j]})
	}
	return s, nil
}

func unreadable(name string, err error) error {
	if path := new(fs.PathError); errors.As(err, &path) {
		err = path.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
