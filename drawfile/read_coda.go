package drawfile

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// JAGS and BUGS write CODA's format. The file of each chain has two columns, the iteration and the
// value, with one variable below another. An index file gives the first and last row of each variable.

// A codaEntry is a line of an index.
type codaEntry struct {
	name        string
	first, last int
}

// parseCodaIndex returns nil unless all of the text is an index.
func parseCodaIndex(text string) (index []codaEntry) {
	last := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		if len(words) != 3 || words[1] != strconv.Itoa(last+1) || isNoName(strings.Trim(words[0], `"`)) {
			return nil
		}
		end, err := strconv.Atoi(words[2])
		if err != nil || end <= last {
			return nil
		}
		index, last = append(index, codaEntry{strings.Trim(words[0], `"`), last + 1, end}), end
	}
	return index
}

// isCodaIndex judges by the whole lines at the start of a file.
func isCodaIndex(start string) bool {
	if end := strings.LastIndexByte(start, '\n'); end >= 0 {
		start = start[:end]
	}
	return parseCodaIndex(start) != nil
}

func (in *input) readCodaIndex(source io.Reader) (*sheet, error) {
	const longest = 1 << 26 // some millions of variables; an index that is cut there fits no chain
	text, err := io.ReadAll(io.LimitReader(source, longest))
	s := &sheet{source: in.name, codaIndex: parseCodaIndex(string(text))}
	if err == nil && s.codaIndex == nil {
		err = fmt.Errorf("it starts as a CODA index, with %s, but does not go on as one", table.Quote(text))
	}
	return s, err
}

// applyCodaIndex takes an index out of the sheets, if there is one, and makes long tables of the others.
func applyCodaIndex(sheets []*sheet) ([]*sheet, error) {
	i := slices.IndexFunc(sheets, func(s *sheet) bool { return s.codaIndex != nil })
	if i < 0 {
		return sheets, nil
	}
	index, source := sheets[i].codaIndex, sheets[i].source
	sheets = slices.DeleteFunc(sheets, func(s *sheet) bool { return slices.Equal(s.codaIndex, index) })
	if len(sheets) == 0 {
		return nil, fmt.Errorf("%s is a CODA index; give the files of its chains too", source)
	}
	rows := index[len(index)-1].last
	for _, s := range sheets {
		if !s.headless || len(s.columns) != 2 || s.rows() != rows {
			return nil, fmt.Errorf("%s does not go with the CODA index %s, which calls for %d rows of two numbers", s.source, source, rows)
		}
		variables := column{name: ".variable", values: make([]float64, 0, rows)}
		for k, e := range index {
			variables.labels = append(variables.labels, e.name)
			variables.values = append(variables.values, slices.Repeat([]float64{float64(k)}, e.last-e.first+1)...)
		}
		s.columns[0].name, s.columns[1].name = iterationColumn, ".value"
		s.columns, s.headless = append(s.columns, variables), false
	}
	return sheets, nil
}
