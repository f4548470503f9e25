package density

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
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
		return vonMisesArc().Call(theta, v.kappa)[0].Sub(v.logTotal())
	})
}

// vonMisesArc takes θ and κ. It returns the log of the kernel's integral from θ to π, and the
// derivative of that by κ.
var vonMisesArc = sync.OnceValue(func() *graph.Routine {
	r := graph.Pointwise("von_mises tail", 2, 2, func(in, out []float64) {
		const piRemainder = 1.2246467991473532e-16
		theta, kappa := in[0], in[1]
		sin := math.Sin(theta / 2)
		length := max(0, math.Pi-theta+piRemainder)
		if end := sin*sin + negligible/(2*kappa); end < 1 {
			length = min(2*math.Asin(math.Sqrt(end))-theta+1e-15*theta, length, 2*negligible/(kappa*math.Abs(math.Sin(theta))))
		}
		const panels = 3
		fall := func(t float64) float64 { return -2 * math.Sin(theta+t/2) * math.Sin(t/2) }
		area := integrate(func(t float64) float64 { return math.Exp(kappa * fall(t)) }, length, panels)
		moment := integrate(func(t float64) float64 { return fall(t) * math.Exp(kappa*fall(t)) }, length, panels)
		out[0], out[1] = math.Log(area)-2*kappa*sin*sin, moment/area-2*sin*sin
	})
	r.Pullback = func(in, out, adjoints []value) []value {
		byTheta := vmath.Exp(vonMises{kappa: in[1]}.logKernel(in[0]).Sub(out[0])).Neg()
		return []value{adjoints[0].Mul(byTheta), adjoints[0].Mul(out[1])}
	}
	return r
})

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
