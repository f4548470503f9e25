// Package chainfile reads Markov chains, and the data to fit them to, as people write them down.
// Whatever it had to decide, it says.
package chainfile

import (
	"fmt"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// maxEntries is the most entries other than 0 that a matrix may have.
const maxEntries = 200_000_000

// The layouts, as --layout names them.
const (
	Matrix  = "matrix"
	Edges   = "edges"
	Lines   = "lines"
	Long    = "long"
	Letters = "letters"
)

// The orientations, as --from names them.
const (
	Rows    = "rows"
	Columns = "columns"
)

// Options settle what a file leaves open. The zero value detects all but Counts.
type Options struct {
	Table   table.Options
	Layout  string
	From    string // whether the moves from a state are in its row or in its column
	Counts  bool
	Columns []string // the names of the id, time and state columns of a long table
}

// A Reading is what a file held, and how it was understood.
type Reading struct {
	Chain     *markov.Chain
	Fit       *markov.Fit // if it held counts or sequences
	Sequences [][]int32
	From      string   // Rows or Columns
	How       string   // such as "a matrix whose rows sum to 1"
	Notes     []string // sentences on what was assumed or mended
}

func (r *Reading) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// ReadChain reads a chain from a path, from "-", or from text such as "0.9 0.1; 0.5 0.5".
func ReadChain(source string, o Options) (*Reading, error) {
	r, err := open(source, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	e := &entries{Options: o, name: r.Name()}
	if r.Banner() != "" {
		err = e.readMarket(r)
	} else {
		err = e.readTable(newRows(r))
	}
	if r.Err() != nil {
		err = r.Err()
	}
	if err == nil {
		err = e.finish()
	}
	if err != nil {
		return nil, err
	}
	return new(e.Reading), nil // a copy, which lets the rest be freed
}

func (e *entries) readTable(r *rows) error {
	if len(r.ahead) == 0 {
		return e.errorf(0, "the table is empty")
	}
	if e.Layout == Edges || e.Layout == "" && looksLikeEdges(r.ahead, e.Counts) {
		return e.readEdges(r)
	}
	if e.Layout == "" && e.Counts && fitsBothLayouts(r.ahead) {
		return e.errorf(0, "these counts may be a matrix, or a list of from, to and count: give --layout matrix or --layout edges")
	}
	return e.readGrid(r)
}

func (r *Reading) noteNoData() {
	if len(r.Fit.NoData) > 0 {
		r.notef("There is no data for the row of %s: no move from there was seen, so it is taken as absorbing.", List(r.Fit.NoData, r.Chain.Label))
	}
}

// List names a few states, and counts the rest.
func List(states []int, label func(int) string) string {
	const most = 8
	var names []string
	for _, i := range states[:min(len(states), most)] {
		names = append(names, label(i))
	}
	if len(states) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-2], ", "), len(states)-most+2)
	}
	return strings.Join(names, ", ")
}
