package dist

import (
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

// NewMultiNormal returns the multivariate normal distribution. The covariance may be singular: draws
// then lie in a subspace, and the density is with respect to volume within it.
func NewMultiNormal(mu []float64, covariance [][]float64) (*Multivariate, error) {
	e, err := newEllipse("multi_normal", mu, covariance)
	if err != nil {
		return nil, err
	}
	d := e.distribution(density.MultiNormalCholesky, func(square float64) float64 { return square / 2 }, 0, 1)
	d.build = func(d density.Drawer) []graph.Value { return density.DrawMultiNormal(d, e.mu, e.factor) }
	if len(mu) > mostUnrolled && e.factor.Cols > 0 {
		d.bulk = e.normalInLoops
	}
	if !e.singular {
		mu, factor := slices.Clone(mu), numbersOf(e.factor.Elems)
		d.draw = func(r *rng.Stream, x []float64) {
			for i := range x {
				x[i] = r.Normal()
			}
			colour(x, mu, factor)
		}
	}
	return d, nil
}

// mostUnrolled is the dimension past which straight-line code for the product with the factor takes
// too long to compile.
const mostUnrolled = 32

// normalInLoops multiplies the factor by normal numbers, a few rows at a time.
func (e *ellipse) normalInLoops() recipe {
	const rowsAtOnce = 8
	dim, cols := len(e.mu), e.factor.Cols
	p := kernel.NewProgram()
	state, out, z := p.Argument(), p.Argument(), p.Scratch(cols+1)
	l := p.Loop((cols + 1) / 2)
	source := random.In(l, state, 0)
	l.Store(z.Each(0, 2), source.Normal())
	l.Store(z.Each(1, 2), source.Normal())
	l = p.Loop(dim)
	l.Store(out.Each(0, 1), l.Broadcast(p.Data(numbersOf(e.mu)).Each(0, 1)))
	for first := 0; first < dim; first += rowsAtOnce {
		rows, used := min(rowsAtOnce, dim-first), cols
		if !e.singular { // the factor is triangular
			used = first + rows
		}
		weights := p.Data(tabulate(rows*used, func(i int) float64 { return e.factor.At(first+i%rows, i/rows).Float() }))
		l = p.Loop(used)
		for i := range rows {
			l.Accumulate(out.At(first+i), l.Broadcast(weights.Each(i, rows)), l.Load(z.Each(0, 1)))
		}
	}
	k := p.Compile(lanes)
	return recipe{dim * lanes, func() producer {
		m, columns := k.NewMachine(), kernel.Aligned(dim*lanes)
		return func(s *streams, dst []float64) int {
			m.Run(0, s.lanes, columns)
			return gatherLanes(dst, columns, dim, false)
		}
	}}
}

// colour overwrites z with mu + factor·z, for a lower triangular factor.
func colour(z, mu, factor []float64) {
	for i := len(z) - 1; i >= 0; i-- {
		sum := 0.0
		for j, weight := range factor[i*len(z):][:i+1] {
			sum += float64(weight * z[j]) // never fused, so that every architecture agrees
		}
		z[i] = sum + mu[i]
	}
}

// NewMultiStudentT returns the multivariate t distribution with nu degrees of freedom. Its scale
// matrix is like the covariance of [NewMultiNormal].
func NewMultiStudentT(nu float64, mu []float64, scale [][]float64) (*Multivariate, error) {
	e, err := newEllipse("multi_student_t", mu, scale)
	if err != nil {
		return nil, err
	}
	standard, err := NewStudentT(nu, 0, 1)
	if err != nil {
		return nil, fmt.Errorf("multi_%w", err)
	}
	freedom := graph.Const(nu)
	d := e.distribution(func(deviation, l linalg.Matrix) graph.Value {
		return density.MultiStudentTCholesky(deviation, freedom, l)
	}, func(square float64) float64 {
		return (nu + float64(len(mu))) / 2 * scalar.Log1p(square/nu)
	}, standard.Mean(), standard.Variance())
	d.build = func(d density.Drawer) []graph.Value { return density.DrawMultiStudentT(d, freedom, e.mu, e.factor) }
	return d, nil
}
