package density

import "github.com/carlo-mc/carlo/internal/vmath"

type beta struct{ a, b value }

func (beta) support() interval { return interval{high: one} }

func (b beta) logDensity(x value) value {
	c := Plain(x)
	return weigh(b.a.Shift(-1), c.logP()).Add(weigh(b.b.Shift(-1), c.logQ())).Sub(vmath.Lbeta(b.a, b.b))
}

func (b beta) carefulLogDensity(x value) value {
	c := Plain(x)
	return either(x.Less(number(1e-100)).Or(x.Equal(one)), func() value { return b.logDensity(x) }, func() value {
		return saddleBeta(b.a, b.b, c).Sub(c.logP()).Sub(c.logQ())
	})
}

func (b beta) logTail(x value, upper bool) value { return Plain(x).betaLogTail(b.a, b.b, upper) }

func (b beta) moments() (mean, variance value) {
	c := shares(b.a, b.b)
	return c.p(), c.p().Mul(c.q()).Div(b.a.Add(b.b).Shift(1))
}

func (b beta) draw(d Drawer) value { return drawBeta(d, b.a, b.b).p() }
