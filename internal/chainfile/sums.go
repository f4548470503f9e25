package chainfile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/markov"
)

// mostSlack is the most that rounding may excuse in a sum, with room for the sum's own rounding.
const mostSlack = 0.03 + 1e-12

// exactEnough is the gap in a sum that is not worth a note.
const exactEnough = 1e-12

func isEntry(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }

func (e *entries) checkValues() error {
	k := slices.IndexFunc(e.values, func(x float64) bool { return !isEntry(x) })
	if k < 0 {
		return nil
	}
	i, hint := int(e.from[k]), ""
	if e.values[k] < 0 && e.from[k] == e.to[k] {
		hint = "; if these are rates in continuous time, give the probabilities for one step"
	}
	return e.errorf(e.line(i), "row %s has %v in column %s, where a number of 0 or more was expected%s", e.label(i), e.values[k], e.label(int(e.to[k])), hint)
}

// sums adds up the values by row or by column.
func (e *entries) sums(index []int32, n int) []float64 {
	sums := make([]float64, n)
	for k, i := range index {
		sums[i] += e.values[k]
	}
	return sums
}

// A view is the matrix seen by rows or by columns.
type view struct {
	name   string
	sums   []float64
	scale  float64 // what they should be: 1 or 100
	bad    []int   // those that are not
	mended int     // the number that are, but for rounding
	worst  int
}

func (v *view) gap(i int) float64 { return math.Abs(v.sums[i]/v.scale - 1) }

func (v *view) noun() string { return strings.TrimSuffix(v.name, "s") }

// view judges the sums of the rows or the columns.
func (e *entries) view(name string) *view {
	index, present := e.from, e.hasRow
	if name == Columns {
		index, present = e.to, e.hasColumn
	}
	v := &view{name: name, sums: e.sums(index, e.states), scale: 1, worst: -1}
	hundreds, given := 0, 0
	for i, sum := range v.sums {
		if present == nil || present[i] {
			if given++; math.Abs(sum/100-1) <= mostSlack {
				hundreds++
			}
		}
	}
	if 2*hundreds > given {
		v.scale = 100
	}
	var doubtful []int
	for i := range v.sums {
		gap := v.gap(i)
		switch {
		case present != nil && !present[i] || gap <= exactEnough:
			continue
		case !(gap <= mostSlack):
			v.bad = append(v.bad, i)
		case gap > markov.Tolerance+exactEnough:
			doubtful = append(doubtful, i)
		}
		if v.mended++; v.worst < 0 || gap > v.gap(v.worst) {
			v.worst = i
		}
	}
	if len(v.bad) == 0 && len(doubtful) > 0 {
		slack := e.slack(index, v.scale)
		v.bad = slices.DeleteFunc(doubtful, func(i int) bool { return v.gap(i) <= slack[i]/v.scale*(1+1e-6) })
	}
	return v
}

// slack returns how far rounding to the digits shown could have moved each sum.
func (e *entries) slack(index []int32, scale float64) []float64 {
	slack := make([]float64, e.states)
	for k, i := range index {
		var d digits
		if k < len(e.digits) {
			d = e.digits[k]
		} else {
			_, decimals, _ := strings.Cut(strconv.FormatFloat(e.values[k], 'f', -1, 64), ".")
			d = digits{float32(math.Pow10(-len(decimals))), decimals == ""}
		}
		if !d.whole || scale > 1 { // a probability of 1 is exact, but 33 per cent is not
			slack[i] += float64(d.step) / 2
		}
	}
	return slack
}

// orient decides whether the moves from a state are in its row or its column.
func (e *entries) orient() error {
	if e.Reading.From = e.Options.From; e.Counts {
		if e.Reading.From == "" {
			e.Reading.From = Rows
		}
		e.How += " of counts, with the moves from each state in its " + strings.TrimSuffix(e.Reading.From, "s")
		return nil
	}
	chosen, err := e.chooseView()
	if err != nil {
		return err
	}
	e.Reading.From = chosen.name
	e.How += fmt.Sprintf(" whose %s sum to %v", chosen.name, chosen.scale)
	if chosen.scale == 100 {
		e.How += ", as percentages"
	}
	if i := chosen.worst; chosen.mended > 0 {
		e.notef("Rescaled %d of the %s, which miss %v by no more than rounding; the furthest, %s, sums to %.12g.", chosen.mended, chosen.name, chosen.scale, e.label(i), chosen.sums[i])
	}
	return nil
}

func (e *entries) chooseView() (*view, error) {
	asked := e.Options.From
	// A state with a column and no row settles the matter, and so does the reverse.
	if asked == "" && slices.Contains(e.hasRow, false) {
		asked = Rows
	}
	if asked != "" {
		v := e.view(asked)
		return v, e.complain(v)
	}
	rows := e.view(Rows)
	if len(rows.bad) == 0 && !e.mayBeColumns(rows) {
		return rows, nil
	}
	columns := e.view(Columns)
	switch {
	case len(rows.bad) > 0 && len(columns.bad) > 0:
		if 2*len(columns.bad) < len(rows.bad) {
			return nil, e.complain(columns)
		}
		return nil, e.complain(rows)
	case len(rows.bad) > 0:
		return columns, nil
	case len(columns.bad) > 0 || e.states == 1:
		return rows, nil
	case columns.mended == 0 && rows.mended > 0 && rows.gap(rows.worst) > 1e-9:
		e.notef("The columns sum to 1 exactly and the rows only roughly, so it is read by columns; --from rows reads it the other way.")
		return columns, nil
	}
	e.notef("Both the rows and the columns sum to 1. It is read by rows; --from columns reads it the other way.")
	return rows, nil
}

// mayBeColumns looks at one column, which spares most large matrices the sums of all. If their rows
// are exact, it must be too.
func (e *entries) mayBeColumns(rows *view) bool {
	const large = 100
	slack := mostSlack
	if e.states > large && rows.mended == 0 {
		slack = exactEnough
	}
	sum := 0.0
	for k, j := range e.to {
		if j == 0 {
			sum += e.values[k]
		}
	}
	return math.Abs(sum/rows.scale-1) <= slack
}

func (e *entries) complain(v *view) error {
	if len(v.bad) == 0 {
		return nil
	}
	i, line, hint := v.bad[0], 0, ""
	if v.name == Rows {
		line = e.line(i)
	}
	switch {
	case v.gap(i) <= mostSlack:
		hint = ", which is further off than its digits explain"
	case !slices.ContainsFunc(e.values, isFraction) && slices.Max(v.sums) > 1:
		hint = "; if these are counts, add --counts"
	case v.sums[i] == 0:
		hint = "; a state that is never left has 1 on the diagonal"
	case 2*len(v.bad) > len(v.sums) && v.sums[i] > 1.5:
		hint = "; if these are counts or weights, add --counts"
	}
	return e.errorf(line, "%s %s sums to %.10g, not %v%s", v.noun(), e.label(i), v.sums[i], v.scale, hint)
}
