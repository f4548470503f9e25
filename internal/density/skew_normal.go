package density

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/internal/vspecial"
)

type skewNormal struct {
	placement
	alpha value
}

func (s skewNormal) logDensity(x value) value {
	return normal{s.placement}.logDensity(x).Add(vmath.LogPhi(s.alpha.Mul(s.standardise(x)))).Shift(math.Ln2)
}

func (s skewNormal) logTail(x value, upper bool) value {
	return skewLogCDFFunc().Apply(mirror(s.standardise(x), upper), mirror(s.alpha, upper))
}

// delta returns the weight of the half-normal part, and that of the normal part.
func (s skewNormal) delta() (skewed, plain value) {
	length := vmath.Hypot(one, s.alpha)
	return s.alpha.Div(length), length.Inverse()
}

func (s skewNormal) moments() (mean, variance value) {
	delta, _ := s.delta()
	shift := delta.Scale(math.Sqrt2 / math.SqrtPi)
	return s.place(shift), one.Sub(shift.Square()).Mul(s.sigma.Square())
}

func (s skewNormal) draw(d Drawer) value {
	skewed, plain := s.delta()
	return s.place(d.Normal().Abs().FMA(skewed, d.Normal().Mul(plain)))
}

// skewLogCDFFunc takes z and α. On nodes it is Φ(z) − 2·T(z, α), but for the lanes in which that cancels.
var skewLogCDFFunc = sync.OnceValue(func() *graph.Func {
	mend := graph.Pointwise("skew_normal tail", 3, 1, func(in, out []float64) {
		if out[0] = in[2]; math.IsNaN(out[0]) {
			out[0] = skewLogCDF(in[0], in[1])
		}
	})
	mend.Cost = 600
	return &graph.Func{
		Name: "density.skewLogCDF", Arity: 2,
		Fold: func(z, alpha, _ float64) float64 { return skewLogCDF(z, alpha) },
		Expand: func(x graph.Args) value {
			z, alpha := x[0], x[1]
			normalTail, twice := vmath.Phi(z.Abs().Neg()), vspecial.OwensT(z, alpha).Scale(2)
			cdf, rest := normalTail.Sub(twice), normalTail.Add(twice) // for z below and above 0
			below := cdf.Greater(normalTail.Scale(1e-3).Max(number(1e-290))).Select(vmath.Log(cdf), nan)
			above := rest.Less(number(0.999)).Select(vmath.Log1m(zero.Max(rest)), nan)
			return mend.Call(z, alpha, z.Less(zero).Select(below, above))[0]
		},
		Partials: func(x graph.Args, logCDF value) graph.Args {
			z, alpha := x[0], x[1]
			spread := alpha.FMA(alpha, one)
			return graph.Args{
				vmath.Exp(skewNormal{placement{zero, one}, alpha}.logDensity(z).Sub(logCDF)),
				vmath.Exp(z.Square().Mul(spread).Scale(-0.5).Sub(logCDF)).Div(spread.Scale(-math.Pi)),
			}
		},
	}
})

func skewLogCDF(z, alpha float64) float64 {
	if log := skewLowerTail(z, alpha).Float(); !(log > -math.Ln2) {
		return log
	}
	return vmath.Log1mExp(skewLowerTail(-z, -alpha)).Float()
}

// skewLowerTail returns the log CDF, reduced without cancellation to z ≤ 0 ≤ α.
func skewLowerTail(z, alpha float64) value {
	switch {
	case z > 0:
		return vmath.LogSumExp(vmath.Log(vmath.Erf(number(z/math.Sqrt2))), skewLowerTail(-z, alpha))
	case math.IsNaN(z*z + alpha*alpha):
		return nan
	case z*z > math.MaxFloat64:
		return inf.Neg()
	case alpha < 0:
		return vmath.LogDiffExp(vmath.LogPhi(number(z)).Shift(math.Ln2), skewLowerTail(z, -alpha))
	}
	// The CDF is ∫ exp(−z²(1 + t²)/2)/(1 + t²) dt/π over t > α, taken in s = arsinh t.
	start, root := math.Asinh(alpha), math.Hypot(1, alpha)
	length := float64(negligible)
	if reach := 2 * negligible / (z * z); reach < 1e200 {
		end := math.Hypot(alpha, math.Sqrt(reach))
		length = min(length, math.Asinh(reach/(end*root+alpha*math.Hypot(1, end))))
	}
	if !(length > 0) {
		return inf.Neg()
	}
	area := integrate(func(s float64) float64 {
		return math.Exp(-z*z/2*math.Sinh(s)*math.Sinh(2*start+s)) / math.Cosh(start+s)
	}, length, 4+int(length))
	return number(math.Log(area) - logPi - z*root*z*root/2)
}
