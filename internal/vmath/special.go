package vmath

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/special"
)

// The functions of this file run in plain Go, and a kernel pauses for them.

// iterative returns the function that f computes. Without partials it cannot be differentiated.
func iterative(name string, arity int, f func(x, y, z float64) float64, partials func(x graph.Args, y value) graph.Args) *graph.Func {
	routine := graph.Pointwise(name, arity, 1, func(in, out []float64) { out[0] = f(in[0], in[min(1, arity-1)], in[arity-1]) })
	if partials == nil {
		partials = func(graph.Args, value) graph.Args { return graph.Args{nan, nan, nan} }
	}
	return &graph.Func{Name: name, Arity: arity, Fold: f, Partials: partials, Expand: func(x graph.Args) value { return routine.Call(x[:arity]...)[0] }}
}

// A family is a distribution whose arguments are its shapes and then a point.
type family struct {
	arity   int
	tails   func(x, y, z float64) special.Tails
	inverse func(side special.Side, x, y, z float64) float64
	slopes  []func(side special.Side, x, y, z float64) float64 // of the logarithm of a tail
}

// A tail is one side of a family.
type tail struct{ probability, log, inverse *graph.Func }

func (f family) tail(name string, side special.Side) tail {
	onSide := func(g func(special.Side, float64, float64, float64) float64) func(x, y, z float64) float64 {
		return func(x, y, z float64) float64 { return g(side, x, y, z) }
	}
	var slopes []*graph.Func
	for _, slope := range f.slopes {
		slopes = append(slopes, iterative("special.slope", f.arity, onSide(slope), nil))
	}
	logSlopes := func(x graph.Args, _ value) (partials graph.Args) {
		for i, slope := range slopes {
			partials[i] = slope.Apply(x[:f.arity]...)
		}
		return partials
	}
	last := f.arity - 1
	return tail{
		log: iterative("special.Log"+name, f.arity, func(x, y, z float64) float64 { return f.tails(x, y, z).Log(side) }, logSlopes),
		probability: iterative("special."+name, f.arity, func(x, y, z float64) float64 { return f.tails(x, y, z).Probability(side) },
			func(x graph.Args, p value) graph.Args {
				partials := logSlopes(x, p)
				for i := range slopes {
					partials[i] = p.Equal(zero).Select(zero, p.Mul(partials[i]))
				}
				return partials
			}),
		inverse: iterative("special.InvLog"+name, f.arity, onSide(f.inverse), func(x graph.Args, point value) graph.Args {
			x[last] = point
			partials := logSlopes(x, zero)
			partials[last] = partials[last].Inverse()
			for i := range last {
				partials[i] = partials[i].Mul(partials[last]).Neg()
			}
			return partials
		}),
	}
}

type specialFuncs struct {
	gammaP, gammaQ, betaI, betaIC                             tail
	logBesselI, logBesselIScaled, owensT, lambert0, lambertM1 *graph.Func
}

var specials = sync.OnceValue(func() *specialFuncs {
	ofTwo := func(f func(special.Side, float64, float64) float64) func(special.Side, float64, float64, float64) float64 {
		return func(side special.Side, a, x, _ float64) float64 { return f(side, a, x) }
	}
	gamma := family{2, func(a, x, _ float64) special.Tails { return special.Gamma(a, x) }, ofTwo(special.InvGamma), nil}
	gamma.slopes = append(gamma.slopes, ofTwo(special.GammaByShape), ofTwo(special.GammaByPoint))
	beta := family{3, special.Beta, special.InvBeta, nil}
	beta.slopes = append(beta.slopes, special.BetaByShape, special.BetaBySecondShape, special.BetaByPoint)
	s := &specialFuncs{
		gammaP: gamma.tail("GammaP", special.Lower), gammaQ: gamma.tail("GammaQ", special.Upper),
		betaI: beta.tail("BetaI", special.Lower), betaIC: beta.tail("BetaIC", special.Upper),
	}

	byOrder := iterative("special.LogBesselIByOrder", 2, func(order, x, _ float64) float64 { return special.LogBesselIByOrder(order, x) }, nil)
	besselSlopes := func(shift float64) func(graph.Args, value) graph.Args {
		return func(x graph.Args, _ value) graph.Args {
			logRatio := s.logBesselIScaled.Apply(x[0].Shift(1), x[1]).Sub(s.logBesselIScaled.Apply(x[0], x[1]))
			return graph.Args{byOrder.Apply(x[0], x[1]), Exp(logRatio).Shift(shift).Add(x[0].Equal(zero).Select(zero, x[0].Div(x[1])))}
		}
	}
	s.logBesselI = iterative("special.LogBesselI", 2, func(order, x, _ float64) float64 { return special.LogBesselI(order, x) }, besselSlopes(0))
	s.logBesselIScaled = iterative("special.LogBesselIScaled", 2, func(order, x, _ float64) float64 { return special.LogBesselIScaled(order, x) }, besselSlopes(-1))

	s.owensT = iterative("special.OwensT", 2, func(h, a, _ float64) float64 { return special.OwensT(h, a) }, func(x graph.Args, _ value) graph.Args {
		h, a := x[0], x[1]
		byH := gaussian(h, 0.5).Mul(Erf(a.Mul(h).Scale(1 / math.Sqrt2))).Scale(-0.5 / sqrt2Pi)
		return graph.Args{byH, gaussian(h, 0.5).Mul(gaussian(a.Mul(h), 0.5)).Div(a.FMA(a, one).Scale(2 * math.Pi))}
	})

	lambertSlope := func(x graph.Args, w value) graph.Args { return graph.Args{x[0].Add(Exp(w)).Inverse()} }
	s.lambert0 = iterative("special.LambertW0", 1, func(x, _, _ float64) float64 { return special.LambertW0(x) }, lambertSlope)
	s.lambertM1 = iterative("special.LambertWm1", 1, func(x, _, _ float64) float64 { return special.LambertWm1(x) }, lambertSlope)
	return s
})

// GammaP returns the regularised lower incomplete gamma function P(a, x).
func GammaP(a, x graph.Value) graph.Value { return specials().gammaP.probability.Apply(a, x) }

// LogGammaP returns the logarithm of [GammaP].
func LogGammaP(a, x graph.Value) graph.Value { return specials().gammaP.log.Apply(a, x) }

// InvGammaP returns the x at which [GammaP] is p.
func InvGammaP(a, p graph.Value) graph.Value { return InvLogGammaP(a, Log(p)) }

// InvLogGammaP returns the x at which [LogGammaP] is logP.
func InvLogGammaP(a, logP graph.Value) graph.Value { return specials().gammaP.inverse.Apply(a, logP) }

// GammaQ returns Q(a, x) = 1 − P(a, x).
func GammaQ(a, x graph.Value) graph.Value { return specials().gammaQ.probability.Apply(a, x) }

// LogGammaQ returns the logarithm of [GammaQ].
func LogGammaQ(a, x graph.Value) graph.Value { return specials().gammaQ.log.Apply(a, x) }

// InvGammaQ returns the x at which [GammaQ] is p.
func InvGammaQ(a, p graph.Value) graph.Value { return InvLogGammaQ(a, Log(p)) }

// InvLogGammaQ returns the x at which [LogGammaQ] is logP.
func InvLogGammaQ(a, logP graph.Value) graph.Value { return specials().gammaQ.inverse.Apply(a, logP) }

// BetaI returns the regularised incomplete beta function Iₓ(a, b).
func BetaI(a, b, x graph.Value) graph.Value { return specials().betaI.probability.Apply(a, b, x) }

// LogBetaI returns the logarithm of [BetaI].
func LogBetaI(a, b, x graph.Value) graph.Value { return specials().betaI.log.Apply(a, b, x) }

// InvBetaI returns the x at which [BetaI] is p.
func InvBetaI(a, b, p graph.Value) graph.Value { return InvLogBetaI(a, b, Log(p)) }

// InvLogBetaI returns the x at which [LogBetaI] is logP.
func InvLogBetaI(a, b, logP graph.Value) graph.Value {
	return specials().betaI.inverse.Apply(a, b, logP)
}

// BetaIC returns 1 − Iₓ(a, b).
func BetaIC(a, b, x graph.Value) graph.Value { return specials().betaIC.probability.Apply(a, b, x) }

// LogBetaIC returns the logarithm of [BetaIC].
func LogBetaIC(a, b, x graph.Value) graph.Value { return specials().betaIC.log.Apply(a, b, x) }

// InvBetaIC returns the x at which [BetaIC] is p.
func InvBetaIC(a, b, p graph.Value) graph.Value { return InvLogBetaIC(a, b, Log(p)) }

// InvLogBetaIC returns the x at which [LogBetaIC] is logP.
func InvLogBetaIC(a, b, logP graph.Value) graph.Value {
	return specials().betaIC.inverse.Apply(a, b, logP)
}

// LogBesselI returns the logarithm of the modified Bessel function of the first kind.
func LogBesselI(order, x graph.Value) graph.Value { return specials().logBesselI.Apply(order, x) }

// LogBesselIScaled returns [LogBesselI] less x.
func LogBesselIScaled(order, x graph.Value) graph.Value {
	return specials().logBesselIScaled.Apply(order, x)
}

// OwensT returns Owen's T function.
func OwensT(h, a graph.Value) graph.Value { return specials().owensT.Apply(h, a) }

// LambertW0 returns the w ≥ −1 with w·eʷ = x.
func LambertW0(x graph.Value) graph.Value { return specials().lambert0.Apply(x) }

// LambertWm1 returns the w ≤ −1 with w·eʷ = x.
func LambertWm1(x graph.Value) graph.Value { return specials().lambertM1.Apply(x) }
