package chainfile

import (
	"slices"
	"strings"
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

func (s *sample) number(id int32) (float64, bool) { return plainNumber([]byte(s.text(id))) }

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

// countsUp reports whether there are at least three cells, and they count up from 0 or 1.
func (s *sample) countsUp(ids []int32) bool { return len(ids) >= 3 && isNumbering(ids, s.number) }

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

// A guess is an answer that a table may leave open.
type guess int

const (
	no guess = iota
	maybe
	yes
)

// header guesses whether the first row names the columns.
func (s *sample) header() guess {
	top, last := s.head[0], len(s.head[0])-1
	full := len(top) == s.width
	switch {
	case len(s.head) == 1:
	case s.width == 2 && s.named(fromNames) >= 0 && s.named(toNames) >= 0:
		return yes
	case s.hasStates() && !slices.ContainsFunc(top, s.recurs):
		if slices.ContainsFunc(top, s.isWord) || slices.ContainsFunc(s.head[1], s.isWord) || full && s.width > 1 {
			return yes
		}
		if full && s.text(top[0]) == "0" { // as pandas names a lone column
			return maybe
		}
	case full && !s.recurs(top[0]) && (s.isWord(top[0]) || s.cornerless) && s.countsUp(top[1:]): // a corner, then the times
		if s.recurs(top[last]) && !s.cornerless && s.named(idNames) != 0 {
			return maybe
		}
		return yes
	case full && len(top) > 3 && len(s.head) > 4 && s.text(top[0]) == "0" && s.countsUp(top) && !s.recurs(top[last]):
		if s.recurs(top[last-1]) {
			return maybe
		}
		return yes
	}
	return no
}

// nameColumn guesses whether the rows below a header, if there is one, begin with their names.
func (s *sample) nameColumn(headerRows int) guess {
	first, top := s.column(0, headerRows), s.head[0]
	lone := len(slices.DeleteFunc(slices.Clone(first), s.recurs)) // that are no state elsewhere
	switch {
	case headerRows > 0 && among(s.text(top[0]), idNames):
		return yes
	case len(first) < 2 || s.width <= 2 || !s.hasStates() || !areDistinct(first) || lone == 0:
	case lone > 2 && (2*lone > len(first) || s.countsUp(first)):
		return yes
	case headerRows > 0 && s.hasDigit(at(top, 1)): // the header is of times, which may begin in the corner
		if !s.hasDigit(top[0]) || len(top) == s.width-1 {
			return yes
		}
	case lone == len(first) || s.countsUp(first):
		return maybe
	}
	return no
}

// strayColumn finds a column, such as an age or an id, among those of the times: it has the name of an
// id, or no digit in its name and few values that they have. It returns -1 if there is none.
func (s *sample) strayColumn(l layout) int {
	top, isState, timed := s.head[0], map[int32]bool{}, 0
	for j := l.nameColumns; j < len(top); j++ {
		if s.hasDigit(top[j]) {
			for _, id := range s.column(j, 1) {
				isState[id] = true
			}
			timed++
		}
	}
	for j := l.nameColumns; j < len(top); j++ {
		values := s.column(j, 1)
		others := slices.DeleteFunc(slices.Clone(values), func(id int32) bool { return id == missing || isState[id] })
		if len(top) == s.width && among(s.text(top[j]), idNames) || timed > 1 && 2*len(others) > len(values) {
			return j
		}
	}
	return -1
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
