package density

import "github.com/carlo-mc/carlo/internal/vmath"

type yuleSimon struct{ alpha value }

func (yuleSimon) support() interval { return interval{low: one, high: inf} }

func (y yuleSimon) logDensity(k value) value {
	return vmath.Log(y.alpha).Add(vmath.Lbeta(k, y.alpha.Shift(1)))
}

func (y yuleSimon) logTail(k value, upper bool) value {
	return fromLogSurvival(either(y.alpha.Less(number(1e-5)), func() value {
		// α + 1 would round α away, so expand −Σ log(1 + α/j).
		harmonic := vmath.Digamma(k.Shift(1)).Sub(vmath.Digamma(one))
		squares := vmath.Trigamma(one).Sub(vmath.Trigamma(k.Shift(1)))
		return y.alpha.Mul(squares).FMA(half, harmonic.Neg()).Mul(y.alpha)
	}, func() value { return logMultiset(k, y.alpha.Shift(1)).Neg() }), upper)
}

func (y yuleSimon) moments() (mean, variance value) {
	mean = y.alpha.Div(y.alpha.Shift(-1))
	return beyond(y.alpha, 1, mean), beyond(y.alpha, 2, mean.Square().Div(y.alpha.Shift(-2)))
}

func (y yuleSimon) draw(d Drawer) value {
	logFailure := vmath.Log1mExp(d.Exponential().Div(y.alpha.Neg()))
	return d.Exponential().Div(logFailure).Abs().Floor().Shift(1)
}
