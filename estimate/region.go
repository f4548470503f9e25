package estimate

import (
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A space makes the points at which a function is evaluated, from uniform or from standard normal
// numbers. The weighted mean of the function's values is the answer.
type space struct {
	dim                     int
	names                   []string // may be nil
	fromUniform, fromNormal func(u []value) point
	fromShares              func(s []share) point          // for a region only
	draw                    func(src *random.Source) point // may be quicker than fromUniform
	logDensity              func(x []value) value          // of what the function is integrated against
	explain                 func(x ...float64) error       // says why a point is invalid; may be nil
	discrete                []int                          // the variables that take whole numbers only
	boundless               bool                           // it is a region in which every range is the whole line
	err                     error
}

// A point is where the function is evaluated, and the weight of its value.
type point struct {
	x                 []value
	weight, logWeight value
	inLogs            bool       // only logWeight can be trusted
	void              graph.Cond // the weight is 0, and the function need not be defined
	edge              graph.Cond // it is nearer a bound than a float64 can tell
}

// times returns the point with its weight multiplied by exp(log).
func (at point) times(log value) point {
	at.logWeight, at.inLogs = at.logWeight.Add(log), true
	return at
}

func uniforms(src *random.Source, n int) []value {
	u := make([]value, n)
	for i := range u {
		u[i] = src.Uniform()
	}
	return u
}

// A Region is what an integral is taken over.
type Region struct{ space }

// A Range is the bounds of one variable. Either may be infinite.
type Range struct {
	Low, High float64
	// LowAt and HighAt, if set, replace the bounds by finite functions of the earlier variables.
	// Where the lower bound then passes the upper, the region is empty.
	LowAt, HighAt func(earlier []float64) float64
}

// Box returns the region in which each variable has a range.
func Box(ranges ...Range) Region {
	lows, highs := make([]func([]value) value, len(ranges)), make([]func([]value) value, len(ranges))
	for i, r := range ranges {
		fixed := r.LowAt == nil && r.HighAt == nil
		if fixed && !(r.Low <= r.High) || !(r.Low < math.Inf(1) && r.High > math.Inf(-1)) {
			return Region{space{err: fmt.Errorf("range %d: nothing lies from %v up to %v", i+1, r.Low, r.High)}}
		}
		lows[i], highs[i] = bound(r.Low, r.LowAt, i), bound(r.High, r.HighAt, i)
	}
	return newRegion(nil, len(ranges), func(earlier []value) (low, high value) {
		return lows[len(earlier)](earlier), highs[len(earlier)](earlier)
	})
}

func bound(fixed float64, at func(earlier []float64) float64, place int) func(earlier []value) value {
	if at == nil {
		return func([]value) value { return graph.Const(fixed) }
	}
	routine := graph.Pointwise("bound", place, 1, func(in, out []float64) { out[0] = at(in) })
	return func(earlier []value) value { return routine.Call(earlier...)[0] }
}

// CompiledRanges are the ranges of a region from package model.
type CompiledRanges interface {
	Variables() []string
	Bounds(i int) (low, high float64, fixed bool)
	Graph() *graph.Function
}

// Over returns the region that ranges from package model describe.
func Over(r CompiledRanges) Region {
	dim := len(r.Variables())
	return newRegion(r.Variables(), dim, func(earlier []value) (value, value) {
		i := len(earlier)
		if low, high, fixed := r.Bounds(i); fixed {
			return graph.Const(low), graph.Const(high)
		}
		all := r.Graph().Apply(append(earlier[:i:i], make([]value, dim-i)...)...)
		return all[2*i], all[2*i+1]
	})
}

// A share is a number p of (0, 1) with its complement q, so that both ends are accurate.
type share struct {
	p, q  value
	exact bool // it may lie nearer an end than a uniform number can
}

func newRegion(names []string, dim int, bounds func(earlier []value) (low, high value)) Region {
	s := space{dim: dim, names: names, boundless: true}
	for i, g := 0, graph.New(); i < dim && s.boundless; i++ {
		low, high := bounds(g.Inputs())
		s.boundless = math.IsInf(low.Float(), 0) && math.IsInf(high.Float(), 0)
		g.Input()
	}
	s.fromShares = func(shares []share) point {
		at := point{weight: one}
		for _, each := range shares {
			low, high := bounds(at.x)
			at.place(each, low, high)
		}
		if w, known := at.weight.Number(); known && !(w > 1e-300 && w < 1e300) {
			at.inLogs = true
		}
		return at
	}
	from := func(toShare func(value) share) func([]value) point {
		return func(u []value) point {
			shares := make([]share, len(u))
			for i := range u {
				shares[i] = toShare(u[i])
			}
			return s.fromShares(shares)
		}
	}
	s.fromUniform = from(func(u value) share { return share{u, one.Sub(u), false} })
	s.fromNormal = from(func(z value) share {
		tail, low := vmath.Phi(z.Abs().Neg()), z.Less(zero)
		return share{low.Select(tail, one.Sub(tail)), low.Select(one.Sub(tail), tail), true}
	})
	s.draw = func(src *random.Source) point { return s.fromUniform(uniforms(src, dim)) }
	s.logDensity = func(x []value) value {
		inside := graph.Bool(true)
		for i := range x {
			low, high := bounds(x[:i])
			inside = inside.And(low.Less(x[i])).And(x[i].Less(high))
		}
		return inside.Select(zero, minusInfinity)
	}
	return Region{s}
}

// place adds a variable at a share of its range. An infinite range is reached with tails like the
// Cauchy distribution's, so that a power of x is a power of the share.
func (at *point) place(s share, low, high value) {
	var x, slope, logSlope value
	switch below, above := math.IsInf(low.Float(), 0), math.IsInf(high.Float(), 0); {
	case below && above:
		both := s.p.Mul(s.q)
		x = s.p.Sub(s.q).Div(both).Scale(0.25)
		// The root of the slope cannot overflow.
		logSlope = vmath.LogPositive(both.FMA(graph.Const(-0.5), graph.Const(0.25)).Sqrt().Div(both)).Scale(2)
		at.inLogs = true
	case above:
		x, logSlope = at.inward(low, s.p.Div(s.q), s.exact), vmath.LogPositive(s.q).Scale(-2)
		at.inLogs = true
	case below:
		x, logSlope = at.inward(high.Neg(), s.q.Div(s.p), s.exact).Neg(), vmath.LogPositive(s.p).Scale(-2)
		at.inLogs = true
	default:
		slope = high.Sub(low)
		x, logSlope, at.void = s.p.FMA(slope, low), vmath.Log(slope), at.void.Or(slope.LessEq(zero))
		if s.exact {
			x = s.p.Less(s.q).Select(at.inward(low, s.p.Mul(slope), true), at.inward(high.Neg(), s.q.Mul(slope), true).Neg())
		}
	}
	at.x, at.weight, at.logWeight = append(at.x, x), at.weight.Mul(slope), at.logWeight.Add(logSlope)
}

// inward returns bound + distance. If exact, it keeps off the bound, where a function may have a pole.
func (at *point) inward(bound, distance value, exact bool) value {
	if exact && bound != zero {
		least := bound.Abs().Scale(0x1p-52)
		at.edge, distance = at.edge.Or(distance.Less(least)), least.Max(distance)
	}
	return bound.Add(distance)
}
