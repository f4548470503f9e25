package dist

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/rng"
)

// A proposal is independent distributions, each of which gives some coordinates of a point.
type proposal struct {
	parts    []part
	dim      int
	discrete []bool // of each coordinate
}

type part struct {
	Distribution
	first, dim int
	logDensity func(x []graph.Value) graph.Value
	low, high  float64 // the support of a part with one coordinate
}

func newProposal(distributions []Distribution) (proposal, error) {
	var q proposal
	for _, distribution := range distributions {
		p := part{Distribution: distribution, first: q.dim, dim: 1, low: math.Inf(-1), high: math.Inf(1)}
		switch d := distribution.(type) {
		case *Univariate:
			p.logDensity = d.logDensity
			p.low, p.high = d.Support()
		case *Multivariate:
			p.dim, p.logDensity = d.Dim(), d.logDensity
			if p.logDensity == nil {
				p.logDensity = inGo(p.dim, d.LogProb)
			}
		case interface {
			LogProb(x float64) float64
			Quantile(p float64) float64
		}:
			p.logDensity = inGo(1, func(x []float64) float64 { return d.LogProb(x[0]) })
			p.low, p.high = d.Quantile(0), d.Quantile(1)
		default:
			return q, fmt.Errorf("a %T has no density, so it cannot be a proposal", distribution)
		}
		q.parts, q.dim = append(q.parts, p), q.dim+p.dim
		q.discrete = append(q.discrete, slices.Repeat([]bool{p.Discrete()}, p.dim)...)
	}
	if q.dim == 0 {
		return q, errors.New("accept–reject sampling needs a proposal")
	}
	return q, nil
}

func (q proposal) logDensity(x []graph.Value) graph.Value {
	var sum graph.Value
	for _, p := range q.parts {
		sum = sum.Add(p.logDensity(x[p.first:][:p.dim]))
	}
	return sum
}

// besidePoles moves a point that has been rounded onto a pole of the proposal, as many draws of
// beta(0.05, 0.05) are, to a place beside it where the ratio to the target has a value.
func (q proposal) besidePoles(x []graph.Value) []graph.Value {
	x = slices.Clone(x)
	for _, p := range q.parts {
		for _, end := range []struct{ at, other float64 }{{p.low, p.high}, {p.high, p.low}} {
			if at := graph.Const(end.at); p.dim == 1 && math.IsInf(p.logDensity([]graph.Value{at}).Float(), 1) {
				beside := math.Nextafter(end.at, end.other) + math.Copysign(0x1p-1000, end.other-end.at)
				x[p.first] = x[p.first].Sub(at).Abs().Less(graph.Const(0x1p-1000)).Select(graph.Const(beside), x[p.first])
			}
		}
	}
	return x
}

// A proposer draws points from a proposal.
type proposer struct {
	proposal
	samplers []*Sampler
	scratch  []float64
}

func (q proposal) proposer(r *rng.Stream) *proposer {
	s := &proposer{proposal: q}
	for _, p := range q.parts {
		s.samplers = append(s.samplers, p.Sampler(r))
	}
	return s
}

// fill overwrites points, which lie one after another.
func (s *proposer) fill(points []float64) {
	if len(s.parts) == 1 {
		s.samplers[0].Fill(points)
		return
	}
	n := len(points) / s.dim
	for k, p := range s.parts {
		s.scratch = slices.Grow(s.scratch[:0], n*p.dim)[:n*p.dim]
		s.samplers[k].Fill(s.scratch)
		for j := range p.dim {
			for i := range n {
				points[i*s.dim+p.first+j] = s.scratch[i*p.dim+j]
			}
		}
	}
}
