// Package table reads tables as people save them: any common separator, decimal points or commas,
// quotes, padding, comments, blank rows and titles. It streams, and allocates nothing for a cell.
//
//	r, err := table.Open(path, table.Options{Header: true})
//	...
//	defer r.Close()
//	names, err := r.Header()
//	for r.Next() {
//		err = r.Floats(row) // or r.Cell(i), for rows that hold text
//	}
//	err = r.Err()
package table

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// The limits on one row. Callers limit the number of rows.
const (
	MaxRowBytes = 1 << 27
	MaxRowCells = 1 << 25
)

// Options settle what a file leaves open. The zero value detects all but the encoding.
type Options struct {
	Separator string // --separator: one character, or comma, semicolon, tab or space
	Decimal   string // --decimal: point or comma
	Encoding  string // --encoding: a name such as windows-1252; by default UTF-8, or as a byte-order mark says

	Header    bool              // the table is known to begin with a row of names
	Ragged    bool              // rows differ in length, so a short first row need not be a title
	OnComment func(text string) // is given each comment, without its mark, as Next passes it

	Prepare func(text io.Reader) (io.Reader, error) // if set, may rewrite the decoded text
}

// A Reader reads a table row by row.
type Reader struct {
	name    string
	options Options
	closer  io.Closer
	lines   lines
	layout
	row      []byte
	line     int
	spans    []span
	trailing int  // empty cells after those
	split    bool // whether spans describes row
	err      error
}

// Open opens the table in a file, or on standard input if the path is "-".
func Open(path string, o Options) (*Reader, error) {
	if path == "-" {
		return NewReader("standard input", os.Stdin, o)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := NewReader(path, f, o)
	if err != nil {
		f.Close()
		return nil, err
	}
	r.closer = f
	return r, nil
}

// NewReader reads the start of a table to learn its layout. The name is for messages.
func NewReader(name string, source io.Reader, o Options) (*Reader, error) {
	text, err := Decode(source, o.Encoding)
	if err != nil {
		return nil, err
	}
	if o.Prepare != nil {
		if text, err = o.Prepare(text); err != nil {
			return nil, &Error{Name: name, Message: err.Error()}
		}
	}
	r := &Reader{name: name, options: o, lines: lines{source: text}}
	if err := r.detect(); err != nil {
		return nil, &Error{Name: name, Message: err.Error()}
	}
	return r, nil
}

// Close closes the file that [Open] opened.
func (r *Reader) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}

// Name returns the name of the table in messages.
func (r *Reader) Name() string { return r.name }

// Banner returns the first line of a Matrix Market file, in which % marks comments, or else "".
func (r *Reader) Banner() string { return r.banner }

// Separator returns the mark between cells. A space stands for any run of blanks.
func (r *Reader) Separator() byte { return r.separator }

// Line returns the line on which the current row begins, from 1.
func (r *Reader) Line() int { return r.line }

// Err returns what stopped Next, if not the end of the table.
func (r *Reader) Err() error { return r.err }

// Next moves to the next row, past titles, comments and blank rows. It ends the life of all cells.
func (r *Reader) Next() bool {
	for r.err == nil {
		r.line = r.lines.count + 1
		row, err := r.lines.next(r.separator)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				r.err = r.Errorf("%v", err)
			}
			break
		}
		r.row, r.split = row, false
		if r.line >= r.firstLine && len(row) > 0 && (isDigit(row[0]) || row[0] == '-' && len(row) > 1 && isDigit(row[1])) {
			return true
		}
		if r.isRow() {
			return r.err == nil
		}
	}
	return false
}

// isRow reports whether the current line is a row of the table, and takes note of it if not.
func (r *Reader) isRow() bool {
	switch text := trim(r.row); {
	case r.isComment(text):
		if r.options.OnComment != nil {
			r.options.OnComment(string(trim(text[1:])))
		}
	case r.isBlank(text), r.line < r.firstLine:
	default:
		return true
	}
	return false
}

// Header moves to the next row and returns its cells as names.
func (r *Reader) Header() ([]string, error) {
	if !r.Next() && r.err == nil {
		return nil, &Error{Name: r.name, Message: "the table is empty"}
	}
	return r.strings(), r.err
}

// An Error is a fault at a place in a table. Line and Column count from 1, and are 0 if unknown.
type Error struct {
	Name         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	place := e.Name
	if e.Line > 0 {
		place += fmt.Sprintf(", line %d", e.Line)
	}
	if e.Column > 0 {
		place += fmt.Sprintf(", column %d", e.Column)
	}
	return place + ": " + e.Message
}

// Errorf returns an [Error] at the current row.
func (r *Reader) Errorf(format string, args ...any) error {
	return &Error{Name: r.name, Line: r.line, Message: fmt.Sprintf(format, args...)}
}
