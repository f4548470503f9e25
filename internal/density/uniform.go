package density

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

type uniform struct{ low, high value }

var uniformRule = rule{text: "alpha must be below beta, at a finite distance", holds: func(p params) graph.Cond {
	return p[0].Less(p[1]).And(p[1].Sub(p[0]).IsFinite())
}}

func (u uniform) support() interval { return interval{low: u.low, high: u.high} }
func (u uniform) width() value      { return u.high.Sub(u.low) }

func (u uniform) logDensity(x value) value {
	return x.Sub(x).Sub(vmath.Log(u.width())) // NaN stays NaN
}

func (u uniform) tail(x value, upper bool) value {
	if upper {
		return u.high.Sub(x).Div(u.width())
	}
	return x.Sub(u.low).Div(u.width())
}

func (u uniform) logTail(x value, upper bool) value {
	return logFromTails(u.tail(x, upper), u.tail(x, !upper))
}

// logFromTails returns the log of a tail, given the other one too.
func logFromTails(tail, other value) value {
	return either(tail.Less(half), func() value { return vmath.Log(tail) }, func() value { return vmath.Log1p(other.Neg()) })
}

func (u uniform) quantile(c Chance) value {
	small := c.smaller().p()
	return c.low().Select(small.FMA(u.width(), u.low), small.FMA(u.width().Neg(), u.high))
}

func (u uniform) moments() (mean, variance value) {
	return u.width().FMA(half, u.low), u.width().Square().Div(number(12))
}

func (u uniform) draw(d Drawer) value { return d.Uniform().FMA(u.width(), u.low) }
