// Package invert builds the quantile function of a density, mass function or CDF that it can only
// evaluate.
//
// It first probes the whole range for mass, on ladders of points that climb away from each end, from
// 0 and from each hint. It closes in on every peak, and treats a pole as a power law. It then cuts
// what holds mass into panels, and halves or further splits each until a quintic in u gives x to
// within the tolerance in u (as in Derflinger, Hörmann and Leydold, 2010).
package invert

import (
	"errors"
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// Tolerance is the error allowed in u, apart from what rounding x to a float64 causes.
const Tolerance = 1e-10

// The kinds of error that a caller may be able to help with.
var (
	ErrNoMass  = errors.New("no mass was found")
	ErrInvalid = errors.New("invalid value")
	ErrRough   = errors.New("the function is too irregular to invert")
)

// invalid is an [ErrInvalid] with a message of its own.
type invalid struct{ error }

func (invalid) Unwrap() error { return ErrInvalid }

// Invalidf returns an error that wraps [ErrInvalid].
func Invalidf(format string, args ...any) error { return invalid{fmt.Errorf(format, args...)} }

// A Problem is a function of one variable on a range.
type Problem struct {
	// Eval sets each y to the logarithm of the density or mass at x, or to the CDF.
	Eval func(x, y []float64)
	// Negative reports whether a NaN logarithm at x is that of a negative value.
	Negative func(x float64) bool
	// Switches reports whether a condition within the function turns between two points that are close
	// together, so that it may be meant to jump. It is nil if that cannot be known.
	Switches  func(a, b float64) bool
	Low, High float64
	Hints     []float64 // points around which to search as closely as around 0
	Marks     []float64 // single points that are worth a look
	Repeats   bool      // the function may have endless narrow features, as floor can make

	whole bool // x takes whole values
}

func (p *Problem) at(x float64) float64 {
	var y [1]float64
	p.Eval([]float64{x}, y[:])
	return y[0]
}

func (p *Problem) noun() string {
	if p.whole {
		return "mass function"
	}
	return "density"
}

// badValue describes a NaN or infinite logarithm.
func (p *Problem) badValue(x float64) error {
	switch {
	case math.IsInf(p.at(x), 1):
		return Invalidf("the %s is infinite at %.6g, so its mass is infinite", p.noun(), x)
	case p.Negative(x):
		return Invalidf("the %s is negative at %.6g", p.noun(), x)
	default:
		return Invalidf("the %s is undefined at %.6g", p.noun(), x)
	}
}

// Mass inverts a mass function on the whole numbers of the range.
func Mass(p Problem) (*Table, error) {
	p.whole, p.Low, p.High = true, math.Ceil(p.Low), math.Floor(p.High)
	return Density(p)
}

// Density inverts a density that need not be normalised. If it may have more detail than the search
// saw, finer searches follow until two agree on its mass.
func Density(p Problem) (*Table, error) {
	t, spiky, err := p.invertAt(1)
	if err != nil || !spiky && !p.Repeats {
		return t, err
	}
	miss := 0.0
	for _, detail := range []float64{31, 127} { // primes, which keep out of step with each other
		finer, _, err := p.invertAt(detail)
		if errors.Is(err, ErrRough) && t.Accuracy > Tolerance {
			break // it was known to be unresolved
		} else if err != nil {
			return nil, err
		}
		if t, miss = finer, math.Abs(scalar.Expm1(t.LogMass-finer.LogMass)); miss < 10*finer.Accuracy {
			return t, nil
		}
	}
	t.Accuracy = max(t.Accuracy, miss)
	return t, nil
}

func (p *Problem) invertAt(detail float64) (t *Table, spiky bool, err error) {
	s, err := newSurvey(p, detail)
	if err != nil {
		return nil, false, err
	}
	t, err = relaxing(negligible, func(b *builder) (*Table, error) {
		t, err := s.tabulate(b)
		if err == nil && t.LogMass < s.logMass-1 { // the tolerance was a share of too large a mass
			s.logMass, b.pieces, b.panels = t.LogMass, nil, 0
			return s.tabulate(b)
		}
		return t, err
	})
	return t, s.spiky, err
}

// relaxing builds to the tolerance or, if that takes too many panels, to a looser one.
func relaxing(floor float64, build func(b *builder) (*Table, error)) (t *Table, err error) {
	for _, tolerance := range []float64{Tolerance, 1e-8, 1e-6, 1e-4} {
		if tolerance > Tolerance {
			floor = tolerance / margin
		}
		if t, err = build(&builder{tolerance: tolerance, floor: floor}); !errors.Is(err, ErrRough) {
			break
		}
	}
	return t, err
}
