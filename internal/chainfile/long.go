package chainfile

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/table"
)

// A panel holds the rows of a long table, column by column.
type panel struct {
	longColumns
	idNames, stateNames names
	ids, states, lines  []int32
	times               timeColumn
	lastID              int32 // which most rows repeat
	lastText            []byte
}

// readLong gathers the rows by id, in order of time.
func (d *observations) readLong(l layout) ([][]int32, error) {
	p := &panel{longColumns: *l.long, times: timeColumn{table: d.reader}}
	for i, row := range d.head[l.headerRows:] {
		cell := func(j int) []byte { return []byte(d.text(at(row, j))) }
		if err := d.addRow(p, d.lines[l.headerRows+i], cell); err != nil {
			return nil, err
		}
	}
	for cell := func(j int) []byte { return d.reader.Text(l.margin + j) }; d.next(); {
		if err := d.checkSize(max(len(p.idNames.labels), len(p.stateNames.labels))); err != nil {
			return nil, err
		}
		if err := d.addRow(p, d.reader.Line(), cell); err != nil {
			return nil, err
		}
	}
	d.How, d.sample = "a long table of id, time and state", sample{names: p.stateNames}
	if p.times.isAmbiguous() {
		return nil, d.errorf(int(p.lines[0]), "dates such as %s could have their parts in more than one order; begin them with the whole year, as in 2024-01-31", table.Quote(p.times.first))
	}
	order, ends := p.group()
	if p.time >= 0 && len(order) > 0 {
		var err error
		if ends, err = d.orderByTime(p, cutAt(order, ends)); err != nil {
			return nil, err
		}
	}
	for k, row := range order {
		order[k] = p.states[row]
	}
	return cutAt(order, ends), nil
}

func (d *observations) addRow(p *panel, line int, cell func(column int) []byte) error {
	if p.id >= 0 {
		if text := cell(p.id); len(p.ids) == 0 || !bytes.Equal(text, p.lastText) {
			p.lastID, p.lastText = p.idNames.state(text), append(p.lastText[:0], text...)
		}
	}
	id := p.lastID
	if p.time >= 0 {
		if when := cell(p.time); isMissing(when) {
			id = missing
		} else if !p.times.add(when) {
			return d.errorf(line, "the time %s is neither a number nor a date such as 2024-01-31, written like those above it", table.Quote(when))
		}
	}
	if id == missing {
		return d.errorf(line, "the id or the time is missing")
	}
	p.ids, p.lines = append(grown(p.ids), id), append(grown(p.lines), int32(line))
	p.states = append(grown(p.states), p.stateNames.state(cell(p.state)))
	return nil
}

// group lists the rows of each id in turn, and where each id's rows end.
func (p *panel) group() (order, ends []int32) {
	order, ends = make([]int32, len(p.ids)), make([]int32, max(len(p.idNames.labels), 1)+1)
	for _, id := range p.ids {
		ends[id+1]++
	}
	for id := 1; id < len(ends); id++ {
		ends[id] += ends[id-1]
	}
	for row, id := range p.ids {
		order[ends[id]] = int32(row)
		ends[id]++
	}
	return order, ends[:len(ends)-1]
}

// orderByTime sorts the rows of each id, and returns where the stretches without a gap end.
func (d *observations) orderByTime(p *panel, groups [][]int32) (ends []int32, err error) {
	const enough = 100_000
	times, every := p.times.values(), len(p.ids)/enough|1
	var steps []float64
	for _, rows := range groups {
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(times[a], times[b]) })
		for k := 1; k < len(rows); k++ {
			a, b := rows[k-1], rows[k]
			if times[a] == times[b] {
				return nil, d.errorf(int(p.lines[max(a, b)]), "this id and time are also on line %d", p.lines[min(a, b)])
			}
			if int(b)%every == 0 {
				steps = append(steps, times[b]-times[a])
			}
		}
	}
	longest, done, gaps, weekends := d.longestStep(steps), 0, 0, 0
	workingDays := longest < 3 && p.times.skipsWeekends()
	for _, rows := range groups {
		for k := 1; k < len(rows); k++ {
			switch from, to := times[rows[k-1]], times[rows[k]]; {
			case to-from <= longest:
			case workingDays && isWeekend(from+1) && to-from == 3:
				weekends++
			default:
				ends, gaps = append(ends, int32(done+k)), gaps+1
			}
		}
		done += len(rows)
		ends = append(ends, int32(done))
	}
	if weekends > 0 {
		d.notef("No date is at a weekend, so Friday to Monday is taken as one step.")
	}
	if gaps > 0 {
		d.notef("No move is counted across a gap in time, of which there are %d.", gaps)
	}
	return ends, nil
}

// longestStep returns the longest time that is one step, and not a gap.
func (d *observations) longestStep(steps []float64) float64 {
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
