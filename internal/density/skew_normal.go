package density

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

type skewNormal struct {
	placement
	alpha value
}

func (s skewNormal) logDensity(x value) value {
	return normal{s.placement}.logDensity(x).Add(vmath.LogPhi(s.alpha.Mul(s.standardise(x)))).Shift(math.Ln2)
}

func (s skewNormal) logTail(x value, upper bool) value {
	return skewNormalLogCDF().Call(mirror(s.standardise(x), upper), mirror(s.alpha, upper))[0]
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

// skewNormalLogCDF takes z and α.
var skewNormalLogCDF = sync.OnceValue(func() *graph.Routine {
	r := graph.Pointwise("skew_normal tail", 2, 1, func(in, out []float64) {
		z, alpha := in[0], in[1]
		if out[0] = skewLowerTail(z, alpha).Float(); out[0] > -math.Ln2 {
			out[0] = vmath.Log1mExp(skewLowerTail(-z, -alpha)).Float()
		}
	})
	r.Pullback = func(in, out, adjoints []value) []value {
		z, alpha := in[0], in[1]
		spread := alpha.FMA(alpha, one)
		byZ := vmath.Exp(skewNormal{placement{zero, one}, alpha}.logDensity(z).Sub(out[0]))
		byAlpha := vmath.Exp(z.Square().Mul(spread).Scale(-0.5).Sub(out[0])).Div(spread.Scale(-math.Pi))
		return []value{adjoints[0].Mul(byZ), adjoints[0].Mul(byAlpha)}
	}
	return r
})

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
