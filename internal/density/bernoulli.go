package density

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

type bernoulli struct{ theta Chance }

func (bernoulli) support() interval { return interval{high: one} }

// logDensity has one shape for both outcomes, so that rows of data roll into one loop.
func (b bernoulli) logDensity(y value) value {
	sign := y.FMA(number(2), number(-1))
	if b.theta.form == logitForm {
		return vmath.Log1pExp(times(sign.Neg(), b.theta.a)).Neg()
	}
	if outcome, known := y.Number(); known && b.theta.a.Graph() != nil {
		return vmath.Log(graph.Affine(1-outcome, []float64{sign.Float()}, []value{b.theta.a}))
	}
	return either(y.Equal(zero), b.theta.logQ, func() value { return vmath.Log(b.theta.p().Mul(y)) })
}

func (b bernoulli) side(upper bool) Chance {
	if upper {
		return b.theta
	}
	return b.theta.Complement()
}

func (b bernoulli) tail(_ value, upper bool) value    { return b.side(upper).p() }
func (b bernoulli) logTail(_ value, upper bool) value { return b.side(upper).logP() }

func (b bernoulli) quantile(c Chance) value {
	return c.low().Select(c.p().Greater(b.theta.q()).Indicator(), c.q().Less(b.theta.p()).Indicator())
}

func (b bernoulli) moments() (mean, variance value) { return b.theta.p(), b.theta.p().Mul(b.theta.q()) }
func (b bernoulli) draw(d Drawer) value             { return d.Uniform().Less(b.theta.p()).Indicator() }
