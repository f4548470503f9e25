package chainfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// A sample is the first rows of a table of data, with each cell as the number of its text. Its
// methods say what the table looks like. Most rest on this: states recur, and names do not.
type sample struct {
	names
	head       [][]int32
	lines      []int
	cornerless bool    // the first cell of all is empty
	uses       []int32 // of each label
	width      int
}

// count sets uses and width.
func (s *sample) count() {
	s.uses, s.width = make([]int32, len(s.labels)), 0
	for _, row := range s.head {
		s.width = max(s.width, len(row))
		for _, id := range row {
			if id != missing {
				s.uses[id]++
			}
		}
	}
}

func (s *sample) text(id int32) string {
	if id == missing {
		return ""
	}
	return s.labels[id]
}

func (s *sample) number(id int32) (float64, bool) {
	x, size := table.ScanNumber([]byte(s.text(id)))
	return x, size > 0 && size == len(s.text(id))
}

func (s *sample) isWord(id int32) bool {
	_, numeric := s.number(id)
	return id != missing && !numeric
}

func (s *sample) hasDigit(id int32) bool { return strings.ContainsAny(s.text(id), "0123456789") }

func (s *sample) recurs(id int32) bool { return id != missing && s.uses[id] > 1 }

// hasStates reports whether anything comes often enough to tell states from names.
func (s *sample) hasStates() bool { return slices.Max(s.uses) > 2 }

func at(row []int32, column int) int32 {
	if column < 0 || column >= len(row) {
		return missing
	}
	return row[column]
}

// column returns a column, from a row on.
func (s *sample) column(j, first int) []int32 {
	cells := make([]int32, 0, len(s.head))
	for _, row := range s.head[first:] {
		cells = append(cells, at(row, j))
	}
	return cells
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}

func countDistinct(ids []int32) int { return len(slices.Compact(slices.Sorted(slices.Values(ids)))) }

func areDistinct(ids []int32) bool { return countDistinct(ids) == len(ids) }

// countsFrom reports whether there are at least three cells, and they count up from a number.
func (s *sample) countsFrom(first int, ids []int32) bool {
	for k, id := range ids {
		if s.text(id) != strconv.Itoa(first+k) {
			return false
		}
	}
	return len(ids) >= 3
}

// named returns the place in the first row of one of a list of names, or -1.
func (s *sample) named(list string) int {
	const widest = 100
	if len(s.head[0]) > widest {
		return -1
	}
	return slices.IndexFunc(s.head[0], func(id int32) bool { return among(s.text(id), list) })
}

// hasIndex recognises the numbers that pandas and R put before each row, with no name above them.
func (s *sample) hasIndex() bool {
	index := s.column(0, 1)
	unnamed := s.cornerless || all(s.head[0], s.isWord) && all(s.head[1:], func(row []int32) bool { return len(row) == len(s.head[0])+1 })
	return unnamed && len(index) > 1 && areDistinct(index) && all(index, func(id int32) bool { x, ok := s.number(id); return ok && isSmall(x) })
}

func (s *sample) hasHeader() bool {
	top := s.head[0]
	switch {
	case len(s.head) == 1:
		return false
	case s.hasStates() && !slices.ContainsFunc(top, s.recurs), s.width == 2 && s.named(fromNames) >= 0 && s.named(toNames) >= 0:
		return true
	case !s.recurs(top[0]) && len(top) == s.width && (s.isWord(top[0]) || s.cornerless): // a corner, then the times
		return s.countsFrom(0, top[1:]) || s.countsFrom(1, top[1:])
	}
	return len(top) == s.width && len(top) > 3 && len(s.head) > 4 && s.countsFrom(0, top) && !s.recurs(top[len(top)-1])
}

// hasNameColumn reports whether the rows below a header, if there is one, begin with their names.
func (s *sample) hasNameColumn(headerRows int) bool {
	first := s.column(0, headerRows)
	isName := func(id int32) bool { return !s.recurs(id) }
	switch {
	case headerRows > 0 && among(s.text(s.head[0][0]), idNames):
		return true
	case len(first) <= 2 || s.width <= 2 || !s.hasStates():
		return false
	case headerRows > 0 || s.countsFrom(0, first) || s.countsFrom(1, first): // numbers may be states too
		return areDistinct(first) && slices.ContainsFunc(first, isName)
	}
	return all(first, isName)
}

// columnsShareNothing reports whether each word keeps to one column, as in a table of records.
// Numbers may meet by chance, so they do not count.
func (s *sample) columnsShareNothing(l layout) bool {
	columnOf, words, body := make([]int, len(s.labels)), false, s.head[l.headerRows:]
	for _, row := range body {
		for j := l.nameColumns; j < len(row); j++ {
			if id := row[j]; s.isWord(id) {
				if columnOf[id] != 0 && columnOf[id] != j+1 {
					return false
				}
				columnOf[id], words = j+1, true
			}
		}
	}
	return words && len(body) > 2
}

// isLabelledMatrix recognises numbers with the same labels above and beside them.
func (s *sample) isLabelledMatrix() bool {
	top, body := s.head[0], s.head[1:]
	_, numericCorner := s.number(top[0])
	return len(body) > 1 && len(body) >= s.width-2 && len(body) <= len(top) && !numericCorner && areDistinct(s.column(0, 1)) &&
		all(body, func(row []int32) bool {
			return len(row) > 1 && slices.Contains(top, row[0]) && !slices.ContainsFunc(row[1:], s.isWord)
		})
}

// isSquareOfCounts recognises a square of numbers, with labels on one side at most, that are too
// many or too large to be its states.
func (s *sample) isSquareOfCounts() bool {
	body, side := s.head, 0
	if len(body[0]) > 1 && all(body[0][1:], s.isWord) {
		body = body[1:]
	} else if all(s.column(0, 0), s.isWord) {
		side = 1
	}
	if len(body) < 2 || len(body) != s.width-side {
		return false
	}
	var entries []int32
	for _, row := range body {
		entries = append(entries, row[side:]...)
	}
	large := func(id int32) bool { x, _ := s.number(id); return x > float64(len(body)) }
	return !slices.ContainsFunc(entries, s.isWord) && (countDistinct(entries) > len(body) || slices.ContainsFunc(entries, large))
}

// isListOfCounts recognises rows of two states and a number.
func (s *sample) isListOfCounts() bool {
	return s.width == 3 && len(s.head) > 1 && (s.named(fromNames) >= 0 && s.named(toNames) >= 0 ||
		all(s.head[1:], func(row []int32) bool {
			return len(row) == 3 && s.isWord(row[0]) && s.isWord(row[1]) && !s.isWord(row[2])
		}))
}

// areMeasurements reports whether most labels are fractions that come only once.
func (s *sample) areMeasurements() bool {
	fractions := 0
	for id := range int32(len(s.labels)) {
		if x, _ := s.number(id); isFraction(x) && !s.recurs(id) {
			fractions++
		}
	}
	return 2*fractions > len(s.labels)
}
