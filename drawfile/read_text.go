package drawfile

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/table"
)

// A textReader gathers the rows of a delimited file.
type textReader struct {
	*table.Reader
	names    []string
	headless bool
	rowNames bool // the header lacks a cell for the first column, as R's write.table leaves it
	chain    int  // the column that may hold labels, or -1
	labels   []string
	indices  map[string]int // of the labels
	blocks   [][]float64    // of whole rows
	rows     int
	cmdStan  cmdStanComments
}

func readText(ctx context.Context, name string, source io.Reader, o Options) (*sheet, error) {
	r := &textReader{indices: map[string]int{}}
	var err error
	r.Reader, err = table.NewReader(name, source, table.Options{
		Separator: o.Separator, Decimal: o.Decimal, Encoding: o.Encoding,
		OnComment: func(text string) { r.cmdStan.note(text, r.rows) },
	})
	if err != nil {
		return nil, err
	}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	for more := r.headless || r.Next(); more; more = r.Next() {
		if err := r.readRow(ctx); err != nil {
			return nil, err
		}
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	skipped, err := r.cmdStan.rowsToSkip()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if r.headless && r.startsWithPositions() {
		skipped = 1
	}
	s := &sheet{source: name, labels: r.labels, columns: r.transpose()}
	for j := range s.columns {
		s.columns[j].Values = s.columns[j].Values[min(skipped, r.rows):]
	}
	return s, nil
}

func (r *textReader) readHeader() (err error) {
	if r.names, err = r.Header(); err != nil {
		return err
	}
	r.headless = true
	for j, name := range r.names {
		r.headless = r.headless && (r.Cell(j).IsNumber() || name == "NA")
		r.names[j] = string(table.Label([]byte(name)))
	}
	switch {
	case r.headless && len(r.names) == 1:
		r.names[0] = "x"
	case r.headless:
		for j := range r.names {
			r.names[j] = "x[" + strconv.Itoa(j+1) + "]"
		}
	case r.names[0] == draws.LogDensity || r.cmdStan.settings["method"] != "":
		for j, name := range r.names {
			r.names[j] = bracketed(name)
		}
	}
	r.chain = findChainColumn(r.names)
	return nil
}

func (r *textReader) readRow(ctx context.Context) error {
	width, last := len(r.names), len(r.blocks)-1
	if last < 0 || len(r.blocks[last]) == cap(r.blocks[last]) {
		r.blocks, last = append(r.blocks, make([]float64, 0, width*max(min(16, r.rows+1), blockValues/width))), last+1
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if r.rows++; r.rows > MaxValues/width {
		return r.Errorf("the file holds more than %d numbers", MaxValues)
	}
	start := len(r.blocks[last])
	r.blocks[last] = r.blocks[last][:start+width]
	row := r.blocks[last][start:]
	if len(r.labels) == 0 && !r.rowNames {
		if n, ok := r.Plain(row); ok && n == width {
			return nil
		}
	}
	return r.readCells(row)
}

// readCells reads a row that holds more than plain numbers.
func (r *textReader) readCells(row []float64) (err error) {
	if r.rows == 1 && r.Len() == len(row)+1 && r.Cell(0).String() == "1" {
		r.rowNames = true
	}
	first := 0
	if r.rowNames {
		first = 1
	}
	if n := r.Len() - first; r.Err() != nil {
		return r.Err()
	} else if n != len(row) {
		return r.Errorf("the row has %d cells, but %d were expected", n, len(row))
	}
	for j := range row {
		cell := r.Cell(first + j)
		switch {
		case j == 0 && isRowIndex(r.names[0]) && !cell.IsNumber():
			row[j] = float64(r.rows)
		case j == r.chain && len(cell.Text) > 0 && (len(r.labels) > 0 || r.rows == 1 && !cell.IsNumber()):
			row[j] = r.label(cell.String())
		default:
			if row[j], err = value(cell); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *textReader) label(text string) float64 {
	index, ok := r.indices[text]
	if !ok {
		index = len(r.labels)
		r.indices[text], r.labels = index, append(r.labels, text)
	}
	return float64(index)
}

// value reads a number, or what R and pandas write in place of one.
func value(cell table.Cell) (float64, error) {
	switch string(cell.Text) {
	case "NA":
		return math.NaN(), nil
	case "TRUE", "True", "true":
		return 1, nil
	case "FALSE", "False", "false":
		return 0, nil
	}
	return cell.Float()
}

// startsWithPositions recognises 0, 1, 2, … above fractions: the header that pandas gives an array.
func (r *textReader) startsWithPositions() bool {
	for j := range r.names {
		if r.blocks[0][j] != float64(j) {
			return false
		}
	}
	return len(r.names) > 1 && slices.ContainsFunc(r.blocks[0], isFraction)
}

func isFraction(x float64) bool { return x != math.Trunc(x) }

func (r *textReader) transpose() []draws.Column {
	columns, width, row := draws.New(1, r.rows, r.names, nil).Variables, len(r.names), 0
	for _, block := range r.blocks {
		n := len(block) / width
		for j, c := range columns {
			values := c.Values[row : row+n]
			for i := range values {
				values[i] = block[i*width+j]
			}
		}
		row += n
	}
	return columns
}
