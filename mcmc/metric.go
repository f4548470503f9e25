package mcmc

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A metric is a matrix L such that the target is about as wide in every direction of L⁻¹x.
// Momenta and random-walk steps are standard normal in those whitened coordinates.
//
//	diagonal  L = diag(s)
//	dense     L is lower triangular
//	low rank  L = diag(s) + Σ B·Cᵀ, each B and C a panel of 8 columns
type metric struct {
	Shape shape
	// Entries holds s, and then either the rows of the triangle or each B and C, row by row.
	Entries []float64
	Rank    int
}

// A shape is what the code for a metric depends on.
type shape struct {
	Dim    int
	Dense  bool
	Panels int
}

const (
	panelWidth = 8
	// maxDenseDim bounds the straight-line code of a dense metric. Past it, panels reach any rank.
	maxDenseDim = 64
)

func diagonalMetric(scale []float64) *metric {
	return &metric{Shape: shape{Dim: len(scale)}, Entries: scale}
}

func unitMetric(dim int) *metric { return diagonalMetric(slices.Repeat([]float64{1}, dim)) }

func (m *metric) scale() []float64 { return m.Entries[:m.Shape.Dim] }

func (m *metric) name() string {
	switch {
	case m.Shape.Dense:
		return "dense"
	case m.Shape.Panels > 0:
		return "low-rank"
	}
	return "diagonal"
}

// entry returns Lᵢⱼ, for j ≤ i and a metric that is not of low rank.
func (m *metric) entry(i, j int) float64 {
	switch {
	case m.Shape.Dense:
		return m.Entries[m.Shape.triangle(i, j)]
	case i == j:
		return m.Entries[i]
	}
	return 0
}

// outgrows reports whether the metric is much wider than the old one in some direction. It sums
// the variances of its columns, whitened by the old. Neither may be of low rank.
func (m *metric) outgrows(old *metric) bool {
	dim, total := m.Shape.Dim, 0.0
	column := make([]float64, dim)
	for j := range dim {
		end := dim
		if !m.Shape.Dense && !old.Shape.Dense {
			end = j + 1
		}
		for i := j; i < end; i++ {
			v := m.entry(i, j)
			for k := j; k < i; k++ {
				v -= old.entry(i, k) * column[k]
			}
			column[i] = v / old.entry(i, i)
			total += column[i] * column[i]
		}
	}
	return !(total < 1.5*float64(dim)+1)
}

func (s shape) diagonal() bool { return !s.Dense && s.Panels == 0 }

// cost is roughly the number of operations in addScaled and whitenGradient, beyond those of a diagonal.
func (s shape) cost() int {
	if s.Dense {
		return s.Dim * (s.Dim + 4)
	}
	return s.Panels*(4*panelWidth+8)*s.Dim + min(s.Panels, 1)*4*s.Dim
}

func (s shape) triangle(i, j int) int { return s.Dim + i*(i+1)/2 + j }

func (s shape) panels(k int) (b, c int) {
	b = s.Dim + 2*k*panelWidth*s.Dim
	return b, b + panelWidth*s.Dim
}

// addScaled appends the loops for x += step·L·v.
func (s shape) addScaled(p *kernel.Program, entries kernel.Buffer, x, step, v place) {
	if s.Dense {
		l := p.Loop(1)
		for i := range s.Dim {
			l.Accumulate(x.at(i), l.Load(step.at(0)), graph.Dot(graph.Const(0), i+1, func(j int) (graph.Value, graph.Value) {
				return l.Load(v.at(j)), l.Broadcast(entries.At(s.triangle(i, j)))
			}))
		}
		return
	}
	l := p.Loop(s.Dim)
	l.Accumulate(x.each(), l.Load(step.at(0)).Mul(l.Broadcast(entries.Each(0, 1))), l.Load(v.each()))
	for k := range s.Panels {
		b, c := s.panels(k)
		s.addPanel(p, entries, x, b, c, v, func(l *kernel.Loop) graph.Value { return l.Load(step.at(0)) })
	}
}

// whitenGradient appends the loops for whitened = Lᵀ·gradient, for a metric that is not diagonal.
func (s shape) whitenGradient(p *kernel.Program, entries kernel.Buffer, whitened, gradient place) {
	if s.Dense {
		l := p.Loop(1)
		for j := range s.Dim {
			l.Store(whitened.at(j), graph.Dot(graph.Const(0), s.Dim-j, func(i int) (graph.Value, graph.Value) {
				return l.Load(gradient.at(j + i)), l.Broadcast(entries.At(s.triangle(j+i, j)))
			}))
		}
		return
	}
	l := p.Loop(s.Dim)
	l.Store(whitened.each(), l.Load(gradient.each()).Mul(l.Broadcast(entries.Each(0, 1))))
	for k := range s.Panels {
		b, c := s.panels(k)
		s.addPanel(p, entries, whitened, c, b, gradient, func(*kernel.Loop) graph.Value { return graph.Const(1) })
	}
}

// addPanel appends the loops for out += factor·A·Bᵀ·in, given where the panels A and B begin.
func (s shape) addPanel(p *kernel.Program, entries kernel.Buffer, out place, a, b int, in place, factor func(*kernel.Loop) graph.Value) {
	sums := p.Scratch(panelWidth)
	reset, project, expand := p.Loop(1), p.Loop(s.Dim), p.Loop(s.Dim)
	total := expand.Load(out.each())
	for k := range panelWidth {
		reset.Store(sums.At(k), graph.Const(0))
		project.Accumulate(sums.At(k), project.Load(in.each()), project.Broadcast(entries.Each(b+k, panelWidth)))
		total = expand.Load(sums.At(k)).Mul(factor(expand)).FMA(expand.Broadcast(entries.Each(a+k, panelWidth)), total)
	}
	expand.Store(out.each(), total)
}
