package drawfile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/carlo-mc/carlo/draws"
)

// The most numbers and rows that one file may hold.
const (
	MaxValues = 1_000_000_000
	MaxRows   = 100_000_000
)

var errTooLarge = fmt.Errorf("it is beyond the limit of %d rows and %d numbers", MaxRows, MaxValues)

// ReadOptions adjust reading. The zero value detects all but the encoding.
type ReadOptions struct {
	Separator string // of cells: one character, or comma, semicolon, tab or space
	Decimal   string // point or comma
	Encoding  string // such as windows-1252; by default UTF-8

	// Axes says what the first axes of an array, or the rows and columns of a table, run over, as in
	// "draw,chain". The words are chain, draw and variable. Any further axes are a variable's indices.
	Axes    string
	Trim    bool // cut chains of unequal length to the shortest, and drop an incomplete last row
	Threads int  // 0 means one

	OnNote func(sentence string) // if set, is told what was assumed or left out
}

// Read reads files that hold the same variables into one table, the chains of each after those of
// the last. The path "-" is standard input. Formats are told by their contents.
func Read(ctx context.Context, paths []string, o ReadOptions) (*draws.Table, error) {
	if len(paths) == 0 {
		return nil, errors.New("there are no files to read")
	}
	axes, err := parseAxes(o.Axes)
	if err != nil {
		return nil, err
	}
	sheets, errs := make([][]*sheet, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(max(1, o.Threads))
	o.Threads = max(1, o.Threads/len(paths)) // spare threads share a file
	for i, path := range paths {
		group.Go(func() error {
			sheets[i], errs[i] = (&input{ReadOptions: o, axes: axes}).read(ctx, path)
			return errs[i]
		})
	}
	if group.Wait() != nil { // the first file's error, whichever thread was quickest
		return nil, errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	}
	all, err := applyCodaIndex(slices.Concat(sheets...))
	if err != nil {
		return nil, err
	}
	return assemble(all, axes, o)
}
