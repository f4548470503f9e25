// Package quadrature integrates functions of one variable inside graphs, mainly by the
// double-exponential rules of Takahasi and Mori.
package quadrature

import (
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/iterate"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
)

const (
	reach        = 6 // the rule's own variable runs from −reach to reach
	minLevels    = 4
	usualLevels  = 8 // past which the range is cut at any kinks
	searchLevels = 9
	maxLevels    = 14 // each halves the spacing
)

var zero, one, nan = graph.Const(0), graph.Const(1), graph.Const(math.NaN())

// A Rule integrates f(x, gap, params) over x. The gap is the nearer end minus x, to full precision,
// or NaN if an end is infinite. It is safe for concurrent use.
type Rule struct{ routine *graph.Routine }

// New returns the double-exponential rule for a function. An integral is NaN if it does not settle
// to the relative tolerance.
func New(f *graph.Function, tolerance float64) *Rule {
	const usualPoints = 400
	return newRule(f, usualPoints, func(machine *kernel.Machine, outputs, lanes int) func(in, out []float64) {
		return (&cutter{refiner: newRefiner(machine, outputs, lanes, tolerance), f: f}).run
	})
}

// Gauss returns a fixed rule, for finite ranges and a function that [special.Legendre] is known to suit.
func Gauss(f *graph.Function) *Rule {
	var points []float64
	for i, share := range special.Legendre().Nodes {
		points = append(points, -1, share, special.Legendre().Weights[i], 0, 0)
	}
	return newRule(f, len(points)/pointSize, func(machine *kernel.Machine, outputs, lanes int) func(in, out []float64) {
		sums := kernel.Aligned(2 * outputs * lanes)
		return func(in, out []float64) {
			clear(sums)
			machine.Run(len(points)/pointSize, in, points, sums)
			copy(out, sums)
		}
	})
}

// newRule takes the evaluator that runs a [sumProgram] over its points.
func newRule(f *graph.Function, points int, evaluator func(machine *kernel.Machine, outputs, lanes int) func(in, out []float64)) *Rule {
	params := len(f.Graph().Inputs()) - 2
	program := sumProgram(f, params)
	return &Rule{&graph.Routine{
		Name: "integral", Inputs: 2 + params, Outputs: 1 + params, // the gradient comes too
		Cost: points * program.Cost(),
		New: func(lanes int) func(in, out []float64) {
			return evaluator(program.Compile(lanes).NewMachine(), 1+params, lanes)
		},
		Pullback: func(in, out, adjoints []graph.Value) []graph.Value {
			at := func(end graph.Value) graph.Value {
				if end.Graph() == nil {
					return zero
				}
				return f.Apply(slices.Concat([]graph.Value{end, zero}, in[2:])...)[0]
			}
			gradient := append([]graph.Value{at(in[0]).Neg(), at(in[1])}, out[1:]...)
			for i, partial := range gradient {
				gradient[i] = partial.Mul(adjoints[0])
			}
			return gradient
		},
	}}
}

// Over returns the integral from low up to high.
func (r *Rule) Over(low, high graph.Value, params []graph.Value) graph.Value {
	if low == high {
		return zero
	}
	return r.routine.Call(append([]graph.Value{low, high}, params...)...)[0]
}

// CutAtZero is [Rule.Over] in two parts, since integrands often have a kink or a pole at 0.
func (r *Rule) CutAtZero(low, high graph.Value, params []graph.Value) graph.Value {
	if low.Float() >= 0 || high.Float() <= 0 {
		return r.Over(low, high, params)
	}
	cut := zero.Less(low).Select(low, high.Less(zero).Select(high, zero))
	return r.Over(low, cut, params).Add(r.Over(cut, high, params))
}

// sumProgram adds the weighted integrand and its gradient over a list of points. Its arguments are
// the routine's inputs, the points, and the sums followed by those of the absolute values.
func sumProgram(f *graph.Function, params int) *kernel.Program {
	p := kernel.NewProgram()
	inputs, points, sums := p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	low, high := l.Load(inputs.At(0)), l.Load(inputs.At(1))
	theta := make([]graph.Value, params)
	for i := range theta {
		theta[i] = l.Load(inputs.At(2 + i))
	}
	column := func(i int) graph.Value { return l.Broadcast(points.Each(i, pointSize)) }
	t, share, shareWeight, distance, distanceWeight := column(0), column(1), column(2), column(3), column(4)

	width, left := high.Sub(low), t.Less(zero)
	bounded := width.IsFinite()
	gap := width.Mul(left.Select(share.Neg(), share))
	x := bounded.Select(left.Select(low, high).Sub(gap), low.IsFinite().Select(low.Add(distance), high.Sub(distance)))
	weight := bounded.Select(width.Mul(shareWeight), distanceWeight)
	y := f.Apply(slices.Concat([]graph.Value{x, bounded.Select(gap, nan)}, theta)...)[0]

	// At the very ends x may round onto a pole, or the integrand overflow on its way to 0.
	negligible := t.Abs().GreaterEq(graph.Const(3)).Or(y.Equal(zero)).Or(low.Equal(high))
	for i, v := range append([]graph.Value{y}, graph.Gradient(y, theta)...) {
		term := v.Mul(weight)
		term = negligible.And(term.IsFinite().Not()).Select(zero, term)
		l.Accumulate(sums.At(i), term, one)
		l.Accumulate(sums.At(1+params+i), term.Abs(), one)
	}
	return p
}

// A refiner halves the spacing until each lane has settled.
type refiner struct {
	machine      *kernel.Machine
	lanes        int
	tolerance    float64
	sums, before []float64 // as a [sumProgram] leaves them, now and a level ago
	settled      []bool
}

func newRefiner(machine *kernel.Machine, outputs, lanes int, tolerance float64) *refiner {
	return &refiner{machine, lanes, tolerance, kernel.Aligned(2 * outputs * lanes), make([]float64, outputs*lanes), make([]bool, lanes)}
}

// refine gives NaN for a lane that has not settled within some levels. If the range is a piece of
// another, whole holds the rough integrals of the absolute values over that.
func (r *refiner) refine(in, out []float64, mostLevels int, whole []float64) {
	clear(r.sums)
	clear(out)
	for lane := range r.settled {
		if r.settled[lane] = in[lane] == in[r.lanes+lane]; !r.settled[lane] && iterate.IsIdle(in, lane, r.lanes) {
			r.settled[lane], out[lane] = true, math.NaN()
		}
	}
	for level := 0; level < mostLevels && slices.Contains(r.settled, false); level++ {
		copy(r.before, r.sums)
		points := levels()[level]()
		r.machine.Run(len(points)/pointSize, in, points, r.sums)
		for lane, settled := range r.settled {
			if settled || level < minLevels-1 {
				continue
			}
			for i := lane; i < len(out); i += r.lanes {
				out[i] = math.Ldexp(r.sums[i], -level)
			}
			if r.settled[lane] = r.hasSettled(lane, level, whole); !r.settled[lane] {
				out[lane] = math.NaN()
			}
		}
	}
}

func (r *refiner) hasSettled(lane, level int, whole []float64) bool {
	sizes, searched := r.sums[len(r.before):], level >= searchLevels
	for i := lane; i < len(r.before); i += r.lanes {
		size := sizes[i]
		if searched && whole != nil { // a piece beside a jump may hold only the rounding of its end
			size += math.Ldexp(whole[i], level-10)
		}
		allowed := r.tolerance * size
		if i != lane {
			// At a kink a derivative gains digits half as fast, and one that should be 0 may be
			// rounding noise. If all is smooth, this level has doubled its digits.
			allowed = math.Sqrt(r.tolerance)*size + 1e-14*sizes[lane]
		}
		if math.Abs(r.sums[i]-2*r.before[i]) > allowed {
			return false
		}
	}
	// An integrand that has been 0 so far may have a peak between the points.
	return sizes[lane] != 0 || searched
}

// pointSize counts the numbers of a point: the rule's variable; the share of a finite range between
// the point and the nearer end, and its weight; the distance from the one finite end, and its weight.
const pointSize = 5

// levels returns the points that each level adds.
var levels = sync.OnceValue(func() (points [maxLevels]func() []float64) {
	for level := range points {
		points[level] = sync.OnceValue(func() (list []float64) {
			for k := -reach << level; k <= reach<<level; k++ {
				if level == 0 || k%2 != 0 {
					list = appendPoint(list, graph.Const(math.Ldexp(float64(k), -level)))
				}
			}
			return list
		})
	}
	return points
})

func appendPoint(list []float64, t graph.Value) []float64 {
	s, slope := vmath.Sinh(t).Scale(math.Pi/2), vmath.Cosh(t).Scale(math.Pi/2)
	share, distance := vmath.InvLogit(s.Abs().Scale(-2)), vmath.Exp(s)
	shareWeight := share.Mul(one.Sub(share)).Mul(slope).Scale(2)
	return append(list, t.Float(), share.Float(), shareWeight.Float(), distance.Float(), distance.Mul(slope).Float())
}
