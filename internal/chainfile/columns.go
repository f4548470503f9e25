package chainfile

import (
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// longColumns are the places of the columns of a long table; id and time may be -1.
type longColumns struct{ id, time, state int }

// findLongColumns returns nil if the table is not a long one.
func (d *observations) findLongColumns(headed bool) (c *longColumns, headerRows int, err error) {
	if d.Columns != nil {
		c, err = d.askedColumns()
		return c, 1, err
	}
	c = d.namedColumns(headed)
	named := slices.DeleteFunc([]int{c.id, c.time, c.state}, func(place int) bool { return place < 0 })
	switch {
	case len(named) == 3 || c.state >= 0 && len(named) == d.width:
		return c, 1, nil
	case len(named) == 2 && d.width == 3:
		for _, place := range []*int{&c.id, &c.time, &c.state} {
			if *place < 0 {
				*place = 0 + 1 + 2 - named[0] - named[1] // the one that is left
			}
		}
		return c, 1, nil
	case d.width == 2 && c.time >= 0 && headed: // with no header, t may well be a state
		return &longColumns{-1, c.time, 1 - c.time}, 1, nil
	case d.width == 2 && c.id < 0 && d.isTimeSeries():
		return &longColumns{-1, 0, 1}, d.rowsAboveTimes(0), nil
	case d.width == 3 && d.Layout == Long:
		return &longColumns{0, 1, 2}, d.rowsAboveTimes(1), nil
	case d.width == 3 && d.isPanel():
		return &longColumns{0, 1, 2}, d.rowsAboveTimes(1), d.doubtPanel(headed)
	case d.Layout == Long || c.state >= 0 || len(named) > 1:
		return nil, 0, d.errorf(d.lines[0], "this looks like a long table, but its columns are unclear; name them, as in --columns id,time,state, or give --layout lines if each line is a sequence")
	}
	return nil, 0, nil
}

// namedColumns finds the columns that have a usual name.
func (s *sample) namedColumns(headed bool) *longColumns {
	c := &longColumns{s.named(idNames), s.named(timeNames), s.named(stateNames)}
	if c.id < 0 {
		c.id = slices.IndexFunc(s.head[0], func(id int32) bool {
			name := strings.ToLower(s.text(id))
			return strings.HasSuffix(name, "_id") || strings.HasSuffix(name, " id") || strings.HasSuffix(s.text(id), "ID") && headed
		})
	}
	return c
}

// rowsAboveTimes returns 1 if a column of times begins with its name, and else 0.
func (s *sample) rowsAboveTimes(column int) int {
	if s.hasDigit(at(s.head[0], column)) {
		return 0
	}
	return 1
}

// doubtPanel refuses three columns that could as well be something other than id, time and state.
func (d *observations) doubtPanel(headed bool) error {
	switch {
	case !headed && d.columnsAreAlike():
		return d.errorf(0, "each line may be a sequence, an id with a time and a state, or a move with its count: give --layout lines, --layout long or --counts")
	case d.lastLooksLikeCounts():
		return d.errorf(0, "this may be a list of counts or a long table of id, time and state: add --counts or --layout long")
	}
	return nil
}

func (d *observations) askedColumns() (*longColumns, error) {
	if len(d.Columns) != 3 || d.Columns[2] == "" {
		return nil, d.errorf(0, "--columns takes three names, as in id,time,state; the first two may be empty")
	}
	places := [3]int{-1, -1, -1}
	for k, name := range d.Columns {
		if name == "" {
			continue
		}
		places[k] = slices.IndexFunc(d.head[0], func(id int32) bool { return strings.EqualFold(d.text(id), strings.TrimSpace(name)) })
		if places[k] < 0 {
			return nil, d.errorf(d.lines[0], "there is no column named %s", table.Quote(name))
		}
	}
	return &longColumns{places[0], places[1], places[2]}, nil
}

// isTimeSeries reports whether the first column has distinct times, and the second recurring states.
func (s *sample) isTimeSeries() bool {
	times := s.column(0, 1)
	return len(times) >= 3 && areDistinct(times) && all(times, s.hasDigit) && 2*countDistinct(s.column(1, 1)) <= len(s.head)
}

// isPanel reports whether the first column has repeated ids and the second their distinct times.
func (s *sample) isPanel() bool {
	pairs := map[[2]int32]bool{}
	for _, row := range s.head[1:] {
		pair := [2]int32{at(row, 0), at(row, 1)}
		if text := s.text(pair[1]); pairs[pair] || text == "" || text[0] < '0' || text[0] > '9' {
			return false
		}
		pairs[pair] = true
	}
	return len(pairs) >= 3 && (len(pairs) > 3 || s.lastLooksLikeCounts()) && !areDistinct(s.column(0, 1))
}

// columnsAreAlike reports whether the first two columns hold little that the third does not.
func (s *sample) columnsAreAlike() bool {
	last := s.column(2, 0)
	return !slices.ContainsFunc(last, s.isWord) && countDistinct(slices.Concat(s.column(0, 0), s.column(1, 0), last)) <= countDistinct(last)+1
}

// lastLooksLikeCounts reports whether the third column holds numbers that seldom repeat.
func (s *sample) lastLooksLikeCounts() bool {
	last := s.column(2, 1)
	return !slices.ContainsFunc(last, s.isWord) && 2*countDistinct(last) > len(s.head)
}
