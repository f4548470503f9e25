package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// Mean returns the mean: infinite if it diverges, and NaN if it has no sign.
func (f *Family) Mean(p ...graph.Value) graph.Value {
	mean, _ := f.moments(p)
	return f.guard(mean, p, false)
}

// Variance returns the variance, which may be infinite or NaN like the mean.
func (f *Family) Variance(p ...graph.Value) graph.Value {
	_, variance := f.moments(p)
	return f.guard(variance, p, false)
}

func (f *Family) moments(p []value) (mean, variance value) {
	if l, ok := f.law(p).(momentLaw); ok {
		return l.moments()
	}
	m := f.prepared().routines.moments.Call(p...)
	return m[0], m[1]
}

// momentReach is the |z| of the quantiles between which moments are integrated.
const momentReach = 36

// A tally gathers the first two moments about a centre.
type tally struct{ centre, first, second float64 }

func (t *tally) add(x, weight float64) {
	if d := x - t.centre; !math.IsInf(d, 0) {
		t.first, t.second = t.first+weight*d, t.second+weight*d*d
	}
}

// integrateMoments returns the mean and variance of a law that has no formulas for them.
func (f *Family) integrateMoments(numbers []float64) (mean, variance float64) {
	if f.Check(numbers...) != nil {
		return math.NaN(), math.NaN()
	}
	p := Numbers(numbers)
	l := f.law(p)
	at := func(z float64) float64 { return f.FromNormal(number(z), p...).Float() }
	sums := tally{centre: at(0)}
	first, last := at(-momentReach), at(momentReach)
	cut, isCut := l.(truncated)
	if isCut && f.Discrete {
		sums.addMasses(cut.smoothLogMass, cut.whole.support(), first, min(last, math.MaxFloat64))
	} else {
		sums.addQuantiles(at, -momentReach, momentReach, 0)
	}
	if s := l.support(); s.low == inf.Neg() {
		sums.addPowerTail(at(1-momentReach), first)
	} else if s.high == inf {
		sums.addPowerTail(at(momentReach-1), last)
	}
	mean, variance = sums.centre+sums.first, sums.second-sums.first*sums.first
	if isCut {
		return cut.diverge(mean, variance)
	}
	return mean, variance
}

// addQuantiles adds E[at(Z)] over a < Z < b, halving the panels in which at is not smooth.
func (t *tally) addQuantiles(at func(z float64) float64, a, b float64, depth int) {
	const widest, deepest = 2.5, 16
	middle := (a + b) / 2
	if b-a < widest {
		var x, weights [legendrePoints]float64
		var roughness, size float64
		for i, point := range legendre() {
			z := a + (b-a)*point.at
			x[i], weights[i] = at(z), (b-a)*point.weight*math.Exp(-z*z/2-logSqrt2Pi)
			roughness += point.last * (x[i] - x[0])
			size += point.weight * (math.Abs(x[i]-x[0]) + 1e-4*math.Abs(x[i]))
		}
		if depth == deepest || !(math.Abs(roughness)*math.Exp(-middle*middle/2) > 1e-8*size) {
			for i := range x {
				t.add(x[i], weights[i])
			}
			return
		}
	}
	t.addQuantiles(at, a, middle, depth+1)
	t.addQuantiles(at, middle, b, depth+1)
}

// addMasses adds the counts from a to b. A long run that is smooth, and far from the ends of the
// support, where masses may have poles, is integrated.
func (t *tally) addMasses(logMass func(k float64) float64, whole interval, a, b float64) {
	const longRun = 2048
	middle := math.Floor(a/2 + b/2)
	room := min(a-whole.low.Float(), whole.high.Float()-b)
	switch {
	case b-a < longRun && b <= MaxCount:
		for i := range int(b-a) + 1 {
			t.add(a+float64(i), math.Exp(logMass(a+float64(i))))
		}
	case b-a < 1e-12*b || b-a < room && math.Abs(logMass(a)-logMass(middle))+math.Abs(logMass(b)-logMass(middle)) < min(8, (b-a)*1e-4):
		for _, point := range legendre() {
			k := a - 0.5 + (b-a+1)*point.at
			t.add(k, math.Exp(logMass(k)+math.Log((b-a+1)*point.weight)))
		}
	default:
		t.addMasses(logMass, whole, a, middle)
		t.addMasses(logMass, whole, middle+1, b)
	}
}

// addPowerTail adds what lies past the last quantile, given the one before it. That counts only in
// a tail so heavy that a moment barely exists.
func (t *tally) addPowerTail(before, last float64) {
	logTail, d := scalar.LogPhi(-momentReach), last-t.centre
	growth := math.Log(d/(before-t.centre)) / (scalar.LogPhi(1-momentReach) - logTail)
	if growth > 0 && growth < 1 {
		t.first += math.Exp(logTail) * d / (1 - growth)
		t.second += math.Exp(logTail) * d * d / (1 - 2*growth)
	}
}
