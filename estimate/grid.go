package estimate

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
)

const (
	gridBins     = graph.SmallTable
	mostGridDims = 100 // beyond this, the noise of the fits outweighs their gain
)

// A grid stretches each axis of the unit cube so that its bins get equal shares of the points, as in
// Lepage's VEGAS. The stretch is a cubic in each bin, with a continuous slope: the steps of the
// usual one would spoil Sobol points. A nil grid leaves the cube as it is.
type grid []axis

// An axis is the edges of its bins, from 0 to 1.
type axis [gridBins + 1]float64

// cubics returns the coefficients of the stretch in each bin, from the constant up. Slopes that are
// harmonic means of the widths beside them keep it rising (Fritsch and Butland, 1984).
func (a *axis) cubics() (c [4][gridBins]float64) {
	width := func(bin int) float64 { return a[bin+1] - a[bin] }
	var slopes axis
	for i := 1; i < gridBins; i++ {
		slopes[i] = 2 / (1/width(i-1) + 1/width(i))
	}
	end := func(bin, inner int) float64 { return width(bin) * min(2, width(bin)/slopes[inner]) }
	slopes[0], slopes[gridBins] = end(0, 1), end(gridBins-1, gridBins-1)
	for bin := range gridBins {
		w, left, right := width(bin), slopes[bin], slopes[bin+1]
		c[0][bin], c[1][bin], c[2][bin], c[3][bin] = a[bin], left, 3*w-2*left-right, left+right-2*w
	}
	return c
}

// stretch returns where a point of the cube goes, and the volume that it then stands for.
func (g grid) stretch(u []value) (v []value, slope value) {
	if g == nil {
		return u, one
	}
	v, slope = make([]value, len(u)), one
	for i := range u {
		place := u[i].Scale(gridBins)
		t, bin := place.Sub(place.Floor()), place.Floor().Shift(1<<52)
		var c [4]value
		for k, coefficients := range g[i].cubics() {
			c[k] = graph.NewTable(coefficients[:]).Lookup(bin)
		}
		inner := c[3].FMA(t, c[2])
		secant := inner.FMA(t, c[1])
		v[i] = secant.FMA(t, c[0]).Min(graph.Const(1 - 0x1p-53))
		slope = slope.Mul(c[3].FMA(t, inner).FMA(t, secant).Scale(gridBins))
	}
	return v, slope
}

// refine returns the grid under which each bin would hold an equal share of the root mean square of
// the weighted values, given a trial of g.
func (g grid) refine(trial *worker) grid {
	const leastShare = 0.15 // of the mean, so that a bin that looked empty is still visited
	refined := make(grid, trial.dims)
	for d, need := range trial.squaresByBin() {
		total := leastRange
		for bin := range need {
			need[bin] = math.Sqrt(need[bin])
			total += need[bin]
		}
		var reached axis
		for bin := range need {
			reached[bin+1] = reached[bin] + max(need[bin], leastShare*total/gridBins)
		}
		for edge, bin := 1, 0; edge < gridBins; edge++ {
			goal := reached[gridBins] * float64(edge) / gridBins
			for reached[bin+1] < goal {
				bin++
			}
			refined[d][edge] = g.at(d, bin, (goal-reached[bin])/(reached[bin+1]-reached[bin]))
		}
		refined[d][gridBins] = 1
	}
	return refined
}

// squaresByBin returns, for each axis, the sums of the squared values in each bin, up to a factor.
// Making the points again is quicker than storing them.
func (w *worker) squaresByBin() [][gridBins]float64 {
	y, largest := w.column(columnValue), max(slices.Max(row(w.sums, rowHigh)[:]), -slices.Min(row(w.sums, rowLow)[:]), leastRange)
	sums, words := make([][gridBins]float64, w.dims), make([][lanes]uint64, w.dims)
	for d := range words {
		for lane, points := range w.scrambles {
			words[d][lane] = points.Word(0, d)
		}
	}
	for turn := range w.turns {
		var squares [lanes]float64
		for lane, v := range row(y, turn) {
			squares[lane] = (v / largest) * (v / largest)
		}
		for d := range sums {
			sum, word, steps := &sums[d], &words[d], row(w.directions, w.direction(d, turn))
			for lane := range lanes {
				sum[word[lane]/(1<<64/gridBins)] += squares[lane]
				word[lane] ^= math.Float64bits(steps[lane])
			}
		}
	}
	return sums
}

// at returns where the grid puts the point that is a share t of the way through a bin.
func (g grid) at(d, bin int, t float64) float64 {
	if g == nil {
		return (float64(bin) + t) / gridBins
	}
	c := g[d].cubics()
	return c[0][bin] + t*(c[1][bin]+t*(c[2][bin]+t*c[3][bin]))
}

// tryGrid tries Sobol points stretched by a grid. Without one it also measures each part.
func (p *pilot) tryGrid(g grid) (trial, error) {
	t, err := p.try(&plan{Sobol: true, Grid: g}, p.points, func(src *random.Source) sample {
		u, slope := g.stretch(uniforms(src, p.space.dim))
		at := p.space.fromUniform(u)
		out := sample{measured: []value{p.at(at).Mul(slope)}}
		if g != nil {
			return out
		}
		out.measured = append(out.measured, out.measured[0].Abs())
		out.measured = append(out.measured, p.partSizes(at)...)
		return out
	})
	p.reusable = append(p.reusable, t)
	return t, err
}

// refineGrid fits grids for as long as that helps, and returns the best trial.
func (p *pilot) refineGrid(best trial) (trial, error) {
	const mostRounds, worthKeeping, worthMore = 4, 0.8, 0.4
	for round := 0; round < mostRounds && p.space.dim <= mostGridDims; round++ {
		next, err := p.tryGrid(best.Grid.refine(best.worker))
		if err != nil || next.err > worthKeeping*best.err {
			return best, err
		}
		next.Method, next.Reason = Adaptive, "a grid on each axis lowers the error"
		if next.err > worthMore*best.err || p.goodEnough(next, 1) {
			return next, nil
		}
		best = next
	}
	return best, nil
}
