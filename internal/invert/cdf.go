package invert

import (
	"fmt"
	"math"
	"slices"
)

// wobble is how far rounding may take a CDF outside [0, 1], or back on itself.
const wobble = 1e-12

// CDF inverts a CDF. If a finite end of the range cuts it short, what lies within is rescaled.
func CDF(p Problem) (*Table, error) {
	probes, err := p.rise()
	if err != nil {
		return nil, err
	}
	first, final := probes[0], probes[len(probes)-1]
	atom := p.atomAtStart(first, final)
	total := final.y - first.y + atom
	if total < wobble {
		return nil, fmt.Errorf("%w: the CDF does not rise from %g to %g", ErrNoMass, p.Low, p.High)
	}
	return relaxing(min(1e-14/total, 1e-6), func(b *builder) (*Table, error) {
		b.measure = func(panel *panel) error { return p.closeInOnRise(panel, total) }
		if atom > 0 {
			b.pieces = []piece{{scale: atom / total, c: polynomial{p.Low}}}
		}
		for i := 0; i+1 < len(probes); i += panelProbes {
			from, to := probes[i], probes[min(i+panelProbes, len(probes)-1)]
			if from.y < to.y {
				if err := b.cover(from.x, to.x); err != nil {
					return nil, err
				}
			}
		}
		t, err := b.table()
		if err == nil {
			t.LogMass, t.Accuracy = math.Log(total), max(t.Accuracy, b.floor)
		}
		return t, err
	})
}

func clip(y float64) float64 { return min(max(y, 0), 1) }

// rise probes a CDF, checks it, and returns the probes from where it starts to where it ends.
func (p *Problem) rise() ([]probe, error) {
	probes := p.search(1, 1)
	// A formula such as x/2, with no range given, is meant to be held to [0, 1].
	heldBelow, heldAbove := runsOff(probes, p.Low), runsOff(probes, p.High) && math.IsInf(p.Low, -1)
	probes = p.settled(probes)
	for i, q := range probes {
		if q.y < 0 && heldBelow || q.y > 1 && heldAbove {
			probes[i].y = clip(q.y)
		}
	}
	if err := p.checkRise(probes); err != nil {
		return nil, err
	}
	for i := range probes {
		probes[i].y = clip(probes[i].y)
	}
	first, final := probes[0].y, probes[len(probes)-1].y
	switch {
	case math.IsInf(p.Low, -1) && first > slight:
		return nil, Invalidf("the CDF tends to %.6g, not 0, towards -Inf", first)
	case math.IsInf(p.High, 1) && final < 1-slight:
		return nil, Invalidf("the CDF tends to %.6g, not 1, towards +Inf", final)
	}
	return probes, nil
}

// atomAtStart returns the probability of the lower end itself. There is some if the CDF jumps there,
// or if it is a formula for x ≥ 0 alone, such as 1 − 0.7·exp(−x). Any other is being truncated.
func (p *Problem) atomAtStart(first, final probe) float64 {
	if first.x != p.Low || first.y <= wobble {
		return 0
	}
	if y := p.at(math.Nextafter(p.Low, math.Inf(-1))); y >= 0 && y < first.y-wobble {
		return first.y - y
	}
	if p.Low == 0 && final.y > 1-slight {
		below := Problem{Eval: p.Eval, Low: math.Inf(-1)}
		if _, err := below.rise(); err != nil || runsOff(below.search(1, 1), below.Low) {
			return first.y
		}
	}
	return 0
}

// runsOff reports whether the formula grows without limit towards an infinite end, as x/2 does.
func runsOff(probes []probe, end float64) bool {
	return math.IsInf(end, 0) && slices.ContainsFunc(probes, func(q probe) bool { return q.x*end > 0 && q.y*math.Copysign(1, end) > 1e6 })
}

// settled drops the probes whose values come of overflow or of 0/0: those beyond where the CDF has
// reached its limit far out, and those next to an anchor.
func (p *Problem) settled(probes []probe) []probe {
	const far = 1e10
	for i := 0; i+1 < len(probes); i++ {
		if q := probes[i]; q.y >= 1-slight && q.x > 0 && (q.x > far || math.IsNaN(probes[i+1].y)) {
			probes = probes[:i+1]
		}
	}
	for i := len(probes) - 1; i > 0; i-- {
		if q := probes[i]; q.y <= slight && (q.x < -far || math.IsNaN(probes[i-1].y) && (q.x < -1 || q.x-p.Low < slight)) {
			probes = probes[i:]
			break
		}
	}
	anchors := p.anchors()
	return slices.DeleteFunc(probes, func(q probe) bool { return math.IsNaN(q.y) && slices.Contains(anchors, q.x) })
}

// checkRise blames, among the faulty probes, the one whose place is of the most ordinary size.
func (p *Problem) checkRise(probes []probe) error {
	var fault error
	oddness := math.Inf(1)
	blame := func(x float64, describe func() error) {
		if odd := min(max(math.Abs(x), 1/math.Abs(x)), math.MaxFloat64); odd < oddness {
			oddness, fault = odd, describe()
		}
	}
	top := probes[0]
	for i, q := range probes {
		switch {
		case math.IsNaN(q.y):
			blame(q.x, func() error { return Invalidf("the CDF is undefined at %.6g", q.x) })
		case q.y < top.y-wobble:
			blame(q.x, func() error {
				if earlier := probes[max(i-2*panelProbes, 0)]; earlier.y > top.y { // a longer fall is plainer
					return decreases(earlier, q)
				}
				return decreases(top, q)
			})
			top = q
		case q.y < -wobble || q.y > 1+wobble:
			blame(q.x, func() error { return Invalidf("the CDF is %.10g at %.6g, outside 0 to 1", q.y, q.x) })
		}
		if !(q.y <= top.y) {
			top = q
		}
	}
	return fault
}

func decreases(from, to probe) error {
	return Invalidf("the CDF decreases, from %.10g at %.6g to %.10g at %.6g", from.y, from.x, to.y, to.x)
}

// closeInOnRise measures a panel. While all of its rise is between two nodes, as at a jump, it
// narrows the panel to them.
func (p *Problem) closeInOnRise(panel *panel, total float64) error {
	for {
		if err := p.measureRise(panel, total); err != nil {
			return err
		}
		j := slices.IndexFunc(panel.u[:], func(u float64) bool { return u != 0 })
		if j < 0 || panel.u[j] != panel.u[last] || panel.x[j-1] == panel.x[0] && panel.x[j] == panel.x[last] {
			return nil
		}
		panel.place(panel.x[j-1], panel.x[j])
	}
}

func (p *Problem) measureRise(panel *panel, total float64) error {
	f := &panel.scratch[0]
	p.Eval(panel.x[:], f[:])
	for j, y := range f {
		switch before := f[max(j-1, 0)]; {
		case math.IsNaN(y) && (j == 0 || j == last || !slices.Contains(p.anchors(), panel.x[j])):
			return Invalidf("the CDF is undefined at %.6g", panel.x[j])
		case math.IsNaN(y):
			y = before
		case j > 0 && clip(y) < before-wobble:
			return decreases(probe{panel.x[j-1], before}, probe{panel.x[j], y})
		}
		f[j] = clip(y)
		panel.u[j] = (f[j] - f[0]) / total
	}
	return nil
}
