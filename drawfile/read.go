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
	"github.com/carlo-mc/carlo/internal/parquet"
)

// MaxValues is the most numbers that one file may hold.
const MaxValues = 1_000_000_000

// Options adjust reading. The zero value detects all but the encoding.
type Options struct {
	Separator string // of cells: one character, or comma, semicolon, tab or space
	Decimal   string // point or comma
	Encoding  string // such as windows-1252; by default UTF-8
	Trim      bool   // cut chains of unequal length to the shortest, in place of refusing them
	Threads   int    // 0 means one
}

// A sheet is the columns of one file.
type sheet struct {
	source  string
	columns []draws.Column
	labels  []string // of chains, if the file names them with text; the chain column indexes them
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
	for i, path := range paths {
		group.Go(func() error {
			sheets[i], errs[i] = readFile(ctx, path, o)
			return errs[i]
		})
	}
	if group.Wait() != nil { // the first file's error, whichever thread was quickest
		return nil, errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	}
	return assemble(sheets, o.Trim)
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
	start, err := r.Peek(len(parquet.Magic) + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(name, err)
	}
	// In Parquet the magic is followed by a binary header, unlike a column named PAR1.
	if !strings.HasPrefix(string(start), parquet.Magic+"\x15") {
		return readText(ctx, name, r, o)
	}
	data, err := io.ReadAll(io.LimitReader(r, 9*MaxValues))
	if err != nil {
		return nil, unreadable(name, err)
	}
	t, err := parquet.Read(data, MaxValues)
	if err != nil {
		return nil, unreadable(name, err)
	}
	if v, ok := t.Metadata[versionKey]; ok && v != version {
		return nil, fmt.Errorf("%s has version %s of the format, which needs a later release of Carlo", name, v)
	}
	s := &sheet{source: name}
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
