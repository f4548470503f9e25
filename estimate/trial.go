package estimate

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
)

// A trial is a short run of a plan.
type trial struct {
	*plan
	*worker
	tally tally
	err   float64 // the standard error
}

// start returns a worker for one block of new Sobol points.
func (p *pilot) start(points int, shifted bool, build func(*random.Source) sample) *worker {
	p.trials, p.evaluations = p.trials+1, p.evaluations+int64(points)
	return newSampler(design{seed: p.settings.Seed, key: keyPilot + p.trials, sobol: true, shifted: shifted, points: points, blocks: 1}, build).newWorker()
}

// survey runs one block of new Sobol points, whose values need not be finite.
func (p *pilot) survey(points int, build func(*random.Source) sample) *worker {
	w := p.start(points, false, build)
	w.run(0)
	return w
}

func (p *pilot) try(plan *plan, points int, build func(*random.Source) sample) (trial, error) {
	w := p.start(points, plan.shifted(p.space.dim), build)
	t, err := p.runBlock(plan, w, 0)
	return trial{plan, w, t, describe(t.Columns[columnValue].Lanes[:]).SD / math.Sqrt(lanes-1)}, err
}

// size returns the moments of the absolute values.
func (t trial) size() *moments { return &t.tally.Columns[columnSize] }

// scale returns the size of the answer or, if the values nearly cancel, a share of theirs.
func (t trial) scale() float64 {
	y := &t.tally.Columns[columnValue]
	return max(math.Abs(y.Mean), math.Hypot(y.Mean, y.SD)/100)
}

// thin reports whether few of the points carry the function, or one of its parts. Crowded points show where
// parts grow far larger than the whole and cancel, as in (1 − cos x)/x²; those do not count.
func (t trial) thin() bool {
	n := float64(t.points)
	return slices.ContainsFunc(t.tally.Columns[columnSize:], func(part moments) bool {
		return part.effective() < max(rareShare, min(fewestCarry/n, 1.0/16)) && !(t.Crowded && part.Mean > 100*t.size().Mean)
	})
}

// tailIndex returns the Hill index of the most extreme values.
func (t trial) tailIndex() float64 {
	const size = 64
	e := newExtremes(size)
	t.scan(t.tally, columnValue, &e)
	_, index := e.heavier(int64(t.points), t.tally.Columns[columnValue].Mean)
	return index
}

// longTailed reports whether some values are far above the rest, in a tail that falls off slowly.
func (t trial) longTailed() bool {
	const far = 4
	return slices.Max(t.largestOfLanes()) > far*t.size().Mean && t.tailIndex() > doubtfulTail
}

func (t trial) largestOfLanes() []float64 {
	return row(t.sums, t.columns[columnSize]*sumRows+rowHigh)[:]
}

// contradicts reports whether the trials disagree, as they do if one has missed mass.
func (t trial) contradicts(other trial) bool {
	const mostErrors = 5
	return math.Abs(t.tally.Columns[columnValue].Mean-other.tally.Columns[columnValue].Mean) > mostErrors*math.Hypot(t.err, other.err)
}

// effort is in proportion to the root of the time that a plan needs to reach a given error.
func (p *pilot) effort(t trial) float64 {
	return t.err * math.Sqrt(float64(t.points)*float64(costOf(p.measure(t.plan))))
}

// goodEnough reports whether adapting further would cost more than it is likely to save, if it
// costs as much as so many grids.
func (p *pilot) goodEnough(t trial, grids float64) bool {
	const fallsSoon = 12 // how far an error falls in the time that a grid takes to fit
	if y := &t.tally.Columns[columnValue]; p.settings.N > 0 {
		return t.err <= grids*3*defaultError*math.Hypot(y.Mean, y.SD)
	}
	return t.err <= grids*fallsSoon*p.relError()*t.scale()
}

// partSizes builds the weighted size of each term of a formula, if it has several.
func (p *pilot) partSizes(at point) (sizes []value) {
	if p.f.event || p.f.formula == nil || !p.f.formula.HasParts() {
		return nil
	}
	if parts := p.parts(at.x); len(parts) > 1 {
		for _, part := range parts {
			size := exp(part.log.Add(at.logWeight))
			sizes = append(sizes, size.IsFinite().And(at.void.Not()).Select(size, zero))
		}
	}
	return sizes
}

// steep reports whether the weighted function is far larger near the faces and corners of the cube
// than in a trial. The points come no nearer than 1e-8, where the rounding in a difference can look
// like a pole, unless a random variable may make the function jump farther out.
func (p *pilot) steep(t trial, weighted func(u []value) value) bool {
	const farLarger = 20
	depth := 3.55
	if p.random && p.job().Jumps {
		depth = 4.4
	}
	nearEdges := p.survey(p.points/16, func(src *random.Source) sample {
		u := uniforms(src, p.space.dim)
		for i := range u {
			t := u[i].Shift(-0.5)
			gap := t.Square().FMA(graph.Const(-depth), one).Max(graph.Const(0.0122)).Square().Square().Square().Scale(0.5)
			u[i] = t.Less(zero).Select(gap, one.Sub(gap))
		}
		y := weighted(u).Abs()
		return sample{kept: []value{y.IsFinite().Select(y, zero)}}
	}).column(0)
	largest := slices.Sorted(slices.Values(t.largestOfLanes()))
	return slices.Max(nearEdges) > farLarger*largest[lanes/2] // one lane may have been lucky
}
