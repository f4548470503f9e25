package special

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// LambertW0 returns the w ≥ −1 with w·eʷ = x.
func LambertW0(x float64) float64 {
	switch {
	case x < -0.25:
		return nearBranch(x, 1)
	case x == 0 || math.IsInf(x, 1):
		return x
	}
	return refineLambert(scalar.Log1p(x), func(w float64) float64 { return scalar.Log(x / w) })
}

// LambertWm1 returns the w ≤ −1 with w·eʷ = x, for −1/e ≤ x ≤ 0.
func LambertWm1(x float64) float64 {
	switch {
	case x < -0.25:
		return nearBranch(x, -1)
	case x == 0:
		return math.Inf(-1)
	}
	log := scalar.Log(-x)
	return refineLambert(log-scalar.Log(-log), func(w float64) float64 { return log - scalar.Log(-w) })
}

const newtonSteps = 7

// refineLambert solves w = log(x/w).
func refineLambert(w float64, logRatio func(w float64) float64) float64 {
	for range newtonSteps {
		w += (logRatio(w) - w) * (w / (1 + w))
	}
	return w
}

// nearBranch solves for d = 1 + w, which has the given sign: log(1 − d) + d = log(−e·x).
func nearBranch(x, sign float64) float64 {
	const eHigh = 0x1.5bf0a8b145769p+1
	gap := math.FMA(eHigh, x, 1) + (math.E-eHigh)*x
	if -epsilon < gap && gap <= 0 { // −1/e rounds to just outside the domain
		return -1
	}
	p := sign * math.Sqrt(2*gap)
	d, goal := p-p*p/3, scalar.Log1p(-gap)
	for range newtonSteps {
		d += (scalar.Log1pmx(-d) - goal) * (1 - d) / d
	}
	return d - 1
}
