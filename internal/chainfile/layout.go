package chainfile

import (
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
	if l.oneColumn = d.width == 1; !l.oneColumn {
		return d.withNames(l)
	}
	if !d.hasStates() && len(d.text(d.head[len(d.head)-1][0])) > 3 && l.margin == 0 {
		return l, d.errorf(0, "each line has one word, and hardly any comes twice; if each letter is a state, give --layout letters, or if a mark parts the states, --separator")
	}
	return l, nil
}

// withNames finds whether lines of several cells begin with their names, and checks that the rest are states.
func (d *observations) withNames(l layout) (layout, error) {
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
