package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A bell is a proposal for an integral over the whole of space, in the problem's own variables. It is
// normal for 2.6 standard deviations, and then has exponential tails and at last Cauchy's. Being one
// smooth map, it keeps Sobol points at their best for an integrand with a Gaussian factor.
type bell component

func (b *bell) point(u []value) point {
	// With s = −log 4pq, the normal quantile is nearly (p − q)·(√(π/2) + rise·s).
	const centre, rise, cauchy, together = 1.2533, 0.345, 2e-5, 8
	at, volume := point{inLogs: true, logWeight: graph.Const((*component)(b).logVolume())}, one
	standard := make([]value, len(u))
	for i := range u {
		t, both := u[i].Scale(2).Shift(-1), u[i].Mul(one.Sub(u[i]))
		inverse := both.Inverse()
		tail := inverse.Scale(cauchy)
		size := vmath.LogPositive(both.Scale(4)).FMA(graph.Const(-rise), tail.Shift(centre))
		standard[i] = t.Mul(size)
		volume = volume.Mul(t.Square().Mul(inverse).FMA(tail.Shift(rise), size.Scale(2)))
		if (i+1)%together == 0 || i+1 == len(u) {
			at.logWeight, volume = at.logWeight.Add(vmath.LogPositive(volume)), one
		}
		row := b.Factor[i]
		at.x = append(at.x, graph.Dot(graph.Const(b.Mean[i]), len(row), func(j int) (value, value) {
			return graph.Const(row[j]), standard[i+1-len(row)+j]
		}))
	}
	return at
}

// scaled returns the bell with its widths multiplied.
func (b *bell) scaled(by float64) *bell {
	scaled := &bell{Mean: b.Mean}
	for _, row := range b.Factor {
		scaled.Factor = append(scaled.Factor, floats.ScaleTo(make([]float64, len(row)), by, row))
	}
	return scaled
}

// logWeight builds about the weight of a point, as if the bell's tails were those of a wider normal
// distribution.
func (b *bell) logWeight(x []value) value {
	const logSqrt2Pi = 0.9189385332046727
	c, dim := (*component)(b), float64(len(x))
	half := c.distance(x).Scale(0.5)
	return half.Min(half.Scale(0.75).Shift(dim / 4)).Shift(math.FMA(dim, logSqrt2Pi, c.logVolume()))
}

// fitBell fits a bell to a search's points, and then to its own. The trial has no plan unless the
// bell suits the function and reaches all that the search found.
func (p *pilot) fitBell(found cloud) trial {
	const promising, suits = 0.2, 0.4 // effective shares of the points
	const mostRounds, worthMore, narrower, mostNarrowed = 12, 1.2, 0.94, 3
	line := Box(Range{Low: math.Inf(-1), High: math.Inf(1)})
	x := cloud(slices.Collect(slices.Chunk(
		cloud{slices.Concat(found...)}.evaluate(func(z []value) value { return line.fromNormal(z).x[0] }), found.size())))
	t, effective := p.tryBell(new(bell(newCluster(x).component)))
	patience := 1 + len(x)/fewDims // in many dimensions the search's points can be a poor start
	for round, setbacks, most := 0, 0, effective; round < patience*mostRounds && effective > 0 && setbacks < 2*patience; round++ {
		weights := slices.Clone(t.column(columnSize))
		floats.Scale(1/slices.Max(weights), weights)
		evidence := 0.0
		for range patience {
			evidence, _ = temper(weights, float64(20*len(x)))
		}
		if evidence < float64(2*len(x)+8) {
			break
		}
		fitted, _ := cloud(t.kept()).fit(weights, evidence)
		settled := effective > suits
		if t, effective = p.tryBell(new(bell(fitted))); settled {
			break
		}
		if setbacks++; effective > worthMore*most {
			setbacks, most = 0, effective
		}
	}
	if effective < suits || t.longTailed() {
		return trial{}
	}
	// Sobol points do best when the weights are smoothest, which for a wavy function is not when they
	// vary least.
	for i := 0; i < mostNarrowed && !p.goodEnough(t, 1); i++ {
		next, effective := p.tryBell(t.Bell.scaled(narrower))
		if effective < promising || next.err > t.err || next.longTailed() {
			break
		}
		t = next
	}
	if p.unreached(x, t.size(), lost, func(x []value) value { return p.at(point{x: x}.times(t.Bell.logWeight(x))) }).size() >= snapshots {
		return trial{}
	}
	return t
}

// tryBell keeps the points. It returns their effective share, or 0 if the function has no value at one.
func (p *pilot) tryBell(b *bell) (t trial, effective float64) {
	t, err := p.try(&plan{Sobol: true, Bell: b}, p.points, func(src *random.Source) sample {
		at := b.point(uniforms(src, p.space.dim))
		y := p.at(at)
		return sample{[]value{y, y.Abs()}, at.x}
	})
	if err != nil {
		return t, 0
	}
	return t, t.size().effective()
}
