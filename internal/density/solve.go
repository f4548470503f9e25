package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A search looks for the point where a log tail meets its target.
type search struct {
	family    *Family
	law       law
	p         []value
	target    float64
	upper     bool
	low, high float64 // the support
	mean, sd  float64 // or else a location and scale
}

func (f *Family) solve(target float64, upper bool, p []float64) float64 {
	if !(target <= 0) || f.Check(p...) != nil {
		return math.NaN()
	}
	s := search{family: f, p: Numbers(p), target: target, upper: upper, mean: 1, sd: 1}
	s.law = f.law(s.p)
	support := s.law.support()
	s.low, s.high = support.low.Float(), support.high.Float()
	if math.IsInf(target, -1) {
		if upper {
			return s.high
		}
		return s.low
	}
	if l, ok := s.law.(interface{ placed() placement }); ok {
		s.mean, s.sd = l.placed().mu.Float(), l.placed().sigma.Float()
	} else if l, ok := s.law.(momentLaw); ok {
		if mean, variance := l.moments(); variance.Float() < math.MaxFloat64 {
			s.mean, s.sd = mean.Float(), math.Sqrt(variance.Float())
		}
	}
	z := mirror(vmath.InvPhiLog(number(target)), upper).Float()
	if f.Discrete {
		return s.gallop(math.Round(math.FMA(s.sd, z, s.mean)))
	}
	return s.newton(z)
}

func (s *search) logTail(x float64) float64 {
	return s.family.logTail(s.law, number(x), s.upper).Float()
}

// gallop returns the least whole number that reaches the target, doubling its steps from a guess.
func (s *search) gallop(guess float64) float64 {
	slack := 1e-14 * (1 - s.target) // for the rounding of the tail
	reaches := func(k float64) bool {
		if s.upper {
			return !(s.logTail(k) > s.target+slack)
		}
		return !(s.logTail(k) < s.target-slack)
	}
	short, enough := s.low-1, s.high
	k := min(max(guess, s.low), s.high)
	for step := 1.0; short < k && k < enough || k == s.high && step == 1; step *= max(2, step/MaxCount) {
		if reaches(k) {
			enough, k = k, k-max(step, k/MaxCount*2)
		} else {
			short, k = k, k+max(step, k/MaxCount*2)
		}
	}
	for {
		k = math.Floor(short/2 + enough/2)
		if enough > MaxCount {
			k = math.Floor(between(max(short, 0), enough))
		}
		switch {
		case !(short < k && k < enough):
			return enough
		case reaches(k):
			enough = k
		default:
			short = k
		}
	}
}

// newton solves log(−log tail) = log(−target) in a coordinate that spans the whole line, where
// tails of every weight are nearly straight. It bisects whenever a step fails.
func (s *search) newton(z float64) float64 {
	left, right := s.low, s.high
	x := min(max(s.mean, math.Nextafter(left, right)), math.Nextafter(right, left))
	if guess := s.move(x, z*s.sd/s.slope(x)); left < guess && guess < right {
		x = guess
	}
	const patience = 20
	for turn := 0; ; turn++ {
		tail := s.logTail(x)
		if math.IsNaN(tail) {
			return tail
		}
		if (tail < s.target) != s.upper {
			left = x
		} else {
			right = x
		}
		perUnit := vmath.Exp(number(tail).Sub(s.family.LogDensity(number(x), s.p...)).Sub(vmath.Log(number(s.slope(x)))))
		step := mirror(logRatio(number(-s.target), number(-tail)).Scale(tail).Mul(perUnit), s.upper).Float()
		next := s.move(x, step)
		if math.Abs(tail-s.target) < 1e-10 && left <= next && next <= right || next == x && step != 0 && tail > -1e9 {
			return next
		}
		if !(left < next && next < right) || turn > patience {
			next = between(left, right)
		}
		if next == left || next == right {
			if left == s.low {
				return left
			}
			return right
		}
		x = next
	}
}

// slope returns the derivative of x by the coordinate: its logit, log or inverse hyperbolic sine.
func (s *search) slope(x float64) float64 {
	switch {
	case math.IsInf(s.low, -1):
		return vmath.Hypot(number(x-s.mean), number(s.sd)).Float()
	case math.IsInf(s.high, 1):
		return x - s.low
	}
	return (x - s.low) * (s.high - x) / (s.high - s.low)
}

// move returns x with step added to its coordinate.
func (s *search) move(x, step float64) float64 {
	switch {
	case math.Abs(step) < 1e-7:
		return math.FMA(step, s.slope(x), x)
	case math.IsInf(s.low, -1):
		at := placement{number(s.mean), number(s.sd)}
		return at.place(vmath.Sinh(vmath.Asinh(at.standardise(number(x))).Shift(step))).Float()
	case math.IsInf(s.high, 1):
		return math.FMA(x-s.low, scalar.Exp(step), s.low)
	}
	share := vmath.InvLogit(logRatio(number(x-s.low), number(s.high-x)).Shift(step))
	return math.FMA(s.high-s.low, share.Float(), s.low)
}

// between returns the float64 that has as many others below it as above it in [a, b].
func between(a, b float64) float64 {
	if a < 0 && b > 0 {
		return 0
	}
	middle := math.Float64frombits((math.Float64bits(math.Abs(a)) + math.Float64bits(math.Abs(b))) / 2)
	if a < 0 {
		return -middle
	}
	return middle
}
