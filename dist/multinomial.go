package dist

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/rng"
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
		draw:       chainBinomials(chances, n),
		mean:       func(i int) float64 { return n * share(i) },
		covariance: func(i, j int) float64 { return n * oneTrialCovariance(share, i, j) },
	}
	const trialsPerBinomial = 24 // at equal cost
	d.bulk = func() recipe {
		if n <= trialsPerBinomial*float64(len(p)) {
			return tallyTrials(chances, int(n))
		}
		return inPlainGo(drawsPerTurn(len(p))*len(p), d.draw)
	}
	return d, nil
}

func drawsPerTurn(dim int) int { return max(1, bufferSize/dim) }

// tallyTrials draws each trial by itself.
func tallyTrials(weights []float64, n int) recipe {
	dim, categories := len(weights), newAliasTable(weights).recipe(0)
	turn := drawsPerTurn(dim) * dim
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

// chainBinomials returns the function that gives each category its binomial share of the trials that
// are left. It makes as many draws as counts holds, side by side, so that none waits on itself.
func chainBinomials(weights []float64, n float64) func(r *rng.Stream, counts []float64) {
	last := len(weights) - 1
	rest := make([]float64, len(weights))
	for i := last; i > 0; i-- {
		rest[i-1] = rest[i] + weights[i]
	}
	binomial, _ := NewBinomial(0, 0)
	return func(r *rng.Stream, counts []float64) {
		for draw := last; draw < len(counts); draw += len(weights) {
			counts[draw] = n
		}
		for i, own := range weights[:last] {
			// The smaller of the two chances has all its digits.
			chance := min(own, rest[i]) / max(own+rest[i], math.SmallestNonzeroFloat64)
			for draw := range slices.Chunk(counts, len(weights)) {
				k, _ := binomial.DrawWith(r, draw[last], chance)
				if own > rest[i] {
					k = draw[last] - k
				}
				draw[i], draw[last] = k, draw[last]-k
			}
		}
	}
}
