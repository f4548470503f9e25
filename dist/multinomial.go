package dist

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
)

// NewMultinomial returns the distribution of the counts of n trials, whose chances are in
// proportion to theta.
func NewMultinomial(theta []float64, n float64) (*Multivariate, error) {
	chances, err := scaleWeights("multinomial", "theta", theta)
	if err = cmp.Or(err, checkNumber("multinomial", "N", n, density.Count)); err != nil {
		return nil, err
	}
	total := floats.SumCompensated(chances)
	share := func(i int) float64 { return chances[i] / total }
	p := density.Numbers(tabulate(len(chances), share))
	d := &Multivariate{
		shape:    []int{len(p)},
		discrete: true,
		logProb: func(x []float64) float64 {
			if checkVector("", "", x, density.Count) != nil || floats.Sum(x) != n {
				return math.Inf(-1)
			}
			return density.Multinomial(density.Numbers(x), p).Float()
		},
		draw:       func(d density.Drawer) []graph.Value { return density.DrawMultinomial(d, graph.Const(n), p) },
		mean:       func(i int) float64 { return n * share(i) },
		covariance: func(i, j int) float64 { return n * oneTrialCovariance(share, i, j) },
	}
	const trialsPerBinomial = 24 // at equal cost
	const mostChained = 1 << 16  // a draw for each lane must fit in memory
	if n <= trialsPerBinomial*float64(len(p)) {
		d.bulk = func() recipe { return tallyTrials(chances, int(n)) }
	} else if len(p) <= mostChained {
		d.bulk = func() recipe { return chainBinomials(chances, n) }
	}
	return d, nil
}

// tallyTrials draws each trial by itself.
func tallyTrials(weights []float64, n int) recipe {
	dim, categories := len(weights), newAliasTable(weights).recipe(0)
	turn := max(1, batchSize/2/dim) * dim
	return recipe{turn, func() producer {
		draw, buffer := categories.newProducer(), kernel.Aligned(bufferSize)
		return func(s *streams, dst []float64) int {
			clear(dst[:turn])
			var trials []float64
			for counts := range slices.Chunk(dst[:turn], dim) {
				for range n {
					if len(trials) == 0 {
						trials = buffer[:draw(s, buffer)]
					}
					counts[int(trials[0])]++
					trials = trials[1:]
				}
			}
			return turn
		}
	}}
}

// chainBinomials makes a draw in each lane, by a loop that gives each category its binomial share of
// the trials that are left.
func chainBinomials(weights []float64, n float64) recipe {
	dim, rest := len(weights), make([]float64, len(weights))
	for i := dim - 1; i > 0; i-- {
		rest[i-1] = rest[i] + weights[i]
	}
	p := kernel.NewProgram()
	state, out := p.Argument(), p.Argument()
	left := out.At(dim - 1) // the last category takes them
	p.Loop(1).Store(left, graph.Const(n))
	l := p.Loop(dim - 1)
	own, others := l.Broadcast(p.Data(weights).Each(0, 1)), l.Broadcast(p.Data(rest).Each(0, 1))
	counts := density.DrawMultinomial(density.NewAttempt(random.In(l, state, 0)), l.Load(left), []graph.Value{own, others})
	l.Store(out.Each(0, 1), counts[0])
	l.Store(left, counts[1])
	return drawInEachLane(p, dim)
}
