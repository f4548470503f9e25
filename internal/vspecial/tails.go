package vspecial

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/iterate"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A family is a distribution function whose arguments are its shapes and then a point.
type family struct {
	name   string
	tails  func(x, y, z float64) special.Tails
	slopes []slope // by each argument
	// prepare returns the shapes, and then what expand needs of the point at each step.
	prepare func(args []value) []value
	// expand returns the expansion at those, with derivatives by the shapes that vary.
	expand func(x []value, varies [maxShapes]bool) expansion

	funcs sync.Map // from a variant to its *graph.Func
}

// A slope is a derivative of the logarithm of a tail.
type slope = func(side special.Side, x, y, z float64) float64

// A variant says which tail is wanted, and which shapes are nodes and so need derivatives.
type variant struct {
	side   special.Side
	varies [maxShapes]bool
}

// An expansion gives the tail that is further from the mean as a power term over a continued fraction.
type expansion struct {
	upper graph.Cond // which tail that is
	// logPower is the log of the power term.
	logPower dual
	// slope is the derivative of the tail's logarithm by the point, over the fraction.
	slope value
	// first, and the a and b of each term, make the fraction first + a₁/(b₁ + a₂/(b₂ + …)).
	first dual
	term  func(n value, offset float64) (a, b dual) // number n + offset
}

func (f *family) logTail(side special.Side, x ...value) value {
	v := variant{side: side}
	known := x[len(x)-1].Graph() == nil
	for i, shape := range x[:len(x)-1] {
		v.varies[i] = shape.Graph() != nil
		known = known && !v.varies[i]
	}
	if known {
		return graph.Const(f.tails(x[0].Float(), x[1].Float(), x[len(x)-1].Float()).Log(side))
	}
	tail, ok := f.funcs.Load(v)
	if !ok {
		tail, _ = f.funcs.LoadOrStore(v, f.newFunc(v))
	}
	return tail.(*graph.Func).Apply(x...)
}

// newFunc returns a function whose derivatives are further outputs of its routine.
func (f *family) newFunc(v variant) *graph.Func {
	const cost = 1500
	arity := len(f.slopes)
	plains := []plain{func(x, y, z float64) float64 { return f.tails(x, y, z).Log(v.side) }}
	var places []int // of the arguments that have a derivative
	for i, slope := range f.slopes {
		if i == arity-1 || v.varies[i] {
			places, plains = append(places, i), append(plains, func(x, y, z float64) float64 { return slope(v.side, x, y, z) })
		}
	}
	loop := fraction{f, v}.loop()
	loop.Inputs, loop.Outputs = arity, len(plains)
	r := iterate.OrElse(loop.Routine(f.name, cost), onLists(plains...))
	slopes := make([]*graph.Func, len(places))
	for i := range slopes {
		slopes[i] = output(r, 1+i, plains[1+i], nil)
	}
	return output(r, 0, plains[0], func(x graph.Args, _ value) (partials graph.Args) {
		for i, place := range places {
			partials[place] = slopes[i].Apply(x[:arity]...)
		}
		return partials
	})
}

// A fraction is the continued fraction of a variant, summed by Steed's method.
type fraction struct {
	*family
	variant
}

// A partialSum is the state of Steed's method after n terms.
type partialSum struct {
	arguments          []value // as prepared
	n                  value
	ratio, change, sum dual // ratio is that of the last two denominators
}

const (
	termsPerStep = 4
	// maxTerms serves shapes up to about 50,000 at their mean, and larger ones far from it.
	maxTerms = 2000
)

func (f fraction) loop() iterate.Loop {
	return iterate.Loop{Start: f.start, Step: f.step, Finish: f.finish, MaxSteps: maxTerms / termsPerStep}
}

func (f fraction) start(args []value) ([]value, graph.Cond) {
	x := f.prepare(args)
	e := f.expand(x, f.varies)
	a, b := e.term(zero, 1)
	s := partialSum{arguments: x, n: one, ratio: b.inverse()}
	s.change = a.times(s.ratio)
	s.sum = e.first.plus(s.change)
	return f.pack(s)
}

func (f fraction) step(state []value) ([]value, graph.Cond) {
	s := f.unpack(state)
	e := f.expand(s.arguments, f.varies)
	for i := range termsPerStep {
		a, b := e.term(s.n, float64(i+1))
		a = a.times(s.ratio)
		s.ratio = a.plus(b).inverse()
		s.change = s.change.times(a.negated().times(s.ratio))
		s.sum = s.sum.plus(s.change)
	}
	s.n = s.n.Shift(termsPerStep)
	return f.pack(s)
}

func (f fraction) finish(state []value, unfinished graph.Cond) []value {
	s := f.unpack(state)
	e := f.expand(s.arguments, f.varies)
	log := e.logPower.Sub(vmath.Log(s.sum.value))
	wanted := e.upper
	if f.side == special.Lower {
		wanted = wanted.Not()
	}
	scale := wanted.Select(one, vmath.Exp(log).Div(vmath.Expm1(log)))
	out := []value{wanted.Select(log, vmath.Log1mExp(log))}
	for i, varies := range f.varies {
		if varies {
			out = append(out, e.logPower.by[i].Sub(s.sum.by[i].Mul(s.sum.Inverse())).Mul(scale))
		}
	}
	out = append(out, e.slope.Mul(s.sum.value).Mul(scale))
	// A tail close to 1, as a tiny shape gives, says too little about its complement.
	accurate := log.Less(graph.Const(-1e-3)).And(graph.Sum(out).Add(log).IsFinite()).And(unfinished.Not())
	out[0] = accurate.Select(out[0], nan)
	return out
}

// fields lists the values that a loop carries, after the arguments.
func (f fraction) fields(s *partialSum) []*value {
	fields := []*value{&s.n}
	for _, d := range []*dual{&s.ratio, &s.change, &s.sum} {
		fields = append(fields, &d.value)
		for i, varies := range f.varies {
			if varies {
				fields = append(fields, &d.by[i])
			}
		}
	}
	return fields
}

func (f fraction) pack(s partialSum) (state []value, unfinished graph.Cond) {
	state = append(state, s.arguments...)
	for _, field := range f.fields(&s) {
		state = append(state, *field)
	}
	return state, s.change.size().Greater(s.sum.Abs().Scale(0x1p-52))
}

func (f fraction) unpack(state []value) partialSum {
	var s partialSum
	fields := f.fields(&s)
	s.arguments = state[:len(state)-len(fields)]
	for i, field := range fields {
		*field = state[len(s.arguments)+i]
	}
	return s
}

// probability returns exp(log), with no slope at 0, where that of the logarithm is infinite.
func probability(log value) value {
	return log.Less(graph.Const(-math.MaxFloat64)).Select(zero, vmath.Exp(log))
}

// deviance returns a·logRatio − excess, where logRatio is log(1 + excess/a).
func deviance(a, excess, logRatio value) value {
	return excess.Abs().Less(a.Scale(0.5)).Select(a.Mul(vmath.Log1pmx(excess.Div(a))), a.FMA(logRatio, excess.Neg()))
}

// digammaLessLog returns ψ(a) − log a.
func digammaLessLog(a value) value { return vmath.StirlingSlope(a).Sub(a.Inverse().Scale(0.5)) }

func choose(c graph.Cond, yes, no dual) dual {
	return dual{c.Select(yes.value, no.value), [...]value{c.Select(yes.by[0], no.by[0]), c.Select(yes.by[1], no.by[1])}}
}

// variable returns shape number i, which has a derivative if it varies.
func variable(x []value, i int, varies [maxShapes]bool) dual {
	d := constant(x[i])
	d.by[i] = graph.Bool(varies[i]).Indicator()
	return d
}
