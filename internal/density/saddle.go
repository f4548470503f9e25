package density

import "github.com/carlo-mc/carlo/internal/vmath"

// The log densities of this file keep their accuracy at any size. They follow Loader (2000), "Fast
// and accurate computation of binomial probabilities": Stirling's formula is cancelled by hand, and
// what remains is small near the mode. Counts need not be whole.

// saddlePoisson returns log(mᵏ·e⁻ᵐ/k!), given the excess m − k.
func saddlePoisson(k, m, excess value) value {
	near := excess.Abs().Less(k.Scale(0.5))
	anywhere := func() value {
		return unless(k.Equal(zero), m.Neg(), func() value {
			negativeDeviance := either(near,
				func() value { return k.Mul(vmath.Log1pmx(excess.Div(k))) },
				func() value { return k.Mul(logRatio(m, k)).Sub(excess) })
			return negativeDeviance.Sub(stirling(k))
		})
	}
	if !isNode(k) {
		return anywhere()
	}
	// Scalar code, which takes one side only, gains by a short form for large counts near the mean.
	// There log k follows from log m, and Stirling's series needs two terms.
	t, inverse := excess.Div(k), k.Inverse()
	bend := vmath.Log1pmx(t)
	remainder := inverse.Square().FMA(number(-1.0/360), number(1.0/12)).Mul(inverse)
	short := bend.Add(t).Scale(0.5).Add(k.Mul(bend)).Sub(remainder).Sub(vmath.Log(m).Scale(0.5).Shift(logSqrt2Pi))
	return near.And(k.Greater(number(1000))).Select(short, anywhere())
}

// stirling returns log k! − k·log k + k.
func stirling(k value) value {
	return vmath.Log(k).FMA(half, vmath.StirlingRemainder(k)).Shift(logSqrt2Pi)
}

// saddleBinomial returns the log probability of k successes and j failures.
func saddleBinomial(k, j value, c Chance) value {
	return either(k.Equal(zero), func() value { return weigh(j, c.logQ()) }, func() value {
		return either(j.Equal(zero), func() value { return k.Mul(c.logP()) }, func() value {
			n, p, q := k.Add(j), c.p(), c.q()
			excess := c.low().Select(n.FMA(p, k.Neg()), n.Neg().FMA(q, j))
			return saddlePoisson(k, n.Mul(p), excess).Add(saddlePoisson(j, n.Mul(q), excess.Neg())).Add(stirling(n))
		})
	})
}

// saddleBeta returns log(pᵃ·qᵇ/B(a, b)).
func saddleBeta(a, b value, c Chance) value {
	return saddleBinomial(a, b, c).Add(vmath.Log(shares(a, b).p().Mul(b)))
}

func logFactorial(k value) value { return vmath.LgammaPositive(k.Shift(1)) }

// logChoose returns the log of the binomial coefficient (k + j)!/(k!·j!).
func logChoose(k, j value) value {
	return unless(k.Equal(zero).Or(j.Equal(zero)), zero, func() value {
		return vmath.Lbeta(k.Shift(1), j.Shift(1)).Add(vmath.Log1p(k.Add(j))).Neg()
	})
}

// logMultiset returns log(Γ(k + r)/(k!·Γ(r))), accurately however large r is.
func logMultiset(k, r value) value {
	return unless(k.Equal(zero), zero, func() value { return vmath.Log(k).Neg().Sub(vmath.Lbeta(k, r)) })
}
