package density

import "math"

func (f *Family) moments(p []value) (mean, variance value) {
	if l, ok := f.law(p).(momentLaw); ok {
		return l.moments()
	}
	m := f.prepared().routines.moments.Call(p...)
	return m[0], m[1]
}

// integrateMoments returns the mean and variance of a law that has no formulas for them.
func (f *Family) integrateMoments(numbers []float64) (mean, variance float64) {
	if f.Check(numbers...) != nil {
		return math.NaN(), math.NaN()
	}
	p := Numbers(numbers)
	at := func(z float64) float64 { return f.FromNormal(number(z), p...).Float() }
	centre := at(0)
	var first, second float64
	add := func(x, weight float64) {
		if d := x - centre; !math.IsInf(d, 0) {
			first, second = first+weight*d, second+weight*d*d
		}
	}
	const reach, mostTerms = 36, 1 << 18
	if low, high := at(-reach), at(reach); f.Discrete && high-low < mostTerms {
		for i := range int(high-low) + 1 {
			add(low+float64(i), math.Exp(f.LogDensity(number(low+float64(i)), p...).Float()))
		}
	} else {
		addNormalPanels(at, -reach, reach, 0, add)
	}
	mean, variance = centre+first, second-first*first
	if t, ok := f.law(p).(truncated); ok {
		return t.diverge(mean, variance)
	}
	return mean, variance
}

// addNormalPanels calls add with the points and weights of a rule for E[at(Z)] over a < Z < b,
// halving the panels in which at is not smooth.
func addNormalPanels(at func(z float64) float64, a, b float64, depth int, add func(x, weight float64)) {
	const widest, deepest = 2.5, 14
	middle := (a + b) / 2
	if b-a < widest {
		var x, weights [legendrePoints]float64
		var roughness, size float64
		for i, point := range legendre() {
			z := a + (b-a)*point.at
			x[i], weights[i] = at(z), (b-a)*point.weight*math.Exp(-z*z/2-logSqrt2Pi)
			roughness += point.last * (x[i] - x[0])
			size += point.weight * (math.Abs(x[i]-x[0]) + 1e-6*math.Abs(x[i]))
		}
		if depth == deepest || !(math.Abs(roughness)*math.Exp(-middle*middle/2) > 1e-8*size) {
			for i := range x {
				add(x[i], weights[i])
			}
			return
		}
	}
	addNormalPanels(at, a, middle, depth+1, add)
	addNormalPanels(at, middle, b, depth+1, add)
}
