package density

import "math"

// negBinomial counts the failures before success number r.
type negBinomial struct {
	halfLine
	r       value
	success Chance
}

func (n negBinomial) logDensity(k value) value {
	logP := n.success.logP()
	if logP.Graph() == nil {
		return n.r.Mul(logP).Add(weigh(k, n.success.logQ())).Add(logMultiset(k, n.r))
	}
	// log q = log p − log(p/q) spares a row its second log1p.
	return n.r.Mul(logP).Add(times(k, logP.Sub(n.success.logOdds()))).Add(logMultiset(k, n.r))
}

func (n negBinomial) carefulLogDensity(k value) value {
	if n.success.logP().Graph() != nil && k.Float() < cheapCount {
		return n.logDensity(k)
	}
	return saddleBinomial(n.r, k, n.success).Add(shares(n.r, k).logP())
}

func (n negBinomial) logTail(k value, upper bool) value {
	if k == zero { // as in every hurdle or zero-truncated model
		return fromLogSurvival(n.r.Mul(n.success.logP()), !upper)
	}
	return n.success.betaLogTail(n.r, k.Shift(1), upper)
}

func (n negBinomial) failureOdds() value {
	return number(math.MaxFloat64).Min(n.success.q().Div(n.success.p())) // finite, since it may multiply 0
}

func (n negBinomial) moments() (mean, variance value) {
	mean = n.r.Mul(n.failureOdds())
	return mean, mean.Div(n.success.p())
}

func (n negBinomial) draw(d Drawer) value {
	return poisson{lambda: drawGamma(d, n.r).value().Mul(n.failureOdds())}.draw(d)
}
