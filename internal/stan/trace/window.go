package trace

import (
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A sum or a vectorised density over x[a:b] needs no cases when a and b are nodes: each element of
// x takes part in the lanes whose slice holds it. That costs n steps, where cases would cost n².

// A window is an argument x[a:b], where x is a variable.
type window struct {
	place     int // among the arguments
	container expr
	low, high expr // nil where absent
}

// neutral returns the element that changes no result of a reduction of so many lists, if it has one.
func neutral(name string, lists int) (x float64, ok bool) {
	switch name {
	case "sum", "dot_self", "dot_product":
		return 0, true
	case "prod":
		return 1, true
	case "log_sum_exp":
		return math.Inf(-1), lists == 1
	}
	return 0, false
}

func isUnivariateDensity(name string) bool {
	end := strings.LastIndexByte(name, '_')
	return end > 0 && slices.Contains([]string{"_lpdf", "_lupdf", "_lpmf", "_lupmf"}, name[end:]) && density.Lookup(name[:end]) != nil
}

// applied compiles a call of f.
func (c *compiler) applied(f *callee, written []syntax.Expr, args []expr) expr {
	plain := f.applied(args)
	_, isFold := neutral(f.name, len(args))
	if !isFold && !isUnivariateDensity(f.name) || f.user != nil {
		return plain
	}
	var windows []window
	for i, arg := range written {
		if e, ok := arg.(*syntax.Indexed); ok && isWindow(e) {
			windows = append(windows, window{i, c.expr(e.X), c.expr(e.Indices[0].Low), c.expr(e.Indices[0].High)})
		}
	}
	if windows == nil || isFold && len(windows) < len(args) {
		return plain
	}
	return func(m *machine) value.Value {
		low, high, ok := m.sharedBounds(windows)
		if !ok {
			return plain(m)
		}
		return f.overWindows(m, args, windows, low, high)
	}
}

// isWindow asks for bounds without calls, since they are evaluated more than once.
func isWindow(e *syntax.Indexed) bool {
	_, named := e.X.(*syntax.Ident)
	isCall := func(part syntax.Expr) bool { _, ok := part.(*syntax.Call); return ok }
	return named && len(e.Indices) == 1 && e.Indices[0].At == nil && !syntax.Contains(e, isCall)
}

// sharedBounds returns the bounds of windows on lists of scalars, if they agree and one is a node.
func (m *machine) sharedBounds(windows []window) (low, high graph.Value, ok bool) {
	for i, w := range windows {
		x := w.container(m)
		if !m.recording || x.Inner == nil || !x.Inner.IsScalar() {
			return low, high, false
		}
		a, b := one, graph.Const(float64(x.Len))
		if w.low != nil {
			a = m.pinned(w.low(m).Scalar)
		}
		if w.high != nil {
			b = m.pinned(w.high(m).Scalar)
		}
		if i > 0 && (a != low || b != high) || a.Graph() == nil && b.Graph() == nil {
			return low, high, false
		}
		low, high = a, b
	}
	return low, high, true
}

// overWindows calls f on the elements from low to high of each window.
func (f *callee) overWindows(m *machine, args []expr, windows []window, low, high graph.Value) value.Value {
	values, length := make([]value.Value, len(args)), math.MaxInt
	for _, w := range windows {
		values[w.place] = w.container(m)
		length = min(length, values[w.place].Len)
	}
	scalars := true
	for i, arg := range args {
		if values[i].Shape == nil {
			values[i] = arg(m)
			scalars = scalars && values[i].IsScalar()
		}
	}
	if !scalars {
		for _, w := range windows {
			values[w.place] = args[w.place](m)
		}
		return f.call(m, values)
	}
	m.recheck = true
	m.exclude(low.LessEq(high).And(low.Less(one).Or(high.Greater(graph.Const(float64(length))))))
	if most := m.rangeOf(high).high; most < float64(length) {
		length = int(max(most, 0))
	}
	holds := func(i int) graph.Cond {
		place := graph.Const(float64(i + 1))
		return low.LessEq(place).And(place.LessEq(high))
	}
	m.spend(length)
	if filler, isFold := neutral(f.name, len(args)); isFold {
		for j, v := range values {
			values[j] = v.Slice(0, length).Clone()
			for i, x := range values[j].Elems {
				values[j].Elems[i] = holds(i).Select(x, graph.Const(filler))
			}
		}
		return f.call(m, values)
	}
	var total sum
	for i := range length {
		if here := holds(i); here != never {
			m.branch(here, func(m *machine) { total.add(here.Select(f.call(m, elementsAt(values, i)).Scalar, zero)) }, nothing)
		}
	}
	return value.RealOf(total.total())
}
