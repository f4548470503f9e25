package drawfile

import (
	"fmt"
	"slices"
	"strconv"
)

// sheets returns a sheet for each table of the file. Tables that number their chains make one.
func (r *textReader) sheets() (sheets []*sheet, err error) {
	r.gather()
	part := func(from, to int) *sheet {
		s := &sheet{source: r.in.name, headless: r.headless && !r.commented}
		for j, name := range r.names {
			c := column{name: name, values: r.gathered.columns[j][from:to:to]}
			if text := r.texts[j]; text != nil {
				c.labels = text.labels
			}
			s.columns = append(s.columns, c)
		}
		return s
	}
	whole := part(0, r.rows)
	switch {
	case whole.headless && r.startsWithPositions(whole):
		rest := part(1, r.rows)
		rest.notef("starts with the row that pandas writes to number the columns from 0, which is left out.")
		return r.orient(rest)
	case whole.headless:
		return r.orient(whole)
	case len(r.parts) > 1 && whole.find(chainNames...) >= 0:
		return []*sheet{whole}, nil
	}
	if slices.Index(r.in.axes, drawAxis) > 0 {
		return nil, fmt.Errorf("%s names its columns, so its rows are draws, but --axes is %v", r.in.name, r.in.axes)
	}
	for i, p := range r.parts {
		s := part(p.first+p.skipped, p.end)
		if sheets = append(sheets, s); len(r.parts) > 1 {
			s.source += fmt.Sprintf(" (table %d)", i+1)
		}
	}
	return sheets, nil
}

// startsWithPositions recognises the header that pandas gives an array: 0, 1, 2 and so on. If it is
// short it may be a chain's starting point, which would be whole among whole numbers or come again.
func (r *textReader) startsWithPositions(s *sheet) bool {
	for j, name := range r.header {
		if name != strconv.Itoa(j) {
			return false
		}
	}
	first := s.columns[0]
	return len(r.header) > 2 || !first.isWhole() && !slices.Contains(first.values[1:], 0)
}

// orient reads bare numbers as an array, if their rows may not be draws.
func (r *textReader) orient(bare *sheet) ([]*sheet, error) {
	given, rest := r.in.axes, bare.columns
	if given == nil && bare.rows() >= len(rest) || slices.Index(given, drawAxis) == 0 || bare.rows() == 0 {
		return []*sheet{bare}, nil
	}
	s := &sheet{source: bare.source, notes: bare.notes, axes: given}
	err := s.addArray(array{unnamed, []int{bare.rows(), len(rest)}, true, func(numbers []float64) error {
		for len(numbers) > 0 {
			n := copy(numbers, rest[0].values)
			if numbers, rest[0].values = numbers[n:], rest[0].values[n:]; len(rest[0].values) == 0 {
				rest = rest[1:]
			}
		}
		return nil
	}})
	if err != nil {
		return nil, unreadable(s.source, err)
	}
	return []*sheet{s}, nil
}
