package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

type betaNegBinomial struct {
	halfLine
	r, a, b value
}

func (n betaNegBinomial) logDensity(k value) value {
	return logMultiset(k, n.r).Add(vmath.Lbeta(n.a.Add(n.r), n.b.Add(k))).Sub(vmath.Lbeta(n.a, n.b))
}

func (n betaNegBinomial) carefulLogDensity(k value) value {
	return betaBinomial{a: n.a, b: n.b}.split(n.r, k).Add(shares(n.r, k).logP())
}

var betaNegBinomialTails = summedTails{name: "beta_neg_binomial", series: func(r, a, b float64) series {
	l := betaNegBinomial{r: number(r), a: number(a), b: number(b)}
	return series{
		high: math.Inf(1), centre: r * b / a, logMass: l.carefulLogDensity, power: a,
		ratio: func(k float64) float64 { return (k + r) / (k + 1) * ((k + b) / (k + r + a + b)) },
	}
}}

func (n betaNegBinomial) logTail(k value, upper bool) value {
	return betaNegBinomialTails.logTail(k, upper, n.r, n.a, n.b)
}

func (n betaNegBinomial) moments() (mean, variance value) {
	less := n.a.Shift(-1)
	mean = n.r.Mul(n.b).Div(less)
	variance = mean.Mul(n.r.Add(less)).Mul(n.b.Add(less)).Div(less.Mul(n.a.Shift(-2)))
	return beyond(n.a, 1, mean), beyond(n.a, 2, variance)
}

func (n betaNegBinomial) draw(d Drawer) value {
	return negBinomial{r: n.r, success: drawBeta(d, n.a, n.b)}.draw(d)
}
