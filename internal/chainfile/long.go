package chainfile

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/carlo-mc/carlo/internal/table"
)

const (
	idNames    = "id subject patient customer user person firm company issuer unit individual path sequence seq chain ptnum name"
	timeNames  = "time t step date year month day week quarter period wave visit timestamp iteration"
	stateNames = "state status rating"
)

// longColumns are the places of the columns of a long table; id and time may be -1.
type longColumns struct {
	id, time, state int
	header          bool
}

// longColumns returns nil if the table is not a long one.
func (d *observations) longColumns(headed bool, width int) (*longColumns, error) {
	if d.Long != nil {
		return d.askedColumns()
	}
	c := &longColumns{d.named(idNames), d.named(timeNames), d.named(stateNames), true}
	if c.id < 0 {
		c.id = slices.IndexFunc(d.rows[0], func(id int32) bool {
			name := strings.ToLower(d.text(id))
			return strings.HasSuffix(name, "_id") || strings.HasSuffix(name, " id") || strings.HasSuffix(d.text(id), "ID")
		})
	}
	found := 0
	for _, place := range []int{c.id, c.time, c.state} {
		found += min(place+1, 1)
	}
	known := headed || c.state >= 0 || found > 1 // a state may well be called t
	switch {
	case found == 3 || known && c.state >= 0 && found == width:
		return c, nil
	case known && found == 2 && width == 3: // the third is the one that is left
		for _, place := range []*int{&c.id, &c.time, &c.state} {
			if *place < 0 {
				*place = 3 - (c.id + c.time + c.state + 1)
			}
		}
		return c, nil
	case width == 2 && c.time >= 0 && headed:
		return &longColumns{-1, c.time, 1 - c.time, true}, nil
	case width == 3 && (d.Layout == Long || d.looksLong()):
		if d.Layout != Long && d.lastLooksLikeCounts() {
			return nil, d.errorf(-1, "this may be a list of counts or a long table of id, time and state: add --counts or --layout long")
		}
		return &longColumns{0, 1, 2, !strings.ContainsAny(d.text(d.cell(0, 1)), "0123456789")}, nil
	case d.Layout == Long || c.state >= 0 || found > 1:
		return nil, d.errorf(0, "this looks like a long table, but its columns are unclear; name them, as in --columns id,time,state")
	}
	return nil, nil
}

func (d *observations) askedColumns() (*longColumns, error) {
	if len(d.Long) != 3 || d.Long[2] == "" {
		return nil, d.errorf(-1, "--columns takes three names, as in id,time,state; the first two may be empty")
	}
	places := [3]int{-1, -1, -1}
	for k, name := range d.Long {
		if name == "" {
			continue
		}
		places[k] = slices.IndexFunc(d.rows[0], func(id int32) bool { return strings.EqualFold(d.text(id), strings.TrimSpace(name)) })
		if places[k] < 0 {
			return nil, d.errorf(0, "there is no column named %s", table.Quote(name))
		}
	}
	return &longColumns{places[0], places[1], places[2], true}, nil
}

func (d *observations) cell(row, column int) int32 {
	if column < 0 || column >= len(d.rows[row]) {
		return missing
	}
	return d.rows[row][column]
}

// looksLong reports whether the first column has repeated ids and the second their distinct times.
func (d *observations) looksLong() bool {
	const sample = 10_000
	pairs, ids := map[[2]int32]bool{}, map[int32]bool{}
	for i := 1; i < min(len(d.rows), sample); i++ {
		pair := [2]int32{d.cell(i, 0), d.cell(i, 1)}
		if text := d.text(pair[1]); pairs[pair] || text == "" || !unicode.IsDigit(rune(text[0])) {
			return false
		}
		pairs[pair], ids[pair[0]] = true, true
	}
	return len(pairs) >= 3 && (len(pairs) > 3 || d.lastLooksLikeCounts()) && len(ids) < len(pairs)
}

// lastLooksLikeCounts reports whether the third column holds numbers that seldom repeat.
func (d *observations) lastLooksLikeCounts() bool {
	values := map[int32]bool{}
	for i := 1; i < len(d.rows); i++ {
		if id := d.cell(i, 2); !values[id] && !d.isNumeric(id) {
			return false
		}
		values[d.cell(i, 2)] = true
	}
	return 2*len(values) > len(d.rows)
}

type visit struct {
	time           float64
	id, state, row int32
}

// readLong sorts the rows by id and time.
func (d *observations) readLong(c longColumns) ([][]int32, error) {
	d.How = "a long table of id, time and state"
	first := 0
	if c.header {
		first = 1
	}
	times, err := d.readTimes(c.time, first)
	if err != nil {
		return nil, err
	}
	visits := make([]visit, 0, len(d.rows))
	for i := first; i < len(d.rows); i++ {
		v, when := visit{float64(i), d.cell(i, c.id), d.cell(i, c.state), int32(i)}, d.cell(i, c.time)
		if c.id >= 0 && v.id == missing || c.time >= 0 && when == missing {
			return nil, d.errorf(i, "the id or the time is missing")
		}
		if c.time >= 0 {
			v.time = times[when]
		}
		visits = append(visits, v)
	}
	slices.SortFunc(visits, func(a, b visit) int {
		if a.id != b.id {
			return cmp.Compare(a.id, b.id)
		}
		return cmp.Compare(a.time, b.time)
	})
	longest := math.Inf(1)
	if c.time >= 0 {
		longest = d.longestStep(visits)
	}
	states, start, gaps := make([]int32, len(visits)), 0, 0
	var sequences [][]int32
	for k, v := range visits {
		if states[k] = v.state; k == 0 {
			continue
		}
		switch last := visits[k-1]; {
		case last.id == v.id && last.time == v.time:
			return nil, d.errorf(int(max(v.row, last.row)), "this id and time are also on line %d", d.lines[min(v.row, last.row)])
		case last.id == v.id && v.time-last.time > longest:
			gaps++
			fallthrough
		case last.id != v.id:
			sequences, start = append(sequences, states[start:k]), k
		}
	}
	if gaps > 0 {
		d.notef("No move is counted across a gap in time, of which there are %d.", gaps)
	}
	return append(sequences, states[start:]), nil
}

// longestStep returns the longest time that is one step, and not a gap.
func (d *observations) longestStep(visits []visit) float64 {
	var steps []float64
	for k := 1; k < len(visits); k++ {
		if visits[k].id == visits[k-1].id {
			steps = append(steps, visits[k].time-visits[k-1].time)
		}
	}
	if len(steps) == 0 {
		return math.Inf(1)
	}
	slices.Sort(steps)
	usual := steps[(len(steps)-1)/2]
	low, _ := slices.BinarySearch(steps, 0.85*usual) // months differ by less
	high, _ := slices.BinarySearch(steps, 1.15*usual)
	if 2*(high-low) < len(steps) {
		d.notef("The times are unevenly spaced, so a step is from one observation to the next, whatever time it took.")
		return math.Inf(1)
	}
	return 1.5 * usual
}
