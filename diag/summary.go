// Package diag summarises draws and judges whether they can be trusted.
//
// [Summarise] gives each variable's mean, quantiles, Monte Carlo errors, effective sample sizes
// and R-hat, and a [Verdict] on the whole table. The estimators are those of Vehtari, Gelman,
// Simpson, Carpenter and Bürkner (2021), on ranks and on chains that are split in half. Results do
// not depend on the back end or the number of threads.
package diag

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/carlo-mc/carlo/draws"
)

// A Summary describes a table of draws.
type Summary struct {
	Chains, Draws int // Draws counts those of one chain
	Variables     []Variable
	Acceptance    float64 // the mean acceptance probability, or NaN if it was not recorded
	Divergences   int     // or -1 if they were not recorded
	Verdict       Verdict
	transitions   int
}

// A Variable describes the draws of one scalar. What is undefined, such as the effective sample
// size of a constant, is NaN.
type Variable struct {
	Name             string
	Mean, SD         float64
	MCSEMean, MCSESD float64 // the Monte Carlo standard errors of Mean and SD
	Q5, Median, Q95  float64
	ESSBulk, ESSTail float64 // effective sample sizes
	RHat             float64
	HeavyTailed      bool // so much that Mean, SD and their errors cannot be relied on
	Suspect          bool // it is a reason why the verdict failed
}

// Settings adjust [Summarise]. The zero value is ready for use.
type Settings struct {
	Threads int // 0 means one
	Thin    int // the transitions that each draw's divergence mark covers; 0 means one
}

// Summarise describes each variable of the table and judges the whole.
func Summarise(ctx context.Context, t *draws.Table, settings Settings) (*Summary, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	if t.Chains*t.Draws > math.MaxInt32 {
		return nil, fmt.Errorf("cannot summarise more than %d draws", math.MaxInt32)
	}
	s := &Summary{Chains: t.Chains, Draws: t.Draws, Variables: make([]Variable, len(t.Variables))}
	s.transitions = t.Chains * t.Draws * max(1, settings.Thin)
	findings := make([]finding, len(t.Variables))
	limits := newLimits(t.Chains, len(t.Variables))
	var taken atomic.Int64
	work := func() {
		w := acquire(t.Chains, t.Draws)
		defer w.release()
		for i := int(taken.Add(1)) - 1; i < len(t.Variables) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
			s.Variables[i], findings[i] = w.describe(t.Variables[i].Values, limits)
			if f := &findings[i]; f.fault == none || f.fault == fewEffective {
				if n := openingLength(t.Variables[i].Values, t.Chains, s.Variables[i]); n > 0 {
					*f = finding{fault: unsettled, opening: n}
				}
			}
			s.Variables[i].Name = t.Variables[i].Name
		}
	}
	const worthAThread = 10_000 // values
	var helpers sync.WaitGroup
	for range min(settings.Threads, len(t.Variables), len(t.Variables)*t.Chains*t.Draws/worthAThread) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.describeSampler(t)
	s.judge(t, findings, limits)
	return s, nil
}

func (s *Summary) describeSampler(t *draws.Table) {
	s.Acceptance, s.Divergences = math.NaN(), -1
	if accepted := t.Values(draws.Acceptance); accepted != nil {
		s.Acceptance = sum(accepted) / float64(len(accepted))
	}
	if divergent := t.Values(draws.Divergent); divergent != nil {
		s.Divergences = 0
		for _, x := range divergent {
			if x > 0 {
				s.Divergences++
			}
		}
	}
}

// Describe summarises one variable, whose values hold chains of equal length one after another.
// It gives no verdict. If the values do not divide into chains, everything is NaN.
func Describe(values []float64, chains int) Variable {
	if chains < 1 || len(values) == 0 || len(values)%chains != 0 || len(values) > math.MaxInt32 {
		return undefined()
	}
	w := acquire(chains, len(values)/chains)
	defer w.release()
	v, _ := w.describe(values, newLimits(chains, 1))
	return v
}

// ESS returns the effective sample size for the mean of values, which hold chains of equal length
// one after another. It needs no ranks, and so costs about a tenth of [Describe]. It is NaN for
// values that are constant or not finite, and for chains of fewer than four draws.
func ESS(values []float64, chains int) float64 {
	if chains < 1 || len(values)%chains != 0 || len(values)/chains < fewestDraws {
		return math.NaN()
	}
	low, high, finite := span(values)
	if !finite || low == high {
		return math.NaN()
	}
	w := acquire(chains, len(values)/chains)
	defer w.release()
	w.interleave(values)
	w.standardise(values[0], unitScale(low, high))
	return w.series.ess()
}

func undefined() Variable {
	nan := math.NaN()
	return Variable{
		Mean: nan, SD: nan, MCSEMean: nan, MCSESD: nan, Q5: nan, Median: nan, Q95: nan,
		ESSBulk: nan, ESSTail: nan, RHat: nan,
	}
}
