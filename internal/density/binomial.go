package density

import "github.com/carlo-mc/carlo/internal/vmath"

type binomial struct {
	n     value
	theta Chance
}

func (b binomial) support() interval { return interval{high: b.n} }

func (b binomial) logDensity(k value) value {
	j := b.n.Sub(k)
	ways := logFactorial(b.n).Sub(logFactorial(k)).Sub(logFactorial(j))
	if eta := b.theta.a; b.theta.form == logitForm && eta.Graph() != nil {
		return times(k, eta).Sub(times(b.n, vmath.Log1pExp(eta))).Add(ways)
	}
	return weigh(k, b.theta.logP()).Add(weigh(j, b.theta.logQ())).Add(ways)
}

func (b binomial) carefulLogDensity(k value) value {
	if b.theta.a.Graph() != nil && b.n.Float() < cheapCount {
		return b.logDensity(k)
	}
	return saddleBinomial(k, b.n.Sub(k), b.theta)
}

func (b binomial) logTail(k value, upper bool) value {
	return b.theta.betaLogTail(k.Shift(1), b.n.Sub(k), !upper)
}

func (b binomial) moments() (mean, variance value) {
	mean = b.n.Mul(b.theta.p())
	return mean, mean.Mul(b.theta.q())
}

func (b binomial) draw(d Drawer) value {
	k := d.exactly(&binomialMethod, params{b.n, half.Min(b.theta.smaller().p())})
	return b.theta.low().Select(k, b.n.Sub(k))
}
