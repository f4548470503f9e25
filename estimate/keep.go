package estimate

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/sketch"
)

// A Point is one of the points of an estimate.
type Point struct {
	X        []float64
	Value    float64 // of the function
	Weighted float64 // what it adds to the mean that is the estimate
}

// keep returns the first points of the estimate.
func (in *integrand) keep(p *plan, points int64) []Point {
	kept := make([]Point, max(0, min(int64(in.settings.Keep), points, blockSize)))
	if len(kept) == 0 {
		return nil
	}
	d := in.design(p, (len(kept)+lanes-1)/lanes*lanes, 1)
	w := newSampler(d, in.show(p)).newWorker()
	w.run(0)
	columns, dim := w.kept(), in.space.dim
	for i := range kept {
		kept[i] = Point{make([]float64, dim), columns[dim][i], w.column(columnValue)[i]}
		for j := range dim {
			kept[i].X[j] = columns[j][i]
		}
	}
	return kept
}

// A Spread describes the distribution of a function of random variables.
type Spread struct {
	SD        float64   // +Inf if the variance appears infinite
	Quantiles []float64 // at the chances asked for
	Points    int64     // the Sobol points that it comes from, which are not the estimate's
}

// spread describes the function's values. Sketching them costs more than most formulas do, so it
// takes points of its own, no more than are needed.
func (in *integrand) spread(p *plan, points int64) *Spread {
	const fewest, most = 1 << 10, 1 << 20
	if len(in.settings.Quantiles) == 0 || !in.random || in.unnormalised != nil {
		return nil
	}
	n := roundDown(max(fewest, min(points, most)))
	d := design{seed: in.settings.Seed, key: keySpread, sobol: true, points: int(min(n, blockSize)), blocks: max(1, n/blockSize)}
	w := newSampler(d, func(src *random.Source) sample {
		return sample{measured: []value{in.at(in.space.fromUniform(uniforms(src, in.space.dim)))}}
	}).newWorker()
	var total tally
	var quantiles *sketch.Quantiles
	e := newExtremes(tailSize)
	for block := int64(0); block < d.blocks && in.ctx.Err() == nil; block++ {
		if w.run(block); block == 0 {
			quantiles = sketch.NewQuantiles(w.column(columnValue))
		}
		t := w.tally(block)
		total.add(t)
		quantiles.Add(w.column(columnValue))
		w.scan(t, columnValue, &e)
	}
	if in.ctx.Err() != nil {
		return nil
	}
	s := &Spread{total.Columns[columnValue].SD, slices.Clone(in.settings.Quantiles), total.Points}
	if tail, index := e.heavier(total.Points, total.Columns[columnValue].Mean); index > heavyTail && paretoK(tail) > endedTail {
		s.SD = math.Inf(1)
	} else if p.Mixture != nil {
		s.SD = in.weightedSD(p.Mixture, d, total.Columns[columnValue].Mean)
	}
	for i, chance := range s.Quantiles {
		s.Quantiles[i] = quantiles.At(chance)
	}
	return s
}

// weightedSD takes the sd from a mixture's points, which reach the rare values that may dominate it.
func (in *integrand) weightedSD(m *mixture, d design, near float64) float64 {
	const mostBlocks = 16
	w := newSampler(d, func(src *random.Source) sample {
		at, _ := in.far(m, m.draw(src))
		root := in.value(at.x).Shift(-near).Mul(exp(at.logWeight.Scale(0.5)))
		return sample{measured: []value{root.IsFinite().Select(root, zero)}}
	}).newWorker()
	var total tally
	for block := range min(d.blocks, mostBlocks) {
		w.run(block)
		total.add(w.tally(block))
	}
	return math.Hypot(total.Columns[0].Mean, total.Columns[0].SD)
}
