package chainfile

import (
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

const (
	idNames    = "id subject patient customer user person firm company issuer unit individual path sequence seq chain ptnum name"
	timeNames  = "time t step date year month day week quarter period wave visit timestamp iteration"
	stateNames = "state status rating"
)

// A layout says where the states are in a table of data.
type layout struct {
	margin      int // 1 if there is an index column. It has been cut from the sample, and is not counted below
	headerRows  int
	nameColumns int
	oneColumn   bool
	long        *longColumns
}

// longColumns are the places of the columns of a long table; id and time may be -1.
type longColumns struct{ id, time, state int }

func (d *observations) findLayout() (l layout, err error) {
	if d.count(); d.Layout == Lines || d.Layout == Letters {
		return layout{oneColumn: d.width == 1}, nil
	}
	counts := d.errorf(0, "this looks like a table of counts: add --counts if it is, or --layout lines if each line is a sequence")
	if d.Layout != Long && d.isLabelledMatrix() {
		return l, counts
	}
	if d.hasIndex() {
		l.margin = 1
		d.cutIndex()
	}
	header := yes
	if l.margin == 0 {
		header = d.header()
	}
	if l.long, l.headerRows, err = d.findLongColumns(header == yes); l.long != nil || err != nil {
		return l, err
	}
	switch {
	case l.margin == 0 && d.isSquareOfCounts(), d.isListOfCounts():
		return l, counts
	case d.areMeasurements():
		return l, d.errorf(0, "most values are fractions that come only once, so they are not states; group them into a few first, or give --layout lines")
	case header == maybe:
		return l, d.errorf(d.lines[0], "this may be a header or data: give --layout lines if every cell is a state, or else head the columns with words, as in id,t1,t2 or state")
	case header == yes:
		l.headerRows = 1
		d.notef("Line %d is taken as a header; --layout lines keeps it.", d.lines[0])
	}
	if l.oneColumn = d.width == 1; l.oneColumn {
		if !d.hasStates() && len(d.text(d.head[len(d.head)-1][0])) > 3 && l.margin == 0 {
			return l, d.errorf(0, "each line has one word, and hardly any comes twice; if each letter is a state, give --layout letters, or if a mark parts the states, --separator")
		}
		return l, nil
	}
	switch d.nameColumn(l.headerRows) {
	case no:
	case maybe:
		return l, d.errorf(0, "the first cell of each line may be its name or a state: give --layout lines if every cell is a state, or else head that column id")
	case yes:
		l.nameColumns = 1
		d.notef("The first cell of each line is taken as its name; --layout lines keeps it.")
	}
	if d.columnsShareNothing(l) {
		return l, d.errorf(0, "no value is in two columns, so the lines are not sequences; name the columns, as in --columns id,time,state or --columns ,,state, or give --separator tab if each line is one state, or --layout lines")
	}
	if l.headerRows > 0 {
		if j := d.strayColumn(l); j >= 0 {
			return l, d.errorf(d.lines[0], "the column %s does not seem to hold states like the others; remove it, or if it does, name it as a time, such as t0", table.Quote(d.text(d.head[0][j])))
		}
	}
	return l, nil
}

func (d *observations) cutIndex() {
	for i, row := range d.head {
		if i == 0 && !d.cornerless {
			continue
		}
		if d.head[i] = row[1:]; len(row) == 1 {
			d.head[i] = []int32{missing}
		}
	}
	d.count()
}

// findLongColumns returns nil if the table is not a long one.
func (d *observations) findLongColumns(headed bool) (c *longColumns, headerRows int, err error) {
	if d.Columns != nil {
		c, err = d.askedColumns()
		return c, 1, err
	}
	c = &longColumns{d.named(idNames), d.named(timeNames), d.named(stateNames)}
	if c.id < 0 {
		c.id = slices.IndexFunc(d.head[0], func(id int32) bool {
			name := strings.ToLower(d.text(id))
			return strings.HasSuffix(name, "_id") || strings.HasSuffix(name, " id") || strings.HasSuffix(d.text(id), "ID") && headed
		})
	}
	found := min(c.id+1, 1) + min(c.time+1, 1) + min(c.state+1, 1)
	known := headed || c.state >= 0 || found > 1 // a state may well be called t
	headerIfNo := func(time int) int {
		if d.hasDigit(at(d.head[0], time)) {
			return 0
		}
		return 1
	}
	switch {
	case found == 3 || c.state >= 0 && found == d.width:
		return c, 1, nil
	case known && found == 2 && d.width == 3: // the third is the one that is left
		for _, place := range []*int{&c.id, &c.time, &c.state} {
			if *place < 0 {
				*place = 3 - (c.id + c.time + c.state + 1)
			}
		}
		return c, 1, nil
	case d.width == 2 && c.time >= 0 && headed:
		return &longColumns{-1, c.time, 1 - c.time}, 1, nil
	case d.width == 2 && c.id < 0 && d.isTimeSeries():
		return &longColumns{-1, 0, 1}, headerIfNo(0), nil
	case d.width == 3 && d.Layout != Long && d.isPanel() && d.lastLooksLikeCounts():
		return nil, 0, d.errorf(0, "this may be a list of counts or a long table of id, time and state: add --counts or --layout long")
	case d.width == 3 && d.Layout != Long && d.isPanel() && !headed && d.columnsAreAlike():
		return nil, 0, d.errorf(0, "each line may be a sequence, or an id, a time and a state: give --layout lines or --layout long")
	case d.width == 3 && (d.Layout == Long || d.isPanel()):
		return &longColumns{0, 1, 2}, headerIfNo(1), nil
	case d.Layout == Long || c.state >= 0 || found > 1:
		return nil, 0, d.errorf(d.lines[0], "this looks like a long table, but its columns are unclear; name them, as in --columns id,time,state, or give --layout lines if each line is a sequence")
	}
	return nil, 0, nil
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
