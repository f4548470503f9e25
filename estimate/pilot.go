package estimate

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A pilot makes the plan. What it decides depends on the problem and the seed, and on N only if
// that is small, so that a run can be extended.
type pilot struct {
	*integrand
	points      int // of a trial
	trials      uint64
	evaluations int64
}

const (
	trialPoints = 8192
	// A search follows if so few of a trial's points carry the function, or a part of it.
	rareShare    = 0.01
	fewestCarry  = 64
	growingTail  = 0.3  // a Hill index that suggests a pole or a long tail
	worthAGrid   = 3e-4 // the error of a trial, over the root mean square of its values
	worthASearch = 2e-3
)

func (in *integrand) plan() (*plan, error) {
	p := &pilot{integrand: in, points: trialPoints}
	if n := in.settings.N; n > 0 {
		p.points = int(max(512, min(trialPoints, int64(1)<<bits.Len64(uint64(n/8)))))
	}
	chosen, err := p.choose()
	if err != nil {
		return nil, err
	}
	if chosen.Pilot = p.evaluations; in.settings.method() != "" {
		chosen.Method, chosen.Reason = in.settings.method(), ""
	}
	return chosen, nil
}

// start returns a worker for one block of new Sobol points.
func (p *pilot) start(points int, build func(*random.Source) sample) *worker {
	p.trials, p.evaluations = p.trials+1, p.evaluations+int64(points)
	return newSampler(design{p.settings.Seed, keyPilot + p.trials, true, points, 1}, build).newWorker()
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
	y := &even.tally.Columns[columnValue]
	size := math.Hypot(y.Mean, y.SD)
	even.Method, even.Reason = QMC, "the pilot found nothing that adapting would help"
	if p.f.event || even.err <= worthAGrid*size && p.settings.method() == "" {
		return even.plan, nil
	}
	best, err := p.refineGrid(even)
	if err != nil || best.err <= worthASearch*size {
		return best.plan, err
	}
	fitted, err := p.fitMixture()
	if err == nil && fitted.plan != nil && p.effort(fitted) < p.effort(best) {
		fitted.Method, fitted.Reason = Adaptive, "a fitted mixture lowered the pilot's error"
		return fitted.plan, nil
	}
	return best.plan, err
}

// effort is in proportion to the root of the time that a plan needs to reach a given error.
func (p *pilot) effort(t trial) float64 {
	return t.err * math.Sqrt(float64(t.points)*float64(costOf(p.measure(t.plan))))
}

// tryGrid tries Sobol points stretched by a grid. Without one it also measures each part.
func (p *pilot) tryGrid(g grid) (trial, error) {
	return p.try(&plan{Sobol: true, Grid: g}, p.points, func(src *random.Source) sample {
		u := uniforms(src, p.space.dim)
		stretched, slope := g.stretch(u)
		at := p.space.fromUniform(stretched)
		out := sample{measured: []value{p.at(at).Mul(slope)}}
		if p.space.dim <= mostGridDims && !p.f.event {
			out.kept = u
		}
		if g != nil {
			return out
		}
		out.measured = append(out.measured, out.measured[0].Abs())
		if parts := p.parts(at.x); len(parts) > 1 && !p.f.event {
			for _, part := range parts {
				size := vmath.Exp(part.log.Add(at.logWeight))
				out.measured = append(out.measured, size.IsFinite().And(at.void.Not()).Select(size, graph.Value{}))
			}
		}
		return out
	})
}

// hidden returns why evenly spread points would miss much of the answer, or "".
func (p *pilot) hidden(even trial) string {
	n := float64(even.points)
	switch carry := even.tally.Columns[1].effective(); {
	case p.job().Constant:
		return ""
	case p.f.event && carry < rareShare:
		return fmt.Sprintf("%.0f of the pilot's %d points hit the event", carry*n, even.points)
	case p.f.event && p.job().Unit > 0:
		return ""
	}
	for _, part := range even.tally.Columns[1:] {
		if part.effective() < rareShare || part.effective()*n < min(fewestCarry, n/16) {
			return "the mass lies where few of the pilot's points fell"
		}
	}
	const pilotTail = 64
	found, e := newExtremes(pilotTail), newExtremes(pilotTail)
	even.scan(columnValue, &found)
	e.merge(found)
	if _, index := e.heavier(int64(n), even.tally.Columns[columnValue].Mean); index > growingTail {
		return "the pilot's largest values suggest a peak, a pole or a long tail"
	}
	return ""
}

// refineGrid fits grids for as long as that helps, and returns the best trial.
func (p *pilot) refineGrid(best trial) (trial, error) {
	const mostRounds, worthKeeping, worthMore = 4, 0.8, 0.4
	for round := 0; round < mostRounds && p.space.dim <= mostGridDims; round++ {
		next, err := p.tryGrid(best.Grid.refine(best.kept(), best.column(columnValue)))
		if err != nil || next.err > worthKeeping*best.err {
			return best, err
		}
		next.Method, next.Reason = Adaptive, "a grid on each axis lowered the pilot's error"
		if next.err > worthMore*best.err {
			return next, nil
		}
		best = next
	}
	return best, nil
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
