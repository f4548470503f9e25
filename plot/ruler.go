package plot

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A ruler is the scale on which figures show a variable.
type ruler struct {
	span      // what is shown, on that scale: all but tails so long that they would flatten the rest
	all  span // with the tails
	log  bool // the scale is that of logarithms to base 10
	// Discrete values lie at whole multiples of the unit from the origin. For others it is 0.
	unit, origin float64
	whole        bool      // the values are whole numbers
	sample       []float64 // enough of them, on the scale and in order, to place quantiles by eye
}

// linearRuler is [rulerOf] for a figure that cannot have a logarithmic axis.
func linearRuler(values []float64) ruler {
	all := spanOf(values...)
	r := ruler{span: all, all: all, sample: sortedSample(values)}
	if len(r.sample) > 0 {
		r.whole = max(-all.low, all.high) < 1e15 && AllWhole(values)
		r.span, r.origin = r.bulk(), r.sample[0]
		const few = 24 // discrete values, of which none need be cut
		if r.unit = r.spacing(); all.half() <= few/2*r.unit {
			r.span = all
		}
	}
	return r
}

func rulerOf(values []float64) ruler {
	r := linearRuler(values)
	if len(r.sample) == 0 || r.unit > 0 || r.all.low <= 0 {
		return r
	}
	// Positive values may span so many decades that half of them would share a bin or two.
	const crowded = 1.0 / 40
	if r.share(r.quantile(0.5)) < crowded && r.high > 100*r.low {
		for i, x := range r.sample {
			r.sample[i] = math.Log10(x)
		}
		r.log, r.all = true, span{math.Log10(r.all.low), math.Log10(r.all.high)}
		r.span = r.bulk()
	}
	return r
}

// AllWhole reports whether figures take the values to be counts: whether each finite one is whole.
func AllWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return finite(x) && x != math.Trunc(x) })
}

func (r *ruler) quantile(p float64) float64 { return r.sample[int(p*float64(len(r.sample)))] }

// bulk cuts long tails from the span. What lies beyond them is kept if it is a mode of its own.
func (r *ruler) bulk() span {
	fence := 6 * (r.quantile(0.75) - r.quantile(0.25))
	if fence == 0 {
		return r.all
	}
	s := span{min(r.quantile(0.02), r.quantile(0.25)-fence), max(r.quantile(0.98), r.quantile(0.75)+fence)}
	below, _ := slices.BinarySearch(r.sample, s.low)
	above, _ := slices.BinarySearch(r.sample, s.high)
	kept := s
	for _, tail := range [][]float64{r.sample[:below], r.sample[above:]} {
		if n := len(tail); n >= 10 {
			// A tail is thickest at the fence, and a mode stands apart from it.
			middle := span{tail[n/10], tail[n-1-n/10]}
			if apart := max(s.low-middle.high, middle.low-s.high); apart > 2*middle.half() && apart < 20*s.half() {
				kept = kept.join(middle.padded(1))
			}
		}
	}
	return span{max(r.all.low, kept.low), min(r.all.high, kept.high)}
}

// spacing returns the unit of discrete values, such as counts or rounded measurements, or else 0.
func (r *ruler) spacing() (unit float64) {
	if r.whole {
		unit = 1
	} else if r.half() == 0 {
		return math.Abs(r.low) / 4 // any will do for a constant
	}
	distinct := slices.Compact(slices.Clone(r.sample))
	if len(distinct) < 2 || 3*len(distinct) > len(r.sample) { // a pattern in so few repeats may be chance
		return unit
	}
	least, reach := math.Inf(1), distinct[len(distinct)-1]-distinct[0]
	for i, x := range distinct[1:] {
		least = min(least, x-distinct[i])
	}
	if !(reach < 1e5*least) {
		return unit
	}
	least = reach / math.Round(reach/least)
	// The sample may lack the rare values at the ends.
	if slices.ContainsFunc(append(distinct, r.all.low, r.all.high), func(x float64) bool { return math.Abs(math.Remainder(x-r.origin, least)) > least/100 }) {
		return unit
	}
	return least
}

// place returns a value on the scale.
func (r *ruler) place(x float64) float64 {
	if r.log {
		return math.Log10(x)
	}
	return x
}

// value undoes place, and returns too how fast the value grows along the scale there.
func (r *ruler) value(place float64) (x, slope float64) {
	if !r.log {
		return place, 1
	}
	x = math.Pow(10, place)
	return x, x * math.Ln10
}

// axisOver returns an axis over a span of the scale.
func (r *ruler) axisOver(s span, label string) chart.Axis {
	return chart.Axis{Label: label, Min: s.low, Max: s.high, Decades: r.log, Whole: r.whole}
}

// core returns the span without even its thin tails.
func (r *ruler) core() span {
	if len(r.sample) == 0 {
		return r.span
	}
	inner := span{r.quantile(0.005), r.quantile(0.995)}.padded(0.1)
	return span{max(r.low, inner.low), min(r.high, inner.high)}
}

// cells are equal parts of a span.
type cells struct {
	span
	count int
	each  bool // each discrete value has a cell of its own
}

// cut divides a span of the scale into up to so many cells. Discrete values get one each if they
// are at most few; otherwise each cell gets equally many, or the counts would form a comb.
func (r *ruler) cut(s span, few, most int) cells {
	if r.unit == 0 {
		return cells{s.padded(0), most, false}
	}
	const slack = 0.01
	first := math.Ceil((s.low-r.origin)/r.unit - slack)
	values, width := math.Floor((s.high-r.origin)/r.unit+slack)-first+1, 1.0
	if r.all.half() == 0 { // a constant would fill the figure
		first, values = -3, 7
	} else if values > float64(few) {
		width = math.Ceil(values / float64(most))
	}
	count, low := math.Ceil(values/width), r.origin+(first-0.5)*r.unit
	return cells{span{low, low + count*width*r.unit}, int(count), width == 1}
}

// find returns the cell that holds a place, and whether any does.
func (c cells) find(place float64) (int, bool) {
	return min(max(int(c.share(place)*float64(c.count)), 0), c.count-1), c.holds(place)
}

// edge returns where cell i starts; i may be a fraction.
func (c cells) edge(i float64) float64 { return c.at(i / float64(c.count)) }
