package density

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
)

// summedTails gives a discrete law of three parameters its tails, by adding up its masses.
type summedTails struct {
	name   string
	fixed  int // the number of leading parameters that are whole numbers
	series func(a, b, c float64) series

	once          sync.Once
	value, slopes *graph.Routine // of the point, 1 for the upper tail, and the parameters
}

func (t *summedTails) logTail(k value, upper bool, a, b, c value) value {
	t.once.Do(func() {
		t.value = graph.Pointwise(t.name+" tail", 5, 1, func(in, out []float64) { out[0] = t.at([5]float64(in)) })
		t.slopes = graph.Pointwise(t.name+" tail slopes", 5, 5, t.differentiate)
		t.value.Pullback = func(in, _, adjoints []value) []value {
			slopes := t.slopes.Call(in...)
			for i := range slopes {
				slopes[i] = slopes[i].Mul(adjoints[0])
			}
			return slopes
		}
	})
	return t.value.Call(k, graph.Bool(upper).Indicator(), a, b, c)[0]
}

func (t *summedTails) at(in [5]float64) float64 {
	k, upper := in[0], in[1] == 1
	s := t.series(in[2], in[3], in[4])
	if !(min(in[2], in[3], in[4]) >= 0 && s.low <= k && k < s.high) {
		return math.NaN()
	}
	tail := func(upper bool) float64 {
		if upper {
			return s.logSum(k+1, 1)
		}
		return s.logSum(k, -1)
	}
	// An endless tail is dear, so a short sum comes first, unless its complement keeps too few digits.
	side := k+0.5 > s.centre && (k > directTerms || !math.IsInf(s.high, 1))
	small := tail(side)
	if !(small < -0.01) {
		side = !side
		small = tail(side)
	}
	return fromLogSurvival(number(small), side == upper).Float()
}

// differentiate takes central differences of fourth order in the log of each real parameter.
func (t *summedTails) differentiate(in, out []float64) {
	clear(out)
	for i := 2 + t.fixed; i < len(in); i++ {
		step := 1e-3 / math.Sqrt(1+in[i]/100)
		across := func(step float64) float64 {
			up, down := [5]float64(in), [5]float64(in)
			up[i], down[i] = in[i]*math.Exp(step), in[i]*math.Exp(-step)
			return t.at(up) - t.at(down)
		}
		out[i] = (8*across(step) - across(2*step)) / (12 * step * in[i])
	}
}

// A series is the masses of a discrete law, which are smooth between whole numbers too.
type series struct {
	low, high float64
	centre    float64
	logMass   func(k value) value
	ratio     func(k float64) float64 // of the mass at k + 1 to that at k
	power     float64                 // an endless tail falls as k to minus this
}

// directTerms is the number of terms that are added one by one at each end of a sum. Any that still
// count after so many change slowly enough to be integrated.
const directTerms = 4096

// powerLawFrom is the count past which an endless tail is taken to follow its power exactly.
const powerLawFrom = 1e60

// logSum returns the log of the masses from k to the end of the support, in steps of 1 or −1.
func (s series) logSum(k, step float64) float64 {
	end := s.high
	if step < 0 {
		end = s.low
	}
	terms := (end-k)*step + 1
	if terms <= 0 {
		return math.Inf(-1)
	}
	unit := s.logMass(number(k)).Float()
	if k > powerLawFrom && step > 0 {
		return s.logMass(number(powerLawFrom)).Float() + math.Log(powerLawFrom/s.power) - s.power*math.Log(k/powerLawFrom)
	}
	mass := func(k float64) float64 { return math.Exp(s.logMass(number(k)).Float() - unit) }
	if terms <= 3*directTerms {
		sum, _ := s.add(k, step, terms, 1)
		return unit + math.Log(sum)
	}
	sum, done := s.add(k, step, directTerms, 1)
	if !done {
		// Euler and Maclaurin's midpoint formula, with its first correction.
		from, to := k+step*directTerms, end-step*directTerms
		area, done := s.integrate(mass, from-step/2, to+step/2, step, sum)
		sum += area + (mass(from)-mass(from-step))/24
		if !done {
			rest, _ := s.add(to+step, step, directTerms, mass(to+step))
			sum += rest - (mass(to+step)-mass(to))/24
		}
	}
	return unit + math.Log(sum)
}

// add adds terms from k on, given the first, and reports whether the rest are negligible.
func (s series) add(k, step, terms, term float64) (sum float64, done bool) {
	for i := 0.0; i < terms; i++ {
		if sum += term; !(term*(i+1) > 1e-19*sum) {
			return sum, true
		}
		if step > 0 {
			term *= s.ratio(k + i)
		} else {
			term /= s.ratio(k - i - 1)
		}
	}
	return sum, false
}

// integrate integrates the mass over panels that double in width while it changes little.
func (s series) integrate(mass func(float64) float64, at, to, step, sum float64) (area float64, done bool) {
	const mostPanels = 2000
	width := float64(directTerms)
	for range mostPanels {
		here, left := mass(at), (to-at)*step
		switch {
		case left <= 0:
			return area, false
		case at > powerLawFrom && step > 0:
			return area + here*at/s.power, true
		case !(here*width > 1e-19*(sum+area)):
			return area, true
		}
		width = min(max(2*width, at*0x1p-50), left, (at-s.low)/2, (s.high-at)/2)
		for width > 1 && math.Abs(math.Log(mass(at+step*width)/here)) > 8 {
			width /= 2
		}
		next := at + step*width
		area += integrate(func(t float64) float64 { return mass(at + step*t) }, (next-at)*step, 1)
		at = next
	}
	return math.NaN(), true
}
