package dist

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/random"
)

// NewDirichlet returns the distribution on the simplex with density ∝ Π x[i]^(alpha[i] − 1).
func NewDirichlet(alpha []float64) (*Multivariate, error) {
	if err := checkVector("dirichlet", "alpha", alpha, density.Positive); err != nil {
		return nil, err
	}
	a, total := density.Numbers(alpha), floats.SumCompensated(alpha)
	if err := checkNumber("dirichlet", "the sum of alpha", total, density.Positive); err != nil {
		return nil, err
	}
	share := func(i int) float64 { return a[i].Float() / total }
	d := &Multivariate{
		shape: []int{len(a)},
		logProb: func(x []float64) float64 {
			if slices.Min(x) < 0 || math.Abs(floats.SumCompensated(x)-1) > linalg.Tolerance {
				return math.Inf(-1)
			}
			return density.Dirichlet(density.Numbers(x), a).Float()
		},
		build:      func(d density.Drawer) []graph.Value { return density.DrawDirichlet(d, a) },
		mean:       share,
		covariance: func(i, j int) float64 { return oneTrialCovariance(share, i, j) / (total + 1) },
	}
	// Shapes that sum to 1 or more cannot all underflow.
	if len(a) >= 4*lanes && total >= 1 {
		d.bulk = func() recipe { return longDirichlet(numbersOf(a)) }
	}
	return d, nil
}

// longDirichlet makes one draw at a time, with its gamma variates side by side in the lanes.
// Go draws the few that are rejected there.
func longDirichlet(alpha []float64) recipe {
	const rows = 2 // a turn, which share a pair of normals
	dim, turns := len(alpha), (len(alpha)-1)/(rows*lanes)+1
	room := turns * rows * lanes
	p := kernel.NewProgram()
	state, out, shapes := p.Argument(), p.Argument(), p.Data(append(alpha, slices.Repeat([]float64{1}, room-dim)...))
	l := p.Loop(turns)
	source, least := density.InLanes(random.In(l, state, 0)), slices.Min(alpha)
	for i := range rows {
		l.Store(out.Each(i, rows), density.AttemptGamma(source, l.Load(shapes.Each(i, rows)), least, slices.Max(alpha)))
	}
	k := p.Compile(lanes)
	gamma, _ := NewGamma(1, 1)
	return recipe{room, func() producer {
		m := k.NewMachine()
		return func(s *streams, dst []float64) int {
			m.Run(0, s.lanes, dst)
			for i, x := range dst[:dim] {
				if math.IsNaN(x) {
					dst[i], _ = gamma.DrawWith(&s.scalar, alpha[i], 1) // the shapes have been checked
				}
			}
			clear(dst[dim:room])
			var a, b, c, d float64 // floats.Sum would add in an order that depends on where dst starts
			for x := dst[:room]; len(x) >= 4; x = x[4:] {
				a, b, c, d = a+x[0], b+x[1], c+x[2], d+x[3]
			}
			floats.Scale(1/(a+b+c+d), dst[:dim])
			return dim
		}
	}}
}

func oneTrialCovariance(share func(i int) float64, i, j int) float64 {
	if i == j {
		return share(i) * (1 - share(i))
	}
	return -share(i) * share(j)
}
