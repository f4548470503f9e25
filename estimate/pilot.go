package estimate

import (
	"cmp"
	"math/bits"
)

// A pilot makes the plan. What it decides depends on N only if that is small, so that an extended
// run has the bits of an unbroken one.
type pilot struct {
	*integrand
	points      int // of a trial
	trials      uint64
	evaluations int64
	reusable    []trial // whose kernels the estimate could run
}

const (
	trialPoints = 8192
	// A search follows if so few of a trial's points carry the function, or a part of it.
	rareShare   = 0.01
	fewestCarry = 64

	doubtfulTail, alarmingTail = 0.3, 0.42 // Hill indices
	searchOverGrid             = 6.0       // their costs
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
	for _, t := range p.reusable {
		if t.plan == chosen && t.points == blockSize && t.summed <= 2 {
			tried = t.worker
		} else {
			t.release()
		}
	}
	return chosen, tried, nil
}

// relError returns the error that an estimate other than a rare event's aims at.
func (p *pilot) relError() float64 { return cmp.Or(p.settings.RelError, defaultError) }

func (p *pilot) choose() (*plan, error) {
	switch method := p.settings.method(); {
	case p.settings.proposes():
		return p.planImportance(), nil
	case method == Plain || method == QMC:
		return p.planControls(&plan{Sobol: method == QMC})
	case method == Importance || method == Rare:
		return p.planFitted("")
	}
	if p.space.dim == 1 && p.f.smooth && !p.job().Constant {
		if crowded := p.planCrowded(1); crowded != nil {
			return crowded, nil
		}
	}
	even, err := p.tryGrid(nil)
	if err != nil {
		return nil, err
	}
	if reason := p.hidden(even); reason != "" {
		return p.planFitted(reason)
	}
	if !p.f.event && !p.job().Constant && p.steep(even, p.evenly) {
		if crowded := p.planCrowded(searchOverGrid); crowded != nil {
			return crowded, nil
		}
		return p.planFitted("the function grows steeply towards the end of a range")
	}
	even.Method, even.Reason = QMC, "the pilot run found no peak to adapt to"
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
	search := searchOverGrid
	if p.space.boundless && p.space.dim > 1 { // a bell may save far more than a mixture would
		search /= 3
	}
	switch index := best.tailIndex(); {
	case growing && index > alarmingTail:
		return p.planFitted("the pilot run's largest values suggest a pole or a long tail")
	case p.goodEnough(best, search) && (!growing || index <= doubtfulTail):
		return best.plan, nil
	}
	fitted, err := p.fitProposal()
	if err == nil && fitted.plan != nil && (p.effort(fitted) < p.effort(best) || fitted.contradicts(best)) {
		fitted.Method, fitted.Reason = Adaptive, "moving the points to where the mass is lowers the error"
		return fitted.plan, nil
	}
	return best.plan, err
}

// hidden returns why evenly spread points would miss much of the answer, or "".
func (p *pilot) hidden(even trial) string {
	switch {
	case p.job().Constant:
		return ""
	case p.f.event && even.size().effective() < rareShare:
		return "under 1% of evenly spread points hit the event"
	case even.thin():
		return "the mass lies where few evenly spread points fall"
	}
	return ""
}

func (p *pilot) evenly(u []value) value { return p.at(p.space.fromUniform(u)) }

// planFlat plans for a function that was the same at every even point, but may not be elsewhere.
func (p *pilot) planFlat(even trial) (*plan, error) {
	fitted, err := p.fitProposal()
	if err != nil || fitted.plan == nil || !fitted.contradicts(even) {
		return even.plan, err
	}
	fitted.Method, fitted.Reason = Adaptive, "a search found values that the pilot run had missed"
	return fitted.plan, nil
}

// planFitted plans on a fitted mixture or, if no mass is found, on the even points that bound it.
func (p *pilot) planFitted(reason string) (*plan, error) {
	fitted, err := p.fitProposal()
	if err != nil || fitted.plan == nil {
		return &plan{Method: QMC, Sobol: true, Reason: "a search found no point where the function is not 0"}, err
	}
	if fitted.Method, fitted.Reason = Adaptive, reason; p.f.event {
		fitted.Method = Rare
	}
	return fitted.plan, nil
}
