package density

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A Family is a univariate distribution whose parameters are yet to be given. Its methods take
// them last, as numbers or nodes, and give NaN where they are invalid.
type Family struct {
	Name     string
	Params   []Param
	Discrete bool

	bind func(p params) law
	rule *rule // what the parameters must satisfy together
	// tame, if set, bounds the sizes of parameters that the formulas multiply together. A model may
	// pass it, but a Member, which promises never to give NaN, may not.
	tame []span

	once      sync.Once
	routines  routines
	truncated *Family
}

// params holds a family's own parameters, at most three, and the bounds of a truncation.
type params [5]value

// A law is a family's formulas, bound to valid parameters. They are asked only about points of the
// support. A law may also implement the interfaces below.
type law interface {
	support() interval
	logDensity(x value) value
	// logTail returns log P(X ≤ x), or log P(X > x) if upper.
	logTail(x value, upper bool) value
	draw(d Drawer) value
}

type (
	// A carefulLaw has a dearer log density whose terms do not cancel when its arguments are large.
	carefulLaw interface{ carefulLogDensity(x value) value }
	// A plainLaw has a better way to a tail than the exponential of its log.
	plainLaw interface {
		tail(x value, upper bool) value
	}
	// An invertibleLaw has a quantile in closed form. Others are solved for.
	invertibleLaw interface{ quantile(c Chance) value }
	// A momentLaw has moments in closed form. Others are integrated.
	momentLaw interface{ moments() (mean, variance value) }
)

// An interval is a support. Infinite ends are never part of it.
type interval struct {
	low, high value
	open      bool // the density vanishes at low, where its formula fails
	periodic  bool // the density repeats outside
}

// These give their support to the laws that embed them.
type (
	realLine     struct{}
	halfLine     struct{}
	openHalfLine struct{}
)

func (realLine) support() interval     { return interval{low: inf.Neg(), high: inf} }
func (halfLine) support() interval     { return interval{high: inf} }
func (openHalfLine) support() interval { return interval{high: inf, open: true} }

func pack(p []value) (all params) {
	copy(all[:], p)
	return all
}

func (f *Family) law(p []value) law { return f.bind(pack(p[:len(f.Params)])) }

// Support returns the least and greatest values, which may be infinite.
func (f *Family) Support(p ...graph.Value) (low, high graph.Value) {
	s := f.law(p).support()
	return s.low, s.high
}

// outside reports whether x lies outside the support. NaN does not.
func (f *Family) outside(s interval, x value) graph.Cond {
	if s.periodic || (!f.Discrete && x.Graph() != nil && s.low == inf.Neg() && s.high == inf) {
		return graph.Bool(false)
	}
	out := x.Less(s.low)
	if s.open || s.low == inf.Neg() {
		out = x.LessEq(s.low)
	}
	if f.Discrete {
		out = out.Or(x.Floor().Less(x))
	}
	if s.high == inf {
		return out.Or(x.Equal(inf))
	}
	return out.Or(x.Greater(s.high))
}

// LogDensity returns the log of the density or mass at x, and −∞ outside the support.
func (f *Family) LogDensity(x graph.Value, p ...graph.Value) graph.Value {
	return f.guard(f.logDensity(f.law(p), x, large(p...)), p, true)
}

// nearlyCertain is the log mass above which its terms cancel, and the rest of the mass has more digits.
const nearlyCertain = -0x1p-6

func (f *Family) logDensity(l law, x value, largeParams bool) value {
	if math.IsNaN(x.Float()) && x.Graph() == nil {
		return nan
	}
	return unless(f.outside(l.support(), x), inf.Neg(), func() value {
		careful, ok := l.(carefulLaw)
		if !ok {
			return l.logDensity(x)
		}
		var y value
		if largeParams || f.Discrete && large(x) {
			y = careful.carefulLogDensity(x)
		} else {
			y = l.logDensity(x)
		}
		if f.Discrete && y.Float() > nearlyCertain {
			return vmath.Log1mExp(vmath.LogSumExp(f.logTail(l, x.Shift(-1), false), f.logTail(l, x, true)))
		}
		return y
	})
}
