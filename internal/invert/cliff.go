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

// heaviness is the mass of a tail that falls as x^−1.1, over x times the density where it starts.
const heaviness = 10

// checkCliffs looks in each tail for a sudden drop that comes of underflow, overflow or cancellation
// within the function, as in exp(x²/2)·(1 − Φ(x))/x. It allows for the mass that is lost there, and
// refuses the function if that is much.
func (s *survey) checkCliffs() error {
	const steep, tooMuch = 2, 1e-4 // a fall of the logarithm, and a share of the mass
	for _, tail := range []struct {
		end           float64
		first, inward int
	}{{s.Low, 0, 1}, {s.High, len(s.probes) - 1, -1}} {
		lost := func(p probe) float64 {
			return s.share(p, min(math.Abs(tail.end-p.x), heaviness*max(math.Abs(p.x), s.spread)))
		}
		beyond := math.Inf(-1) // the highest probe so far
		for i := tail.first; 0 <= i && i < len(s.probes); i += tail.inward {
			p := s.probes[i]
			if !(p.y > beyond) || isBad(p) {
				continue
			}
			if p.y > beyond+steep && i != tail.first && lost(p) > slight {
				if top, found := s.lossBetween(p, s.probes[i-tail.inward]); found && lost(top) > tooMuch {
					return lostTail{invalid{fmt.Errorf("the %s underflows, overflows or cancels within itself at %.6g, where its tail still holds mass", s.noun(), top.x)}}
				} else if found {
					s.doubt += lost(top)
				}
			}
			beyond = p.y
		}
	}
	return nil
}

// lossBetween returns the top of a drop between two probes, if there is one that was not meant.
func (s *survey) lossBetween(high, low probe) (top probe, found bool) {
	top, foot, found := s.jump(high, low)
	switch {
	case !found:
		return top, false
	case s.Switches != nil:
		return top, !s.Switches(top.x, foot.x)
	}
	return top, !s.whole && s.lastDigitBefore(top, foot)
}

// jump closes in on a drop from one probe to another. It returns a probe just to each side, or false
// if the function falls smoothly. A mass function can be seen to jump only to 0.
func (s *survey) jump(high, low probe) (top, foot probe, found bool) {
	const least = 0.5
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
	drops := func(from, to probe) bool { return from.y-to.y > least && (!s.whole || math.IsInf(to.y, -1)) }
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
