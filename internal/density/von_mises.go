package density

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/internal/vspecial"
)

type vonMises struct{ mu, kappa value }

func (v vonMises) support() interval {
	return interval{low: v.mu.Shift(-math.Pi), high: v.mu.Shift(math.Pi), periodic: true}
}

// placed gives the search for a quantile its start.
func (v vonMises) placed() placement { return placement{v.mu, v.kappa.Shift(0.3).Sqrt().Inverse()} }

// logKernel returns κ·(cos θ − 1).
func (v vonMises) logKernel(theta value) value {
	return vmath.Sin(theta.Scale(0.5)).Square().Mul(v.kappa.Scale(-2))
}

// logTotal returns the log of the kernel's integral.
func (v vonMises) logTotal() value {
	return vspecial.LogBesselIScaled(zero, v.kappa).Shift(2 * logSqrt2Pi)
}

func (v vonMises) logDensity(x value) value { return v.logKernel(x.Sub(v.mu)).Sub(v.logTotal()) }

func (v vonMises) logTail(x value, upper bool) value {
	return symmetricLogCDF(mirror(x.Sub(v.mu), upper), func(theta value) value {
		return vonMisesArc().Apply(theta, v.kappa).Sub(v.logTotal())
	})
}

// vonMisesArc takes θ and κ. It is the log of the kernel's integral from θ to π.
var vonMisesArc = sync.OnceValue(func() *graph.Func {
	byKappa := &graph.Func{Name: "von_mises tail slope", Arity: 2,
		Expand:   func(x graph.Args) value { _, slope := arcIntegral(x[0], x[1]); return slope },
		Partials: func(graph.Args, value) graph.Args { return graph.Args{nan, nan} },
	}
	return &graph.Func{Name: "von_mises tail", Arity: 2,
		Expand: func(x graph.Args) value { log, _ := arcIntegral(x[0], x[1]); return log },
		Partials: func(x graph.Args, log value) graph.Args {
			return graph.Args{vmath.Exp(vonMises{kappa: x[1]}.logKernel(x[0]).Sub(log)).Neg(), byKappa.Apply(x[0], x[1])}
		},
	}
})

// arcIntegral returns [vonMisesArc] and its derivative by κ, by quadrature over the part that counts.
func arcIntegral(theta, kappa value) (log, byKappa value) {
	const piRemainder = 1.2246467991473532e-16
	sinOf := func(x value) value { return vmath.SinPi(x.Scale(1 / math.Pi)) }
	height, room := sinOf(theta.Scale(0.5)).Square(), number(negligible/2).Div(kappa)
	length := zero.Max(number(math.Pi).Sub(theta).Shift(piRemainder))
	length = unless(height.Add(room).Less(one).Not(), length, func() value {
		reach := vmath.Asin(height.Add(room).Sqrt()).Scale(2).Sub(theta.Scale(1 - 1e-15))
		return reach.Min(room.Scale(4).Div(sinOf(theta).Abs())).Min(length)
	})
	var area, moment value
	for i, node := range special.Legendre().Nodes {
		t := length.Scale(node / 2)
		fall := sinOf(theta.Add(t)).Mul(sinOf(t)).Scale(-2)
		term := vmath.Exp(kappa.Mul(fall)).Scale(special.Legendre().Weights[i])
		area, moment = area.Add(term), fall.FMA(term, moment)
	}
	return vmath.Log(area.Mul(length)).Sub(height.Mul(kappa).Scale(2)), moment.Div(area).Sub(height.Scale(2))
}

func (v vonMises) draw(d Drawer) value { return v.mu.Add(d.exactly(&vonMisesMethod, params{v.kappa})) }

var vonMisesMethod = method{name: "drawByVonMises", draw: drawByVonMises, attempt: vonMisesCandidate}

func drawByVonMises(r stream, kappa, _, _ float64) float64 {
	return retry(attemptVonMises, r, kappa, 0, 0)
}

// vonMisesCandidate proposes from the wrapped Cauchy law of Best and Fisher (1979), in terms of
// t = tan(θ/2), which loses nothing at any κ.
func vonMisesCandidate(d Drawer, p params) value {
	kappa := p[0]
	least := number(0.25).Div(vmath.Hypot(half, kappa).Add(kappa)).Shift(0.5)
	t := cauchy{placement{zero, least.Div(kappa.FMA(number(2), least)).Sqrt()}}.draw(d)
	c := shares(t.Square(), one).p().FMA(kappa.Scale(2), least)
	return d.Uniform().Less(c.Mul(vmath.Exp(one.Sub(c)))).Select(vmath.Atan(t).Scale(2), nan)
}
