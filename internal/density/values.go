package density

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

type value = graph.Value

var (
	zero = value{}
	half = graph.Const(0.5)
	one  = graph.Const(1)
	inf  = graph.Bits(0x7ff << 52)
	nan  = graph.Bits(0x7ff8 << 48)
)

const (
	logPi      = 1.14472988584940017414342735135305871
	logSqrt2Pi = (math.Ln2 + logPi) / 2
)

func number(x float64) value { return graph.Const(x) }

func isNode(v value) bool { return v.Graph() != nil }

// either is Select that builds only the sides that may be taken.
func either(c graph.Cond, yes, no func() value) value {
	if holds, _ := c.Known(); holds {
		return yes()
	} else if c == graph.Bool(false) {
		return no()
	}
	return c.Select(yes(), no())
}

// unless returns special where c holds, and the usual value elsewhere.
func unless(c graph.Cond, special value, usual func() value) value {
	return either(c, func() value { return special }, usual)
}

// Large is the size of a count or shape past which the terms of a log density cancel enough to
// call for a more careful form.
const Large = 2000

// large reports whether any of the values is known to be large.
func large(values ...value) bool {
	return slices.ContainsFunc(values, func(v value) bool { return v.Float() > Large })
}

// times returns c·x in one shape for every number c, ±1 included, so that rows of data roll into
// one loop.
func times(c, x value) value {
	if weight, known := c.Number(); known && x.Graph() != nil {
		return graph.Affine(0, []float64{weight}, []value{x})
	}
	return c.Mul(x)
}

// weigh returns k·log for the log of a power pᵏ, where 0⁰ is 1.
func weigh(k, log value) value {
	if k, known := k.Number(); known {
		if k == 0 {
			return zero
		}
		return times(number(k), log)
	}
	if finite, _ := log.IsFinite().Known(); finite {
		return times(log, k)
	}
	// A select on k alone would lose the slope by k at 0.
	return log.Equal(inf.Neg()).Select(k, one).Equal(zero).Select(zero, k.Mul(log))
}

// logRatio returns log(x/scale). With a node it is a difference, whose terms rows of data share.
func logRatio(x, scale value) value {
	switch ratio := x.Float() / scale.Float(); {
	case ratio > 0.5 && ratio < 2:
		return vmath.Log1p(x.Sub(scale).Div(scale))
	case ratio > 1e-300 && ratio < 1e300 && x.Float() > 0:
		return vmath.Log(number(ratio))
	}
	return vmath.Log(x).Sub(vmath.Log(scale))
}

// log1pSquare returns log(1 + z²/scale), without overflow for numbers.
func log1pSquare(z, scale value) value {
	if math.Abs(z.Float())/math.Sqrt(scale.Float()) > 1e100 {
		return vmath.Log(z.Abs()).Scale(2).Sub(vmath.Log(scale))
	}
	return vmath.Log1p(z.Square().Mul(scale.Inverse()))
}

// mirror returns −z for the upper tail of a symmetric law.
func mirror(z value, upper bool) value {
	if upper {
		return z.Neg()
	}
	return z
}

// symmetricLogCDF returns log P(Z ≤ z), given log P(Z > a) for a ≥ 0.
func symmetricLogCDF(z value, logBeyond func(a value) value) value {
	negative := z.Less(zero)
	small := logBeyond(negative.Select(z.Neg(), z)) // Abs has no slope at 0
	return unless(negative, small, func() value { return vmath.Log1mExp(small) })
}

// hazardLogTail returns a log tail of the law whose survival is exp(−eᵗ).
func hazardLogTail(t value, upper bool) value {
	if upper {
		return vmath.Exp(t).Neg()
	}
	return unless(t.Less(number(-40)), t, func() value { return vmath.Log1mExp(vmath.Exp(number(700).Min(t)).Neg()) })
}

// fromLogSurvival returns a log tail, given the upper one.
func fromLogSurvival(logSurvival value, upper bool) value {
	if upper {
		return logSurvival
	}
	return vmath.Log1mExp(logSurvival)
}

// beyond returns the moment where shape exceeds order, and +∞ elsewhere.
func beyond(shape value, order float64, moment value) value {
	return shape.Greater(number(order)).Select(moment, inf)
}

// A placement is the location and scale of a law that is a standard one, moved and stretched.
type placement struct{ mu, sigma value }

func (p placement) standardise(x value) value { return x.Sub(p.mu).Div(p.sigma) }
func (p placement) place(z value) value       { return z.FMA(p.sigma, p.mu) }
func (p placement) placed() placement         { return p }
func (placement) support() interval           { return realLine{}.support() }

// logScale returns log σ + c, as one node for all the rows that share σ.
func (p placement) logScale(c float64) value { return vmath.Log(p.sigma).Shift(c) }
