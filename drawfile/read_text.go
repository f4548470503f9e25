package drawfile

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/table"
)

// A textReader gathers the rows of a delimited file.
type textReader struct {
	*table.Reader
	names    []string
	headless bool
	rowNames bool   // the header lacks a cell for the first column, as R's write.table leaves it
	comment  string // the last one, which may name the columns
	texts    map[int]*textColumn
	blocks   [][]float64 // of whole rows
	rows     int
	plain    int // values in the unbroken run of plain rows that ends here
	threads  int
	cmdStan  cmdStanComments
}

// A textColumn is one whose first cell is text.
type textColumn struct {
	labels  []string
	indices map[string]int
	mixed   error // what to say if a number follows; nil if any label will do
}

func readText(ctx context.Context, name string, source io.Reader, o Options) (*sheet, error) {
	r := &textReader{texts: map[int]*textColumn{}, threads: max(1, o.Threads)}
	var err error
	r.Reader, err = table.NewReader(name, source, table.Options{
		Separator: o.Separator, Decimal: o.Decimal, Encoding: o.Encoding,
		OnComment: func(text string) {
			r.comment = text
			r.cmdStan.note(text, r.rows)
		},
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
		if r.threads > 1 && r.plain > 2*sharedValues {
			r.readShared(ctx)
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
	s := &sheet{source: name, labels: map[string][]string{}, columns: r.transpose()}
	for j, text := range r.texts {
		s.labels[r.names[j]] = text.labels
	}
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
	// NumPy's savetxt writes its header as a comment.
	commented := strings.FieldsFunc(r.comment, func(c rune) bool { return strings.ContainsRune(" \t,;", c) })
	switch {
	case r.headless && len(commented) == len(r.names) && !slices.ContainsFunc(commented, isNoName):
		r.names = commented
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
	return nil
}

func isNoName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return !unicode.IsLetter(first) || strings.ContainsAny(word, "=:")
}

func (r *textReader) readRow(ctx context.Context) error {
	width, last := len(r.names), len(r.blocks)-1
	if last < 0 || len(r.blocks[last]) == cap(r.blocks[last]) {
		r.blocks, last = append(r.blocks, make([]float64, 0, width*max(min(16, r.rows+1), blockValues/width))), last+1
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if r.rows++; r.rows > min(MaxRows, MaxValues/width) {
		return r.Errorf("the file is beyond the limit of %d rows and %d numbers", MaxRows, MaxValues)
	}
	start := len(r.blocks[last])
	r.blocks[last] = r.blocks[last][:start+width]
	row := r.blocks[last][start:]
	if len(r.texts) == 0 && !r.rowNames {
		if n, ok := r.Plain(row); ok && n == width {
			r.plain += width
			return nil
		}
	}
	r.plain = 0
	return r.readCells(row)
}

// readShared reads on all threads while the rows stay plain. It leaves any error for readRow to find.
func (r *textReader) readShared(ctx context.Context) {
	width := len(r.names)
	r.plain = 0
	for more := true; more && ctx.Err() == nil && r.rows < min(MaxRows, MaxValues/width); {
		var blocks [][]float64
		blocks, more = r.PlainRows(width, r.threads)
		for _, block := range blocks {
			r.blocks, r.rows = append(r.blocks, block), r.rows+len(block)/width
		}
	}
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
	n := r.Len() - first
	if r.texts[len(row)-1] != nil { // text may be left empty
		n = max(n, min(r.Width()-first, len(row)))
	}
	if r.Err() != nil {
		return r.Err()
	} else if n != len(row) {
		return r.Errorf("the row has %d cells, but %d were expected", n, len(row))
	}
	for j := range row {
		cell := r.Cell(first + j)
		if j == 0 && isRowIndex(r.names[0]) && !cell.IsNumber() {
			row[j] = float64(r.rows)
			continue
		}
		if r.rows == 1 {
			r.noticeText(j, cell)
		}
		if text := r.texts[j]; text != nil {
			row[j], err = text.index(cell)
		} else {
			row[j], err = value(cell)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// noticeText looks at the first cell of column j.
func (r *textReader) noticeText(j int, cell table.Cell) {
	if len(cell.Text) == 0 || cell.IsNumber() {
		return
	}
	if _, err := value(cell); j == findChainColumn(r.names) {
		r.texts[j] = &textColumn{indices: map[string]int{}}
	} else if err != nil {
		r.texts[j] = &textColumn{indices: map[string]int{}, mixed: err}
	}
}

func (t *textColumn) index(cell table.Cell) (float64, error) {
	index, ok := t.indices[string(cell.Text)]
	switch {
	case ok:
	case t.mixed != nil && cell.IsNumber():
		return 0, t.mixed
	case t.mixed == nil && len(cell.Text) == 0:
		return 0, cell.Errorf("the chain is missing")
	default:
		index, t.labels = len(t.labels), append(t.labels, cell.String())
		t.indices[t.labels[index]] = index
	}
	return float64(index), nil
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
	var threads errgroup.Group
	threads.SetLimit(r.threads)
	for some := range slices.Chunk(r.blocks, len(r.blocks)/(4*r.threads)+1) {
		first := row
		for _, block := range some {
			row += len(block) / width
		}
		threads.Go(func() error {
			scatter(columns, first, some)
			return nil
		})
	}
	_ = threads.Wait() // none fails
	return columns
}

// scatter copies blocks of rows to the columns, from the given row on.
func scatter(columns []draws.Column, row int, blocks [][]float64) {
	width := len(columns)
	for _, block := range blocks {
		for rows := range slices.Chunk(block, width*max(16, blockValues/width)) { // as many as stay in the cache
			for j, c := range columns {
				values := c.Values[row : row+len(rows)/width]
				for i := range values {
					values[i] = rows[i*width+j]
				}
			}
			row += len(rows) / width
		}
	}
}
