package density

import (
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A quantile that has to be solved for takes microseconds, a lane at a time. Where the parameters
// are numbers it is tabulated instead, against z = Φ⁻¹(p), which spreads both tails out evenly.

// zReach is the greatest |z| whose Φ is still above 0 in float64. A table ends there.
const zReach = 38.5

// A scalableLaw is a member of some family, moved and stretched. One table then serves every location
// and scale.
type scalableLaw interface {
	standard() (family string, p []value, at placement)
}

// A quantileTable builds the quantile at Φ(z) as vector code.
type quantileTable func(z value) value

// Quantiles keeps the tables that it makes, for a caller who builds the same quantiles into many
// graphs. The zero value is ready, and it is safe for concurrent use.
type Quantiles struct{ tables sync.Map }

// Invert is [Family.Invert].
func (q *Quantiles) Invert(f *Family, c Chance, p ...graph.Value) graph.Value {
	return f.invert(q, c, p)
}

// table is [Family.newTable], kept unless q is nil.
func (q *Quantiles) table(f *Family, p []value) quantileTable {
	if q == nil {
		return f.newTable(p)
	}
	key := struct {
		*Family
		params
	}{f, pack(p)}
	table, ok := q.tables.Load(key)
	if !ok {
		table, _ = q.tables.LoadOrStore(key, f.newTable(slices.Clone(p)))
	}
	return table.(quantileTable)
}

// tabulated returns the quantile as vector code, if the parameters allow.
func (f *Family) tabulated(kept *Quantiles, l law, c Chance, p []value) (value, bool) {
	at := placement{zero, one}
	if s, ok := l.(scalableLaw); ok && slices.ContainsFunc(p, isNode) {
		var name string
		name, p, at = s.standard()
		f = Lookup(name)
	}
	if slices.ContainsFunc(p, isNode) || f.guard(zero, p, false) != zero {
		return nan, false
	}
	table := kept.table(f, p)
	if table == nil {
		return nan, false
	}
	return at.place(table(c.probit())), true
}

// newTable returns nil if no table of a fair size is accurate enough.
func (f *Family) newTable(p []value) quantileTable {
	exact := func(z float64) float64 { return f.FromNormal(number(z), p...).Float() }
	if f.Discrete {
		return f.stepTable(p)
	}
	low, high := f.Support(p...)
	// Extremes are left out, where x runs out of exponent.
	const tiny, huge = 1e-300, 1e300
	zAt := func(x float64) float64 { return f.probitAt(x, p) }
	c := curve{from: max(-zReach, zAt(-huge)), to: min(zReach, zAt(huge)), straighten: vmath.Log, restore: vmath.Exp}
	if whole, _ := Lookup(f.Name).Support(p...); low == zero && whole == zero {
		c.from = max(c.from, zAt(tiny))
	} else {
		middle := placement{number(exact(0)), number(exact(0.5) - exact(-0.5))}
		c.straighten = func(x value) value { return vmath.Asinh(middle.standardise(x)) }
		c.restore = func(y value) value { return middle.place(vmath.Sinh(y)) }
		c.noise = math.Abs(middle.mu.Float()) / middle.sigma.Float()
	}
	if !(c.from < c.to) || !c.fit(exact) {
		return nil
	}
	return func(z value) value {
		x := high.Min(low.Max(c.at(z)))
		if c.from > -zReach {
			x = z.Less(number(c.from)).Select(low, x)
		}
		if c.to < zReach {
			x = z.Greater(number(c.to)).Select(high, x)
		}
		return x
	}
}

// stepTable looks z up among those at which a discrete quantile steps up. If they are many, it
// lists those about the median, and solves for the lanes that fall outside.
func (f *Family) stepTable(p []value) quantileTable {
	const manySteps, mostSteps, rare = 1 << 10, 1 << 14, 4
	at := func(z float64) float64 { return f.FromNormal(number(z), p...).Float() }
	first := max(at(-zReach), min(at(-2*rare), at(0)-manySteps), at(0)-mostSteps/2)
	steps := []float64{f.probitAt(first-1, p)}
	last := func() float64 { return steps[len(steps)-1] }
	for len(steps) < mostSteps && last() < zReach && (len(steps) < manySteps || last() < rare) && first < MaxCount-mostSteps {
		steps = append(steps, f.probitAt(first+float64(len(steps)-1), p))
	}
	return func(z value) value {
		k := countBelow(steps[1:], z).Shift(-indexBase).Shift(first)
		if steps[0] < -zReach && last() >= zReach {
			return z.IsNaN().Select(nan, number(first+float64(len(steps)-2)).Min(k))
		}
		listed := z.Greater(number(steps[0])).And(z.LessEq(number(last())))
		return listed.Select(k, f.solveFor(Probit(listed.Select(nan, z)), p))
	}
}

func (f *Family) probitAt(x float64, p []value) float64 {
	return logs(f.LogCDF(number(x), p...), f.LogSurvival(number(x), p...)).probit().Float()
}

// indexBase, added to a whole number, makes it an index of a table.
const indexBase = 0x1p52

// countBelow returns the number of the rising steps that are below z, as an index.
func countBelow(steps []float64, z value) value {
	table := graph.NewTable(slices.Concat(steps, []float64{0}))
	entries := table.Entries()
	for i := len(steps); i < len(entries); i++ {
		entries[i] = math.Inf(1)
	}
	passed := number(indexBase)
	for stride := float64(len(entries) / 2); stride >= 1; stride /= 2 {
		passed = table.Lookup(passed.Shift(stride-1)).Less(z).Select(passed.Shift(stride), passed)
	}
	return passed
}

// A curve is a piecewise polynomial for a straightened quantile.
type curve struct {
	from, to            float64 // in z
	straighten, restore func(value) value
	noise               float64 // the rounding of a straightened value, in units of that of 1

	// These have an element for each piece.
	starts, slopes []float64 // of the map from z to a place between 0 and 1
	coefficients   [curvePoints][]float64
}

const (
	curvePoints    = 15
	curveTolerance = 2e-12
	mostPieces     = 128
)

// curvePlaces returns the places in a piece at which it interpolates.
func curvePlaces() []float64 {
	places := make([]float64, curvePoints)
	for i := range places {
		places[i] = (1 + chebyshevPoint(i, curvePoints)) / 2
	}
	return places
}

// fit interpolates the function, and reports whether it could.
func (c *curve) fit(exact func(z float64) float64) bool {
	a := c.from
	for _, b := range []float64{-16, -7, -3, 0, 3, 7, 16, zReach} {
		if b = min(b, c.to); b > a {
			if !c.fitPiece(exact, a, b) {
				return false
			}
			a = b
		}
	}
	return true
}

// fitPiece halves a piece until it is right at its ends, where it errs most.
func (c *curve) fitPiece(exact func(z float64) float64, a, b float64) bool {
	straight := func(place float64) float64 { return c.straighten(number(exact(math.FMA(place, b-a, a)))).Float() }
	places, values := curvePlaces(), make([]float64, curvePoints)
	for i, place := range places {
		values[i] = straight(place)
	}
	size := 1 + max(math.Abs(values[0]), math.Abs(values[curvePoints-1]))/16 + c.noise/1000
	divideDifferences(places, values)
	for _, end := range []float64{0, 1} {
		fitted := newtonForm(number(end), places, func(i int) value { return number(values[i]) })
		if !(math.Abs(fitted.Float()-straight(end)) < curveTolerance*size) {
			return b-a > 1e-3 && c.fitPiece(exact, a, (a+b)/2) && c.fitPiece(exact, (a+b)/2, b)
		}
	}
	c.starts, c.slopes = append(c.starts, a), append(c.slopes, 1/(b-a))
	for i, v := range values {
		c.coefficients[i] = append(c.coefficients[i], v)
	}
	return len(c.starts) <= mostPieces
}

func (c *curve) at(z value) value {
	z = number(c.to).Min(number(c.from).Max(z))
	piece := countBelow(c.starts[1:], z)
	of := func(column []float64) value { return graph.NewTable(column).Lookup(piece) }
	place := z.Sub(of(c.starts)).Mul(of(c.slopes))
	return c.restore(newtonForm(place, curvePlaces(), func(i int) value { return of(c.coefficients[i]) }))
}
