package dist

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// unreachable is a probability far below that of any one word of random bits.
const unreachable = 0x1p-75

// countRecipe returns the quickest way to draw a distribution of counts, given the loop of its
// family's own method.
func (d *Univariate) countRecipe(own drawLoop) recipe {
	const mostTabulated = 40_000
	if !own.rejects && !own.callsGo {
		return own.compile()
	}
	knots := d.outline()
	if knots == nil {
		return own.compile()
	}
	if first, n := knots[0].count, knots[len(knots)-1].count-knots[0].count; n <= mostTabulated && first+n < density.MaxCount {
		masses := d.masses(first, int(n))
		for ; masses[0] < unreachable; first++ {
			masses = masses[1:]
		}
		for masses[len(masses)-1] < unreachable {
			masses = masses[:len(masses)-1]
		}
		return newAliasTable(masses).recipe(first)
	}
	if own.callsGo {
		if s, ok := newStaircase(d, knots, fineStairs); ok {
			return s.recipe()
		}
	}
	return own.compile()
}

// A knot is a count with its mass.
type knot struct{ count, mass float64 }

// outline returns a few knots, in order, between which the masses only rise or only fall. All the
// mass lies from the first to just before the last. It returns nil if that is too far to go.
func (d *Univariate) outline() []knot {
	low, high := d.Support()
	if high >= density.MaxCount {
		high = min(high, d.endOfTail(low))
	}
	if !(low >= 0 && low < density.MaxCount && high < 0x1p200) {
		return nil
	}
	turn := d.turningPoint(low, high)
	counts := []float64{low, turn, high, high + 1}
	for step := 1.0; step < high-low; step *= 2 {
		counts = append(counts, max(low, turn-step), min(high, turn+step))
	}
	slices.Sort(counts)
	var knots []knot
	for _, k := range slices.Compact(counts) {
		knots = append(knots, knot{k, d.Prob(k)})
	}
	isEmpty := func(i int) bool { s := newStair(knots[i], knots[i+1]); return s.high*s.width < unreachable }
	for len(knots) > 1 && isEmpty(0) {
		knots = knots[1:]
	}
	for len(knots) > 1 && isEmpty(len(knots)-2) {
		knots = knots[:len(knots)-1]
	}
	if len(knots) < 2 { // the mass is too narrow for numbers so large
		return nil
	}
	return knots
}

// endOfTail returns a count beyond which there is no mass to speak of, or +∞.
func (d *Univariate) endOfTail(low float64) float64 {
	for step, before := 1.0, d.LogProb(low); step < 0x1p200; step *= 2 {
		log := d.LogProb(low + step)
		if log <= before && scalar.Exp(log)*step < unreachable && (log < before || math.IsInf(log, -1)) {
			return low + step
		}
		before = log
	}
	return math.Inf(1)
}

// turningPoint returns the count where the masses stop rising or, if they are shaped like a U, stop
// falling. No family turns twice.
func (d *Univariate) turningPoint(low, high float64) float64 {
	sign := 1.0
	if step := math.Ceil((high - low) * 1e-9); d.LogProb(low+step) < d.LogProb(low) && d.LogProb(high-step) < d.LogProb(high) {
		sign = -1
	}
	for high-low > max(2, high*0x1p-50) {
		third := math.Floor((high - low) / 3)
		if sign*d.LogProb(low+third) < sign*d.LogProb(high-third) {
			low += third
		} else {
			high -= third
		}
	}
	return math.Floor(low/2 + high/2)
}

// masses returns the masses of n counts from the first on.
func (d *Univariate) masses(first float64, n int) []float64 {
	const worthCompiling = 2000
	if n < worthCompiling {
		return tabulate(n, func(i int) float64 { return d.Prob(first + float64(i)) })
	}
	masses := tabulate(n, func(i int) float64 { return first + float64(i) })
	d.massEvaluator().eval(masses, masses)
	return masses
}

func (d *Univariate) massEvaluator() *evaluator {
	return newEvaluator(1, func(k []graph.Value) graph.Value { return vmath.Exp(d.logDensity(k)) })
}
