package density

import "github.com/carlo-mc/carlo/internal/graph"

type discreteRange struct{ low, high value }

var discreteRangeRule = rule{text: "lower must be at most upper, and less than 2^53 below it", holds: func(p params) graph.Cond {
	return p[0].LessEq(p[1]).And(p[1].Sub(p[0]).Less(number(MaxCount)))
}}

func (r discreteRange) support() interval { return interval{low: r.low, high: r.high} }
func (r discreteRange) size() value       { return r.high.Sub(r.low).Shift(1) }

func (r discreteRange) logDensity(k value) value { return uniform{zero, r.size()}.logDensity(k) }

func (r discreteRange) tail(k value, upper bool) value {
	return uniform{zero, r.size()}.tail(k.Sub(r.low).Shift(1), upper)
}

func (r discreteRange) logTail(k value, upper bool) value {
	return logFromTails(r.tail(k, upper), r.tail(k, !upper))
}

func (r discreteRange) quantile(c Chance) value {
	count := c.smaller().p().Mul(r.size())
	fromBelow := r.low.Sub(count.Neg().Floor()).Shift(-1)
	return r.low.Max(c.low().Select(fromBelow, r.high.Sub(count.Floor())))
}

func (r discreteRange) moments() (mean, variance value) {
	return r.low.Add(r.high).Scale(0.5), r.size().Square().Shift(-1).Div(number(12))
}

// draw lets a second uniform fill the gaps of the first, so that no value of a wide range is favoured.
func (r discreteRange) draw(d Drawer) value {
	n, u := r.size(), d.Uniform()
	whole := n.Mul(u).Floor()
	rest := d.Uniform().Shift(-0.5).FMA(n.Scale(0x1p-52), n.FMA(u, whole.Neg()))
	return r.high.Min(whole.Add(rest.Floor()).Add(r.low))
}
