package drawfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/table"
)

// A textReader gathers the rows of a delimited file.
type textReader struct {
	*table.Reader
	in        *input
	header    []string // as it is written
	names     []string
	headless  bool
	comment   string // the last one
	commented bool   // it has named the columns
	rowNames  bool   // the first column is R's or pandas's name for each row
	openEnded bool   // the header ends in an empty cell
	texts     map[int]*textColumn
	cmdStan   cmdStanComments

	gathered gatherer
	block    []float64 // whole rows that are yet to be gathered
	rows     int
	plain    int        // values in the unbroken run of plain rows that ends here
	parts    []textPart // the tables that were joined to make the file, as by cat
}

// A textPart is the rows beneath one header, of which the first may not be draws.
type textPart struct{ first, skipped, end int }

func (in *input) readText(ctx context.Context, source io.Reader) (_ []*sheet, err error) {
	r := &textReader{in: in, texts: map[int]*textColumn{}, gathered: gatherer{source: in.meter}, block: in.block[:0]}
	defer func() { in.block = r.block }()
	r.Reader, err = table.NewReader(in.name, source, table.Options{
		Separator: in.Separator, Decimal: in.Decimal, Encoding: in.Encoding,
		OnComment: func(text string) {
			r.comment = text
			r.cmdStan.note(text, r.rows-r.partStart())
		},
	})
	if err != nil {
		return nil, err
	}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	const spareLines = 100 // for the header and comments
	if in.hasMoreLines(r.mostRows() + spareLines) {
		return nil, unreadable(in.name, errTooLarge)
	}
	for more := r.headless || r.Next(); more; more = r.Next() {
		if err := r.readRow(ctx); in.Trim && errors.Is(err, errCutShort) {
			break
		} else if err != nil {
			return nil, err
		}
		if in.Threads > 1 && r.plain > 2*sharedValues {
			r.readShared(ctx)
		}
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	if r.rows > r.mostRows() {
		return nil, unreadable(in.name, errTooLarge)
	}
	if err := r.endPart(); err != nil {
		return nil, err
	}
	return r.sheets()
}

func (r *textReader) mostRows() int { return min(MaxRows, MaxValues/len(r.names)) }

func (r *textReader) readHeader() (err error) {
	if r.header, err = r.Header(); err != nil {
		return err
	}
	r.headless = true
	for j, name := range r.header {
		r.headless = r.headless && (r.Cell(j).IsNumber() || name == "NA")
		if name = string(table.Label([]byte(name))); r.header[0] == draws.LogDensity || r.cmdStan.settings["method"] != "" {
			name = bracketed(name)
		}
		r.names = append(r.names, name)
	}
	if r.headless {
		names := commentedNames(r.comment, len(r.names))
		if r.names, r.commented = names, names != nil; !r.commented {
			r.names = slices.Repeat([]string{unnamed}, len(r.header))
		}
	}
	r.rowNames, r.openEnded = isRowIndex(r.names[0]), r.Width() > r.Len()
	return nil
}

// commentedNames returns the names in a comment, where NumPy's savetxt puts them, or nil.
func commentedNames(comment string, count int) []string {
	for _, separators := range []string{",;\t", " \t,;"} {
		names := strings.FieldsFunc(comment, func(c rune) bool { return strings.ContainsRune(separators, c) })
		for j := range names {
			names[j] = strings.TrimSpace(names[j])
		}
		if len(names) == count && !slices.ContainsFunc(names, isNoName) && (count > 1 || !strings.Contains(names[0], " ")) {
			return names
		}
	}
	return nil
}

func isNoName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return !unicode.IsLetter(first) || strings.ContainsAny(word, "=:")
}

func (r *textReader) readRow(ctx context.Context) error {
	if r.rows == 0 && r.Len() == len(r.names)+1 && !r.openEnded && !r.rowNames && !isDecimal(r.Cell(0)) {
		r.names, r.rowNames = slices.Insert(r.names, 0, ""), true // R's write.table gives the row names no header
	}
	width := len(r.names)
	if len(r.block) == width*blockRows(width) {
		if r.gather(); r.rows > r.mostRows() {
			return unreadable(r.in.name, errTooLarge)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	r.block = slices.Grow(r.block, width)
	row := r.block[len(r.block):][:width]
	if n, ok := r.Plain(row); ok && n == width && len(r.texts) == 0 {
		r.plain += width
	} else if r.plain = 0; r.repeatsHeader() {
		return r.endPart()
	} else if err := r.readCells(row); err != nil {
		return err
	}
	r.block, r.rows = r.block[:len(r.block)+width], r.rows+1
	return nil
}

func (r *textReader) gather() {
	if r.gathered.columns == nil {
		r.gathered.columns = make([][]float64, len(r.names))
	}
	r.gathered.add(r.block)
	r.block = r.block[:0]
}

// readShared reads on all threads while the rows stay plain. It leaves any error for readRow to find.
func (r *textReader) readShared(ctx context.Context) {
	r.gather()
	r.plain = 0
	var blocks [][]float64
	for more := true; more && ctx.Err() == nil && r.rows <= r.mostRows(); r.rows = r.gathered.rows {
		blocks, more = r.PlainRows(len(r.names), r.in.Threads, blocks)
		r.gathered.add(blocks...)
	}
}

func (r *textReader) repeatsHeader() bool {
	for j, name := range r.header {
		if string(r.Cell(j).Text) != name {
			return false
		}
	}
	return !r.headless && r.Len() == len(r.header)
}

func (r *textReader) partStart() int {
	if len(r.parts) == 0 {
		return 0
	}
	return r.parts[len(r.parts)-1].end
}

func (r *textReader) endPart() error {
	skipped, err := r.cmdStan.rowsToSkip()
	if err != nil {
		return fmt.Errorf("%s: %w", r.in.name, err)
	}
	r.parts, r.cmdStan.warmup = append(r.parts, textPart{r.partStart(), min(skipped, r.rows-r.partStart()), r.rows}), 0
	return nil
}
