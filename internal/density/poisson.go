package density

import "github.com/carlo-mc/carlo/internal/vmath"

type poisson struct {
	halfLine
	lambda value
	eta    value // log λ, if that is what was given
	logged bool
}

// cheapCount is the count up to which a model's rows keep the cheap form. Its absolute error, below
// 1e-9, is nothing to a sampler.
const cheapCount = 1e5

func (p poisson) logDensity(k value) value {
	if p.logged {
		return weigh(k, p.eta).Sub(p.lambda).Sub(logFactorial(k))
	}
	return weigh(k, vmath.Log(p.lambda)).Sub(p.lambda).Sub(logFactorial(k))
}

func (p poisson) carefulLogDensity(k value) value {
	if p.lambda.Graph() != nil && k.Float() < cheapCount || p.lambda.Float() < 1 {
		return p.logDensity(k)
	}
	return saddlePoisson(k, p.lambda, p.lambda.Sub(k))
}

func (p poisson) logTail(k value, upper bool) value {
	if k == zero { // as in every hurdle or zero-truncated model
		return fromLogSurvival(p.lambda.Neg(), !upper)
	}
	return gammaLogTail(k.Shift(1), p.lambda, !upper)
}
func (p poisson) moments() (mean, variance value) { return p.lambda, p.lambda }
func (p poisson) draw(d Drawer) value             { return d.exactly(&poissonMethod, params{p.lambda}) }
