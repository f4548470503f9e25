package model

import (
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/rng"
)

// mostPairs is how many pairs of variables are tested.
const mostPairs = 100

// Verdict fails if two of the conditionals cannot come from one joint distribution, as when a
// variance is given for a standard deviation. Gibbs sampling would still converge, but to a
// distribution that has neither of them.
//
// The log of the cross ratio p(x, y)·p(x′, y′) / p(x, y′)·p(x′, y) can be had from the conditional
// of either variable, and the two must agree.
func (c *Conditionals) Verdict() (verdict diag.Verdict) {
	const (
		trials   = 4
		rounding = 0.1 // users round their constants
	)
	x, source := make([]float64, len(c.names)), random.Numbers(rng.New(0))
	if _, err := c.Start(0, x); err != nil {
		return verdict
	}
	v := formula.Bind(c.names, density.Numbers(x))
	var states [trials + 1][]graph.Value
	for i := range states {
		if c.redraw(v, source) != nil {
			return verdict
		}
		states[i] = v.Of(c.names)
	}
	for _, pair := range c.pairs {
		i, j, disagreements := pair[0], pair[1], 0
		for t := range trials {
			first, second := c.crossRatio(i, j, states[t], states[t+1]), c.crossRatio(j, i, states[t], states[t+1])
			if gap := math.Abs(first - second); gap > 1e-6+rounding*max(math.Abs(first), math.Abs(second)) && !math.IsInf(gap, 0) {
				disagreements++
			}
		}
		if 2*disagreements >= trials {
			verdict.Fail(fmt.Sprintf("No joint distribution has the conditionals given for %s and %s.", c.names[i], c.names[j]),
				"Derive each from the joint density, given all other variables; normal takes a standard deviation, not a variance.")
			break
		}
	}
	return verdict
}

// crossRatio returns the log cross ratio by the conditional of variable i, as i and j go from
// their values in a to those in b. It is not finite if that leaves the support.
func (c *Conditionals) crossRatio(i, j int, a, b []graph.Value) float64 {
	v := formula.Bind(c.names, a)
	change := func(given graph.Value) float64 {
		v[c.names[j]] = given
		law, err := v.Law(c.distributions[i])
		if err != nil {
			return math.NaN()
		}
		return law.LogDensity(b[i], law.Values...).Sub(law.LogDensity(a[i], law.Values...)).Float()
	}
	return change(b[j]) - change(a[j])
}
