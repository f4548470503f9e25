package density

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

type triangular struct{ low, mode, high value }

var triangularRule = rule{text: "lower must be below upper, at a finite distance, with mode between them", holds: func(p params) graph.Cond {
	return uniformRule.holds(params{p[0], p[2]}).And(p[0].LessEq(p[1])).And(p[1].LessEq(p[2]))
}}

func (t triangular) support() interval { return interval{low: t.low, high: t.high} }
func (t triangular) width() value      { return t.high.Sub(t.low) }

func (t triangular) reflected() triangular {
	return triangular{t.high.Neg(), t.mode.Neg(), t.low.Neg()}
}

// height returns the density as a share of its peak, for x up to the mode.
func (t triangular) height(x value) value { return x.Sub(t.low).Div(t.mode.Sub(t.low)) }

func (t triangular) logDensity(x value) value {
	height := x.Less(t.mode).Select(t.height(x), x.Equal(t.mode).Select(one, t.reflected().height(x.Neg())))
	return vmath.Log(height).Sub(vmath.Log(t.width().Scale(0.5)))
}

func (t triangular) tail(x value, upper bool) value {
	if upper {
		return t.reflected().tail(x.Neg(), false)
	}
	rising := t.height(x).Mul(x.Sub(t.low))
	falling := t.reflected().height(x.Neg()).Shift(1).FMA(x.Sub(t.mode), t.mode.Sub(t.low))
	return x.LessEq(t.mode).Select(rising, falling).Div(t.width())
}

func (t triangular) logTail(x value, upper bool) value {
	return logFromTails(t.tail(x, upper), t.tail(x, !upper))
}

func (t triangular) quantile(c Chance) value {
	// side is accurate next to its end of the support, unless the mode is there.
	side := func(t triangular, p, q value) value {
		left, right := t.mode.Sub(t.low).Div(t.width()), t.high.Sub(t.mode).Div(t.width())
		past := p.Sub(left).Div(q.Div(right).Sqrt().Shift(1)).Add(left)
		return p.LessEq(left).Select(p.Mul(left).Sqrt(), past).FMA(t.width(), t.low)
	}
	return c.low().Select(side(t, c.p(), c.q()), side(t.reflected(), c.q(), c.p()).Neg())
}

func (t triangular) moments() (mean, variance value) {
	left, right := t.mode.Sub(t.low), t.high.Sub(t.mode)
	return right.Sub(left).Div(number(3)).Add(t.mode), t.width().Square().Sub(left.Mul(right)).Div(number(18))
}

// draw mixes the lesser and the greater of two uniforms (Stein and Keblis, 2009).
func (t triangular) draw(d Drawer) value {
	u, v := d.Uniform(), d.Uniform()
	return u.Min(v).FMA(t.high.Sub(t.mode), u.Max(v).FMA(t.mode.Sub(t.low), t.low))
}
