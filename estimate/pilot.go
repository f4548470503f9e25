package estimate

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
)

// A pilot makes the plan. What it decides depends on N only if that is small, so that an extended
// run has the bits of an unbroken one.
type pilot struct {
	*integrand
	points      int // of a trial
	trials      uint64
	evaluations int64
	grids       []trial
}

const (
	trialPoints = 8192
	// A search follows if so few of a trial's points carry the function, or a part of it.
	rareShare   = 0.01
	fewestCarry = 64

	doubtfulTail, alarmingTail = 0.3, 0.42 // Hill indices
	searchOverGrid             = 6         // their costs
)

// plan returns the plan, and the worker of its trial if the estimate can use that too.
func (in *integrand) plan() (*plan, *worker, error) {
	p := &pilot{integrand: in, points: trialPoints}
	if n := in.settings.N; n > 0 {
		p.points = int(max(512, min(trialPoints, int64(1)<<bits.Len64(uint64(n/16)))))
	}
	chosen, err := p.choose()
	if err != nil {
		return nil, nil, err
	}
	if chosen.Pilot = p.evaluations; in.settings.method() != "" {
		chosen.Method, chosen.Reason = in.settings.method(), ""
	}
	var tried *worker
	for _, t := range p.grids {
		if t.plan == chosen && t.points == blockSize && t.summed <= 2 {
			tried = t.worker
		} else {
			t.release()
		}
	}
	return chosen, tried, nil
}

// start returns a worker for one block of new Sobol points.
func (p *pilot) start(points int, build func(*random.Source) sample) *worker {
	p.trials, p.evaluations = p.trials+1, p.evaluations+int64(points)
	return newSampler(design{seed: p.settings.Seed, key: keyPilot + p.trials, sobol: true, points: points, blocks: 1}, build).newWorker()
}

// survey runs one block of new Sobol points, whose values need not be finite.
func (p *pilot) survey(points int, build func(*random.Source) sample) *worker {
	w := p.start(points, build)
	w.run(0)
	return w
}

// A trial is a short run of a plan.
type trial struct {
	*plan
	*worker
	tally tally
	err   float64 // the standard error
}

func (p *pilot) try(plan *plan, points int, build func(*random.Source) sample) (trial, error) {
	w := p.start(points, build)
	t, err := p.runBlock(plan, w, 0)
	return trial{plan, w, t, describe(t.Columns[columnValue].Lanes[:]).SD / math.Sqrt(lanes-1)}, err
}

func (p *pilot) choose() (*plan, error) {
	switch method := p.settings.method(); {
	case p.settings.proposes():
		return p.planImportance(), nil
	case method == Plain || method == QMC:
		return p.planControls(&plan{Sobol: method == QMC})
	case method == Importance || method == Rare:
		return p.planMixture("")
	}
	even, err := p.tryGrid(nil)
	if err != nil {
		return nil, err
	}
	if reason := p.hidden(even); reason != "" {
		return p.planMixture(reason)
	}
	even.Method, even.Reason = QMC, "the pilot found nothing that adapting would help"
	if even.tally.Columns[columnValue].SD == 0 && !p.f.event && !p.job().Constant {
		return p.planFlat(even)
	}
	growing := even.tailIndex() > doubtfulTail
	if !growing && (p.f.event || p.goodEnough(even, 1)) && p.settings.method() == "" {
		return even.plan, nil
	}
	best, err := p.refineGrid(even)
	if err != nil {
		return nil, err
	}
	switch index := best.tailIndex(); {
	case growing && index > alarmingTail:
		return p.planMixture("the pilot's largest values suggest a pole or a long tail")
	case p.goodEnough(best, searchOverGrid) && (!growing || index <= doubtfulTail):
		return best.plan, nil
	}
	fitted, err := p.fitMixture()
	if err == nil && fitted.plan != nil && (p.effort(fitted) < p.effort(best) || fitted.contradicts(best)) {
		fitted.Method, fitted.Reason = Adaptive, "a fitted mixture lowered the pilot's error"
		return fitted.plan, nil
	}
	return best.plan, err
}

// goodEnough reports whether adapting further would cost more than it is likely to save, if it
// costs as much as so many grids.
func (p *pilot) goodEnough(t trial, grids float64) bool {
	const fallsSoon = 12 // how far an error falls in the time that a grid takes to fit
	y, s := &t.tally.Columns[columnValue], &p.settings
	size := math.Hypot(y.Mean, y.SD)
	if s.N > 0 {
		return t.err <= grids*3*defaultError*size
	}
	return t.err <= grids*fallsSoon*cmp.Or(s.RelError, defaultError)*max(math.Abs(y.Mean), size/100)
}

// tailIndex returns the Hill index of the most extreme values.
func (t trial) tailIndex() float64 {
	const size = 64
	e := newExtremes(size)
	t.scan(t.tally, columnValue, &e)
	_, index := e.heavier(int64(t.points), t.tally.Columns[columnValue].Mean)
	return index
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
		if p.f.event || p.f.formula == nil || !p.f.formula.HasParts() {
			return out
		}
		if parts := p.parts(at.x); len(parts) > 1 {
			for _, part := range parts {
				size := exp(part.log.Add(at.logWeight))
				out.measured = append(out.measured, size.IsFinite().And(at.void.Not()).Select(size, zero))
			}
		}
		return out
	})
	p.grids = append(p.grids, t)
	return t, err
}

// hidden returns why evenly spread points would miss much of the answer, or "".
func (p *pilot) hidden(even trial) string {
	n := float64(even.points)
	switch carry := even.tally.Columns[1].effective(); {
	case p.job().Constant:
		return ""
	case p.f.event && carry < rareShare:
		return fmt.Sprintf("%.0f of the pilot's %d points hit the event", carry*n, even.points)
	}
	for _, part := range even.tally.Columns[1:] {
		if part.effective() < rareShare || part.effective()*n < min(fewestCarry, n/16) {
			return "the mass lies where few of the pilot's points fell"
		}
	}
	const steep = 20
	largest := slices.Sorted(slices.Values(row(even.sums, even.columns[1]*sumRows+rowHigh)[:]))
	if usual := largest[lanes/2]; !p.f.event && p.largestNearEdges() > steep*usual { // one lane may have been lucky
		return "the function grows steeply towards the end of a range"
	}
	return ""
}

// largestNearEdges returns the largest weighted value among points that crowd the faces and corners
// of the cube. They come no nearer than 1e-8, where the rounding in a difference can look like a pole.
func (p *pilot) largestNearEdges() float64 {
	return slices.Max(p.survey(p.points/16, func(src *random.Source) sample {
		u := uniforms(src, p.space.dim)
		for i := range u {
			t := u[i].Shift(-0.5)
			gap := t.Square().FMA(graph.Const(-3.55), one).Square().Square().Square().Scale(0.5)
			u[i] = t.Less(zero).Select(gap, one.Sub(gap))
		}
		y := p.at(p.space.fromUniform(u)).Abs()
		return sample{kept: []value{y.IsFinite().Select(y, zero)}}
	}).column(0))
}

// refineGrid fits grids for as long as that helps, and returns the best trial.
func (p *pilot) refineGrid(best trial) (trial, error) {
	const mostRounds, worthKeeping, worthMore = 4, 0.8, 0.4
	for round := 0; round < mostRounds && p.space.dim <= mostGridDims; round++ {
		next, err := p.tryGrid(best.Grid.refine(best.worker))
		if err != nil || next.err > worthKeeping*best.err {
			return best, err
		}
		next.Method, next.Reason = Adaptive, "a grid on each axis lowered the pilot's error"
		if next.err > worthMore*best.err || p.goodEnough(next, 1) {
			return next, nil
		}
		best = next
	}
	return best, nil
}

// planFlat plans for a function that was the same at every even point, but may not be elsewhere.
func (p *pilot) planFlat(even trial) (*plan, error) {
	fitted, err := p.fitMixture()
	if err != nil || fitted.plan == nil || !fitted.contradicts(even) {
		return even.plan, err
	}
	fitted.Method, fitted.Reason = Adaptive, "a search found values that the pilot's points had missed"
	return fitted.plan, nil
}

// planMixture plans on a fitted mixture or, if no mass is found, on the even points that bound it.
func (p *pilot) planMixture(reason string) (*plan, error) {
	fitted, err := p.fitMixture()
	if err != nil || fitted.plan == nil {
		return &plan{Method: QMC, Sobol: true, Reason: "a search found no point where the function is not 0"}, err
	}
	if fitted.Method, fitted.Reason = Adaptive, reason; p.f.event {
		fitted.Method = Rare
	}
	return fitted.plan, nil
}
