package plot

import (
	"math"

	"github.com/carlo-mc/carlo/plot/internal/chart"
)

func finite(x float64) bool { return x-x == 0 }

// A span is a range of values. One that holds none has low above high.
type span struct{ low, high float64 }

func spanOf(values ...float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, x := range values {
		if (x < s.low || x > s.high) && finite(x) {
			s = span{min(s.low, x), max(s.high, x)}
		}
	}
	return s
}

func (s span) join(t span) span { return span{min(s.low, t.low), max(s.high, t.high)} }

// half returns half the length, which cannot overflow.
func (s span) half() float64 { return s.high/2 - s.low/2 }

// at returns the value a share of the way along.
func (s span) at(share float64) float64 { return s.low + share*s.half() + share*s.half() }

// share is the inverse of at.
func (s span) share(x float64) float64 { return (x/2 - s.low/2) / s.half() }

func (s span) holds(x float64) bool { return s.low <= x && x <= s.high }

// padded adds a share of the length at each end, and gives a single value some room.
func (s span) padded(share float64) span {
	if s.low > s.high {
		return span{0, 1}
	}
	room := 2 * share * s.half()
	if s.half() == 0 {
		room = max(0.5, math.Abs(s.low)/100)
	}
	return span{max(s.low-room, -math.MaxFloat64), min(s.high+room, math.MaxFloat64)}
}

func (s span) axis(label string) chart.Axis { return chart.Axis{Label: label, Min: s.low, Max: s.high} }
