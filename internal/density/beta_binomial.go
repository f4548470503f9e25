package density

type betaBinomial struct{ n, a, b value }

func (b betaBinomial) support() interval { return interval{high: b.n} }

func (b betaBinomial) logDensity(k value) value {
	j := b.n.Sub(k)
	return logMultiset(k, b.a).Add(logMultiset(j, b.b)).Sub(logMultiset(b.n, b.a.Add(b.b)))
}

// carefulLogDensity is likelihood times prior over posterior, at the posterior mean.
func (b betaBinomial) carefulLogDensity(k value) value {
	if (b.a.Graph() != nil || b.b.Graph() != nil) && b.n.Float() < cheapCount {
		return b.logDensity(k)
	}
	return b.split(k, b.n.Sub(k))
}

func (b betaBinomial) split(k, j value) value {
	successes, failures := k.Add(b.a), j.Add(b.b)
	c := shares(successes, failures)
	return saddleBinomial(k, j, c).Add(saddleBeta(b.a, b.b, c)).Sub(saddleBeta(successes, failures, c))
}

var betaBinomialTails = summedTails{name: "beta_binomial", fixed: 1, series: func(n, a, b float64) series {
	l := betaBinomial{number(n), number(a), number(b)}
	return series{
		high: n, centre: n * a / (a + b), logMass: l.carefulLogDensity,
		ratio: func(k float64) float64 { return (n - k) / (k + 1) * ((k + a) / (n - k - 1 + b)) },
	}
}}

func (b betaBinomial) logTail(k value, upper bool) value {
	if k.Float() > b.n.Float()/2 { // float64 is finer near 0 than near n
		return betaBinomialTails.logTail(b.n.Sub(k).Shift(-1), !upper, b.n, b.b, b.a)
	}
	return betaBinomialTails.logTail(k, upper, b.n, b.a, b.b)
}

func (b betaBinomial) moments() (mean, variance value) {
	share, spread := beta{b.a, b.b}.moments()
	return b.n.Mul(share), b.n.Mul(spread).Mul(b.a.Add(b.b).Add(b.n))
}

func (b betaBinomial) draw(d Drawer) value { return binomial{b.n, drawBeta(d, b.a, b.b)}.draw(d) }
