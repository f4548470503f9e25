package trace

import (
	"iter"
	"slices"
	"sort"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/rng"
)

// A replay holds the value at one point of each node of a graph that is still growing.
type replay struct {
	graph   *graph.Graph
	inputs  []float64
	values  []graph.Value
	args    []graph.Value
	addends []addend // of the log density
}

type addend struct {
	graph.Value
	at syntax.Pos
}

// at returns x as a number.
func (r *replay) at(x graph.Value) graph.Value {
	if x.Graph() == nil {
		return x
	}
	g := r.graph
	if g.Len() > cap(r.values) { // append alone would copy a long list five times over
		r.values = slices.Grow(r.values, g.Len())
	}
	for len(r.values) <= int(g.Node(x)) {
		id := graph.ID(len(r.values))
		r.args = r.args[:0]
		for _, operand := range g.Operands(id) {
			r.args = append(r.args, r.values[operand])
		}
		switch g.Op(id) {
		case graph.OpInput:
			r.values = append(r.values, graph.Const(r.inputs[g.Literal(id)]))
		case graph.OpCall:
			r.values = append(append(r.values, zero), g.Routine(id).Call(r.args...)...)
		default:
			r.values = append(r.values, g.Rebuild(id, r.args))
		}
	}
	return r.values[g.Node(x)]
}

// follow makes m build a graph along the branches that one point takes.
func (m *machine) follow(x []float64) {
	const mostNodes = 10_000_000
	m.graph, m.maxNodes = graph.New(), mostNodes
	m.point = &replay{graph: m.graph, inputs: x}
}

// differentiate returns y as a number, and fills in its derivative by each input.
func (r *replay) differentiate(y graph.Value, gradient []float64) float64 {
	for i, partial := range graph.GradientAt(y, r.graph.Inputs(), r.at) {
		gradient[i] = partial.Float()
	}
	return r.at(y).Float()
}

// numbers returns v with numbers in place of its nodes.
func (r *replay) numbers(v value.Value) value.Value {
	v = v.Clone()
	v.Scalar = r.at(v.Scalar)
	for i, x := range v.Elems {
		v.Elems[i] = r.at(x)
	}
	return v
}

// RandomPoints yields n points, always the same, of the kind that chains start from.
func (b *Model) RandomPoints(n int) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		stream, x := rng.New(0), make([]float64, b.Dim)
		for range n {
			for i := range x {
				x[i] = 4*stream.Float64() - 2
			}
			if !yield(x) {
				return
			}
		}
	}
}

// taker returns a function that takes the next n coordinates from x.
func taker(x *[]float64) func(n int) []graph.Value {
	return func(n int) []graph.Value {
		taken := make([]graph.Value, n)
		for i := range taken {
			taken[i] = graph.Const((*x)[i])
		}
		*x = (*x)[n:]
		return taken
	}
}

// newInputs adds n inputs to the graph.
func (m *machine) newInputs(n int) []graph.Value {
	inputs := make([]graph.Value, n)
	for i := range inputs {
		inputs[i] = m.graph.Input()
	}
	return inputs
}

// Explain says why the log density at x, or else its gradient, is not finite: with a [*Rejection]
// if the point is merely impossible. It returns nil if both are finite.
func (b *Model) Explain(x []float64) error {
	m := b.newMachine()
	m.explaining = true
	if err := m.run(func() { m.density(taker(new(x))) }); err != nil {
		return err
	}
	m = b.newMachine()
	m.follow(x)
	if m.run(func() { m.density(m.newInputs) }) != nil {
		return nil // the graph is too large to say
	}
	return m.point.explainGradient()
}

// explainGradient names the first term that leaves the gradient not finite, or returns nil.
func (r *replay) explainGradient() error {
	terms := make([]graph.Value, len(r.addends))
	for i, a := range r.addends {
		terms[i] = a.Value
	}
	spoiled := func(last int) bool {
		gradient := graph.GradientAt(graph.Sum(terms[:last+1]), r.graph.Inputs(), r.at)
		return slices.ContainsFunc(gradient, func(partial graph.Value) bool { return partial.IsFinite() != always })
	}
	if !spoiled(len(terms) - 1) {
		return nil
	}
	at := r.addends[sort.Search(len(terms), spoiled)].at
	return &Rejection{Cause: at.Errorf("what this adds to the log density has no finite gradient").WithHint("look for the log of 0, or another infinity, on the way to it")}
}

// DensityAt returns the log density at x, following only the branches that x takes. If gradient
// is not nil it fills that too.
//
// A point that passes a limit is rejected: early in warm-up a series may be asked for absurdly
// many terms.
func (b *Model) DensityAt(x, gradient []float64) (logDensity float64, err error) {
	m := b.newMachine()
	if gradient == nil {
		err = m.run(func() { logDensity = m.density(taker(&x)).Float() })
	} else {
		m.follow(x)
		err = m.run(func() { logDensity = m.point.differentiate(m.density(m.newInputs), gradient) })
	}
	if m.halted {
		err = &Rejection{m.at.Errorf("this takes too long at some values of the parameters").WithHint("see that every loop and recursion ends"), true}
	}
	return logDensity, err
}
