package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

type studentT struct {
	nu value
	placement
}

// logPeak returns the log density at 0 of the standard law.
func (t studentT) logPeak() value {
	return vmath.Log(t.nu).Scale(-0.5).Sub(vmath.Lbeta(t.nu.Scale(0.5), half))
}

func (t studentT) logDensity(x value) value {
	power := t.nu.Shift(1).Scale(-0.5)
	return log1pSquare(t.standardise(x), t.nu).Mul(power).Add(t.logPeak().Sub(t.logScale(0)))
}

func (t studentT) logTail(x value, upper bool) value {
	return symmetricLogCDF(mirror(t.standardise(x), upper), func(a value) value {
		// The incomplete beta function has an infinite slope at a = 0.
		return either(a.Square().Less(t.nu.Min(one).Scale(1e-16)),
			func() value { return vmath.Log(half.Sub(a.Mul(vmath.Exp(t.logPeak())))) },
			func() value {
				return logit(logRatio(t.nu.Sqrt(), a).Scale(2)).betaLogTail(t.nu.Scale(0.5), half, false).Shift(-math.Ln2)
			})
	})
}

func (t studentT) moments() (mean, variance value) {
	hasMean := t.nu.Greater(one)
	variance = beyond(t.nu, 2, t.sigma.Square().Mul(t.nu.Div(t.nu.Shift(-2))))
	return hasMean.Select(t.mu, nan), hasMean.Select(variance, nan)
}

// draw projects a point of the bivariate law, whose radius has a quantile in closed form (Bailey, 1994).
func (t studentT) draw(d Drawer) value {
	power := d.Exponential().Mul(number(2).Div(t.nu))
	radius := vmath.Expm1(power).Mul(t.nu).Sqrt()
	if !(t.nu.Float() > 0.125) { // the square of the radius may overflow
		radius = power.Greater(number(40)).Select(vmath.Exp(power.Add(vmath.Log(t.nu)).Scale(0.5)), radius)
	}
	_, cos := vmath.SinCosTurn(d.Uniform())
	return t.place(radius.Mul(cos))
}

func (t studentT) standard() (string, []value, placement) {
	return "student_t", []value{t.nu, zero, one}, t.placement
}
