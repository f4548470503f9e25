package invert

import (
	"errors"
	"fmt"
	"math"
)

// lostTail is the [ErrInvalid] of a function that loses much of its tail.
type lostTail struct{ invalid }

// CheckTails returns the error that an inversion would give for a tail that the function loses
// within itself, on all numbers or on whole ones. It ignores other faults.
func CheckTails(p Problem, whole bool) error {
	if p.whole = whole; whole {
		p.Low, p.High = math.Ceil(p.Low), math.Floor(p.High)
	}
	if _, err := newSurvey(&p, 1); errors.As(err, new(lostTail)) {
		return err
	}
	return nil
}

const (
	// heaviness is the mass of a tail that falls as x^−1.1, over x times the density where it starts.
	heaviness = 10
	// leastDrop is the least fall of the logarithm that is looked into.
	leastDrop = 0.5
)

// checkCliffs looks for sudden drops that come of underflow, overflow or cancellation within the
// function, as in exp(x²/2)·(1 − Φ(x))/x. It allows for the mass that is lost beyond them, and refuses
// the function if that is much. It goes through the drops to one side of each probe, outermost first.
func (s *survey) checkCliffs(side int) error {
	const mostTries, mostDrops, tooMuch = 512, 16, 1e-4
	i, last, tries, drops := 1, s.Low, 0, 0
	if side > 0 {
		i, last = len(s.probes)-2, s.High
	}
	faint := s.logMass + roughLog(slight)
	for ; 0 <= i && i < len(s.probes) && tries < mostTries && drops < mostDrops; i -= side {
		high, low := s.probes[i], s.probes[i+side]
		if !isPositive(high) || !(high.y-low.height() > leastDrop) || high.y+roughLog(min(s.reach(high), math.Abs(last-high.x))) < faint {
			continue
		}
		tries++
		top, foot, found := s.jump(high, low)
		if !found {
			continue
		}
		if drops++; s.isMeant(top, foot) {
			continue
		}
		end := i + side // of the stretch that lies lower
		for 0 <= end+side && end+side < len(s.probes) && s.probes[end+side].height() < min(top.y, high.y)-leastDrop {
			end += side
		}
		lost := s.share(top, min(math.Abs(s.probes[end].x-top.x), s.reach(top)))
		if s.doubt += lost; lost > tooMuch {
			return lostTail{invalid{fmt.Errorf("the %s underflows, overflows or cancels within itself at %.6g, where its tail still holds mass", s.noun(), top.x)}}
		}
	}
	return nil
}

// reach returns the width over which the density at a probe gives the mass of a heavy tail from there.
func (s *survey) reach(p probe) float64 { return heaviness * max(math.Abs(p.x), s.spread) }

// isMeant reports whether the function may be written to drop between two points.
func (s *survey) isMeant(top, foot probe) bool {
	if s.Switches != nil {
		return s.Switches(top.x, foot.x)
	}
	return s.whole || !s.lastDigitBefore(top, foot)
}

// jump closes in on a drop from one probe to another. It returns a probe just to each side, or false
// if the function falls smoothly. A mass function can be seen to jump only to 0.
func (s *survey) jump(high, low probe) (top, foot probe, found bool) {
	at := func(x float64) probe {
		if p := (probe{x, s.at(x)}); isPositive(p) {
			return p
		}
		return probe{x, math.Inf(-1)}
	}
	near := 1e-13 * max(math.Abs(high.x), math.Abs(low.x), nearest)
	margin := 10 * near
	if s.whole {
		near, margin = max(near, 1), max(margin, 1)
	}
	drops := func(from, to probe) bool { return from.y-to.y > leastDrop && (!s.whole || math.IsInf(to.y, -1)) }
	for low = at(low.x); drops(high, low) && math.Abs(high.x-low.x) > near; {
		x := high.x/2 + low.x/2
		if s.whole {
			x = math.Round(x)
		}
		if middle := at(x); high.y-middle.y > middle.y-low.y || math.IsInf(middle.y, -1) {
			low = middle
		} else {
			high = middle
		}
	}
	step := math.Copysign(margin, low.x-high.x)
	if s.whole {
		step = math.Round(step)
	}
	if !drops(high, low) || !s.holds(high.x-step) || !s.holds(low.x+step) {
		return top, foot, false
	}
	top, foot = at(high.x-step), at(low.x+step)
	return top, foot, drops(top, foot)
}

// lastDigitBefore reports whether the function rises to a drop from a place where it halved. It does
// so when a factor has only its last binary digit left, while the other factors grow.
func (s *survey) lastDigitBefore(top, foot probe) bool {
	near, inward := top, math.Copysign(top.x, top.x-foot.x)
	for d := 0x1p-20; d < 0.5 && s.holds(top.x+d*inward); d *= 1.1 {
		far := probe{top.x + d*inward, s.at(top.x + d*inward)}
		if !(far.y < near.y) {
			before, after, found := s.jump(far, near)
			return found && near != top && math.Abs(before.y-after.y-math.Ln2) < 1e-4
		}
		near = far
	}
	return false
}
