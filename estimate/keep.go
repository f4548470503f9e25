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
	Quantiles []float64 // at the probabilities asked for
	Points    int64     // the Sobol points that it comes from, which are not the estimate's
}

// spread describes the function's values. Sketching them costs more than most formulas do, so it
// takes points of its own, no more than are needed.
func (in *integrand) spread(p *plan, points int64) *Spread {
	const fewest, most = 1 << 10, 1 << 20
	if len(in.settings.Quantiles) == 0 || !in.random || in.unnormalised != nil {
		return nil
	}
	build := func(src *random.Source) value { return in.at(in.space.fromUniform(uniforms(src, in.space.dim))) }
	n := roundDown(max(fewest, min(points, most), in.spareBlocks(build)/2*blockSize))
	d := design{seed: in.settings.Seed, key: keySpread, sobol: true, points: int(min(n, blockSize)), blocks: max(1, n/blockSize)}
	var quantiles *sketch.Quantiles
	total, e := in.sweep(d, build, func(values []float64) {
		if quantiles == nil {
			quantiles = sketch.NewQuantiles(values)
		}
		quantiles.Add(values)
	})
	if in.ctx.Err() != nil {
		return nil
	}
	s := &Spread{total.Columns[columnValue].SD, slices.Clone(in.settings.Quantiles), total.Points}
	if e.check(total.Points, total.Columns[columnValue].Mean).Heavy {
		s.SD = math.Inf(1)
	} else if p.fitted() != nil {
		s.SD = in.weightedSD(p.fitted(), d, total.Columns[columnValue].Mean)
	}
	for i, probability := range s.Quantiles {
		s.Quantiles[i] = quantiles.At(probability)
	}
	return s
}

// weightedSD takes the sd from a fitted proposal's points, which reach the rare values that may dominate it.
func (in *integrand) weightedSD(m proposal, d design, near float64) float64 {
	const mostBlocks = 16
	d.blocks = min(d.blocks, mostBlocks)
	total, _ := in.sweep(d, func(src *random.Source) value {
		at, _ := in.far(m.draw(src))
		root := in.value(at.x).Shift(-near).Mul(exp(at.logWeight.Scale(0.5)))
		return root.IsFinite().Select(root, zero)
	}, nil)
	return math.Hypot(total.Columns[columnValue].Mean, total.Columns[columnValue].SD)
}

const mostSpare = 16

// spareBlocks returns how many blocks of a value take too little time to notice. A Go function may
// be slow, and so has none.
func (in *integrand) spareBlocks(build func(*random.Source) value) int64 {
	const instructions = 1 << 28
	if in.f.formula == nil {
		return 0
	}
	cost := costOf(func(src *random.Source) sample { return sample{measured: []value{build(src)}} })
	return min(mostSpare, instructions/blockSize/int64(max(1, cost)))
}

// checkTail judges the tail of a short run from many more points, if a formula makes that cheap. The
// largest of a few skewed values look like a heavy tail, and a few values can miss one.
func (r *Run) checkTail(points int64) (none tailCheck) {
	s := r.state
	if 2*points >= mostSpare*blockSize || s.Job.Event && !s.Job.Proposal || s.Job.Constant {
		return none
	}
	if whole := s.whole(); s.Shard.Count == 0 { // a shard cannot tell whether the check will be wanted
		if y := whole.Ledger.total(math.MaxInt64).Columns[columnValue]; !whole.Extremes[columnValue].doubtful(points, &y) {
			return none
		}
	}
	build := func(src *random.Source) value { return r.measure(s.Plan)(src).measured[columnValue] }
	d := r.design(s.Plan, blockSize, r.spareBlocks(build))
	if d.key = keyTail; d.blocks*blockSize <= 2*points {
		return none
	}
	total, e := r.sweep(d, build, nil)
	if !isFinite(total.Columns[columnValue].Mean) {
		return none
	}
	return e.check(total.Points, total.Columns[columnValue].Mean)
}

// sweep sums a value over the blocks of a design, or over the first if it is cancelled. It shows each
// block's values to see, unless that is nil.
func (in *integrand) sweep(d design, build func(*random.Source) value, see func(values []float64)) (total tally, e extremes) {
	w := newSampler(d, func(src *random.Source) sample { return sample{measured: []value{build(src)}} }).newWorker()
	defer w.release()
	e = newExtremes(tailSize)
	for block := int64(0); block == 0 || block < d.blocks && in.ctx.Err() == nil; block++ {
		w.run(block)
		t := w.tally(block)
		total.add(t)
		if w.scan(t, columnValue, &e); see != nil {
			see(w.column(columnValue))
		}
	}
	return total, e
}
