package markov

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/markov/reduce"
)

// A Review is what follows from a fit, and whether the data bear it out.
type Review struct {
	*Fit
	Stationary *StationaryEstimate // nil if the data do not settle it; the verdict's notes say why
	Test       PropertyTest
	Verdict    diag.Verdict
}

// Review finds the stationary distribution of a fit, and tests the sequences that it came from,
// which may be nil, for the Markov property.
func (f *Fit) Review(ctx context.Context, sequences [][]int32) (r *Review, err error) {
	r = &Review{Fit: f}
	if r.Test, err = CheckMarkovProperty(sequences, f.Chain.Len()); err != nil {
		return nil, err
	}
	const mostStates = 2000
	switch closed := f.Chain.Structure().Closed; {
	case len(closed) > 1 || len(closed[0].States) == 1 && f.Chain.Len() > 1:
		r.Verdict.Notef("No stationary distribution is estimated: the fitted chain has an absorbing state or several closed classes.")
	case len(closed[0].States) > mostStates:
		r.Verdict.Notef("The stationary distribution gets intervals only for up to %d states; analysing the fitted chain gives its estimate.", mostStates)
	default:
		if r.Stationary, err = f.stationary(ctx); err != nil {
			return nil, err
		}
	}
	if sequences == nil && f.hasFractions() {
		r.Verdict.Notef("Some counts are not whole numbers. The intervals take them for numbers of moves seen, so they are wrong for shares or weights.")
	}
	switch p := r.Test.PValue; {
	case sequences == nil:
		r.Verdict.Notef("Counts cannot test the Markov property; that takes sequences.")
	case math.IsNaN(p):
		r.Verdict.Notef("The sequences are too short or too regular to test the Markov property.")
	case p < 0.001:
		r.Verdict.Fail(fmt.Sprintf("The data are not a Markov chain: the next state depends on the previous one as well as the current one (p = %.2g).", p),
			"Use pairs of consecutive states as the states, or fit unlike groups apart.")
	case p < 0.05:
		r.Verdict.Notef("There is some sign that the next state depends on the previous one too (p = %.2g).", p)
	}
	return r, nil
}

func (f *Fit) hasFractions() bool {
	for i := range f.Totals {
		if slices.ContainsFunc(f.Chain.m.Targets(i), func(j int32) bool { count := f.Count(i, int(j)); return count != math.Round(count) }) {
			return true
		}
	}
	return false
}

// A StationaryEstimate is a probability for each state, with its 95% interval. In a fit, a state that
// was left for good has an estimate of 0, and High is NaN.
type StationaryEstimate struct{ P, Low, High []float64 }

// stationary gives the states of the one closed class intervals by the delta method, on the scale
// of log odds.
//
// A change d in row i changes log π[k] by −π[i]·Σ d[j]·m[j][k], where m holds the passage times. So
// the variance needs only that of m[j][k] over the moves from i. Half a move is spread over each row
// for this, lest moves that were never seen count as impossible.
func (f *Fit) stationary(ctx context.Context) (*StationaryEstimate, error) {
	class := f.Chain.Structure().Closed[0]
	c, totals := &Chain{m: f.Chain.within(class)}, pick(f.Totals, class.States)
	passage, err := c.Passage(ctx)
	if err != nil {
		return nil, err
	}
	stationary, err := c.Stationary(ctx)
	if err != nil {
		return nil, err
	}
	const prior = 0.5
	n, pi, smoothed, squares := c.Len(), stationary[0].P, c.Matrix(), reduce.Table(c.Len())
	for i, row := range smoothed {
		for j, time := range passage.Times[i] {
			row[j], squares[i][j] = (row[j]*totals[i]+prior/float64(n))/(totals[i]+prior), time*time
		}
	}
	moves := reduce.Pack(smoothed)
	means, meanSquares := moves.Mul(reduce.Pack(passage.Times)), moves.Mul(reduce.Pack(squares))
	variances, mean, meanSquare := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		means.GetRow(mean, i, 0)
		meanSquares.GetRow(meanSquare, i, 0)
		for k := range n {
			variances[k] += pi[i] * pi[i] / totals[i] * max(meanSquare[k]-mean[k]*mean[k], 0)
		}
	}
	all := f.Chain.Len()
	s := &StationaryEstimate{make([]float64, all), make([]float64, all), slices.Repeat([]float64{math.NaN()}, all)}
	for k, i := range class.States {
		p, factor := pi[k], 1.0
		if p < 1 {
			factor = math.Exp(normalQuantile * math.Sqrt(variances[k]) / (1 - p))
		}
		s.P[i], s.Low[i], s.High[i] = p, p/(p+(1-p)*factor), p/(p+(1-p)/factor)
	}
	return s, nil
}
