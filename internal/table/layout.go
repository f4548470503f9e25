package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// separators are those that are detected. Earlier ones are less likely to be part of a cell.
const separators = "\t;|, "

// noMark is a decimal mark or separator that no text holds.
const noMark = 0xff

// The layout is judged from a sample: so many rows, and so many cells of each.
const (
	sampleRows  = 64
	sampleBytes = 1 << 20
	sampleCells = 1 << 10
)

// A layout is how a table is written.
type layout struct {
	separator byte
	mark      byte // the decimal mark, or 0 if the file does not show it
	plainMark byte // the mark that is taken as decimal without question
	guessed   bool // numbers such as 1.234 are taken to have decimals, with no proof
	width     int  // the usual number of cells in a row, up to about sampleCells
	margin    int  // empty columns on the left
	firstLine int  // below any titles
	banner    string
}

// A sampled line is one of the first that are neither blank nor comments.
type sampled struct {
	text  []byte
	line  int
	cells [][]byte
}

func (r *Reader) detect() (err error) {
	if r.separator, r.mark, err = r.options.marks(); err != nil {
		return err
	}
	rows, err := r.sample()
	if err != nil {
		return err
	}
	if r.separator == 0 {
		r.separator = chooseSeparator(rows, r.options.Header, r.mark)
	}
	rows = slices.DeleteFunc(rows, func(row sampled) bool { return r.isBlank(trim(row.text)) })
	for i := range rows {
		rows[i].cells = cellsOf(rows[i].text, r.separator)
	}
	if len(rows) > 0 {
		r.width = usualWidth(rows)
		if titles := countTitles(rows, r.width, r.options); titles > 0 {
			r.firstLine, rows = rows[titles-1].line+1, rows[titles:]
		}
	}
	if r.options.Header {
		r.margin = margin(rows)
	}
	r.chooseMark(rows)
	return nil
}

// marks returns the separator and decimal mark that the options name, or zeros.
func (o Options) marks() (separator, mark byte, err error) {
	named := func(name string) byte {
		names := []string{"tab", `\t`, "semicolon", "comma", "space", "point", "dot"}
		if i := slices.Index(names, strings.ToLower(name)); i >= 0 {
			return "\t\t;, .."[i]
		}
		if len(name) == 1 {
			return name[0]
		}
		return 0
	}
	separator, mark = named(o.Separator), named(o.Decimal)
	if o.Separator != "" && (separator == 0 || strings.IndexByte("\"\r\n.+-eE0123456789", separator) >= 0) {
		return 0, 0, fmt.Errorf("--separator is %q, but must be comma, semicolon, tab, space or one character that is no part of a number", o.Separator)
	}
	if o.Decimal != "" && mark != '.' && mark != ',' {
		return 0, 0, fmt.Errorf("--decimal is %q, but must be point or comma", o.Decimal)
	}
	return separator, mark, nil
}

// sample returns the first rows, and leaves them to be read again.
func (r *Reader) sample() (rows []sampled, err error) {
	l := &r.lines
	l.keep, l.newline = true, '\n'
	defer func() { l.keep, l.start, l.unquoted, l.count = false, 0, 0, 0 }()
	for err == nil && !l.ended && !bytes.ContainsAny(l.buffer[:max(len(l.buffer)-1, 0)], "\r\n") {
		if err = l.fill(); err == nil {
			err = checkText(l.buffer)
		}
	}
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(l.buffer, '\n') < 0 && bytes.IndexByte(l.buffer, '\r') >= 0 {
		l.newline = '\r'
	}
	for len(rows) < sampleRows && (len(rows) < 4 || l.start < sampleBytes) && l.start < MaxRowBytes {
		line := l.count + 1
		text, err := l.next(r.separator)
		switch bare := trim(text); {
		case errors.Is(err, io.EOF), err != nil && (l.ended || len(rows) > 0): // Next will meet the fault, and name its line
			return rows, nil
		case err != nil:
			return nil, err
		case len(rows) == 0 && r.banner == "" && isBanner(bare):
			r.banner, r.separator = string(bare), cmp.Or(r.separator, ' ')
		case line == 1 && isSeparatorHint(bare):
			if r.firstLine = 2; r.separator == 0 {
				r.separator = bare[4]
			}
		case len(bare) > 0 && bare[0] != '#' && !r.isComment(bare):
			rows = append(rows, sampled{text: text, line: line})
		case len(rows) == 0 && len(bare) > 1 && strings.IndexByte("\t;|,", bare[1]) >= 0 && bare[0] == '#':
			rows = append(rows, sampled{text: text, line: line}) // a header whose first name is #
		}
	}
	return rows, nil
}

func isBanner(line []byte) bool {
	const word = "MatrixMarket"
	rest := bytes.TrimLeft(line, "%")
	return len(line) > len(rest) && len(rest) >= len(word) && bytes.EqualFold(rest[:len(word)], []byte(word))
}

// isSeparatorHint recognises a line such as "sep=;", which Excel obeys.
func isSeparatorHint(line []byte) bool {
	return len(line) == 5 && bytes.EqualFold(line[:4], []byte("sep=")) && strings.IndexByte(separators, line[4]) >= 0
}

// isComment tells comments from rows whose first cell is a label like #1, or a spreadsheet's #N/A.
func (l *layout) isComment(line []byte) bool {
	switch {
	case len(line) == 0:
		return false
	case l.banner != "":
		return line[0] == '%'
	case line[0] != '#':
		return false
	case len(line) == 1 || line[1] == ' ' || line[1] == '#':
		return true
	case l.width <= 1:
		return string(line) != "#N/A" && line[len(line)-1] != '!'
	}
	cells := cellsOf(line, l.separator)
	return len(cells) != l.width || l.separator == ' ' && !isNumber(cells[1])
}

// isBlank also holds for the rules and fences of Markdown.
func (l *layout) isBlank(line []byte) bool {
	for _, c := range line {
		if c != l.separator && c != ' ' && c != '\t' && c != '"' {
			return c == '`' && bytes.HasPrefix(line, []byte("```")) ||
				(c == '-' || c == ':') && len(bytes.Trim(line, "-:| ")) == 0 && bytes.Contains(line, []byte("---"))
		}
	}
	return true
}

func cellsOf(line []byte, separator byte) [][]byte {
	spans := splitRow(nil, line, separator, sampleCells)
	cells := make([][]byte, len(spans))
	for i, s := range spans {
		cells[i] = s.of(line)
	}
	return cells
}

// chooseSeparator takes the first separator that splits the last row and half of all, or most rows.
func chooseSeparator(rows []sampled, header bool, mark byte) byte {
	for _, separator := range []byte(separators) {
		split, last := 0, 0
		for _, row := range rows {
			last = 0
			if len(splitRow(nil, trim(row.text), separator, 1)) > 1 {
				last = 1
			}
			split += last
		}
		if separator == ',' && split > 0 && hasDecimalCommas(rows, header, mark) {
			continue
		}
		if 2*split+last > len(rows) || split > 0 && separator != ' ' && splitsLastTwo(rows, separator) {
			return separator
		}
	}
	return noMark
}

// splitsLastTwo finds the separator of a table that is shorter than its titles.
func splitsLastTwo(rows []sampled, separator byte) bool {
	n := len(rows)
	return n >= 2 && len(cellsOf(rows[n-1].text, separator)) > 1 && len(cellsOf(rows[n-2].text, separator)) > 1
}

// hasDecimalCommas reports whether the commas lie within numbers that spaces separate, or within
// the numbers of a single named column.
func hasDecimalCommas(rows []sampled, header bool, mark byte) bool {
	spaced, named := false, false
	for i, row := range rows {
		if bytes.IndexByte(row.text, ',') < 0 {
			named = named || i == 0 && !isNumber(trim(row.text))
			continue
		}
		words := cellsOf(row.text, ' ')
		for _, word := range words {
			if comma := bytes.IndexByte(word, ','); comma >= 0 &&
				(comma == 0 || comma == len(word)-1 || bytes.Count(word, []byte(",")) > 1 && mark != ',' || !isNumber(word)) {
				return false
			}
		}
		spaced = spaced || len(words) > 1 && isNumber(words[len(words)-2])
	}
	return spaced || named && header || mark == ','
}

func usualWidth(rows []sampled) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.cells)
		if counts[n]++; counts[n] >= counts[width] {
			width = n
		}
	}
	return width
}

func margin(rows []sampled) (columns int) {
	for len(rows) > 0 && !slices.ContainsFunc(rows, func(row sampled) bool {
		return columns >= len(row.cells) || len(row.cells[columns]) > 0
	}) {
		columns++
	}
	return columns
}

// chooseMark looks for numbers that prove the decimal mark. Without proof a point is decimal,
// except between semicolons, where it often marks thousands.
func (l *layout) chooseMark(rows []sampled) {
	var point, comma, doubtful bool
	for _, row := range rows {
		for _, cell := range row.cells[:min(len(row.cells), 256)] {
			if bytes.IndexByte(cell, ',') >= 0 || !point && bytes.IndexByte(cell, '.') >= 0 {
				_, proven, err := parseNumber(cell, noMark, 0)
				doubtful = doubtful || errors.Is(err, errAmbiguous)
				point, comma = point || proven == '.', comma || proven == ','
			}
		}
	}
	switch {
	case l.mark != 0:
	case point && !comma:
		l.mark = '.'
	case comma && !point:
		l.mark = ','
	}
	switch {
	case l.mark == l.separator, l.mark == 0 && (l.separator == ';' || comma):
		l.plainMark = noMark
	case l.mark == 0:
		l.plainMark, l.guessed = '.', doubtful
	default:
		l.plainMark = l.mark
	}
}
