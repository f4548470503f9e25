package trace

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// findAny returns what the first of the names that exists means.
func (c *compiler) findAny(d *syntax.Distribution, suffixes ...string) *callee {
	for _, suffix := range suffixes {
		if f := c.find(d.FamilyPos, d.Family+suffix); f != nil {
			return f
		}
	}
	return c.callee(d.FamilyPos, d.Family+suffixes[0])
}

func (c *compiler) tilde(s *syntax.Tilde) stmt {
	written := append([]syntax.Expr{s.X}, s.Args...)
	args, density, truncation := each(written, c.expr), c.findAny(&s.Distribution, "_lupdf", "_lupmf", "_log"), c.truncation(&s.Distribution)
	if density.origins = s.Origins; truncation == nil {
		term := c.applied(density, written, args)
		return func(m *machine) { m.addTerm(term(m).Scalar) }
	}
	return func(m *machine) {
		arguments := m.arguments
		values := m.evaluate(args)
		m.addTerm(density.call(m, values).Scalar)
		truncation.apply(m, values)
		m.arguments = arguments
	}
}

// A truncation is T[low, high].
type truncation struct {
	at            syntax.Pos
	low, high     expr    // nil where absent
	discrete      bool    // if so, low is the last count that is left out
	below, beyond *callee // the logs of the distribution function and of its complement
}

func (c *compiler) truncation(d *syntax.Distribution) *truncation {
	if d.Low == nil && d.High == nil {
		return nil
	}
	t := &truncation{at: d.FamilyPos, low: c.expr(d.Low), high: c.expr(d.High)}
	if d.High != nil {
		t.below = c.findAny(d, "_lcdf", "_cdf_log")
	} else {
		t.beyond = c.findAny(d, "_lccdf", "_ccdf_log")
	}
	if c.find(d.FamilyPos, d.Family+"_lupmf") != nil && t.low != nil {
		t.low = c.operator(d.FamilyPos, syntax.Sub).of(t.low, constant(value.OfInt(1)))
		t.discrete = true
	}
	return t
}

// apply renormalises the density of args[0], and makes it 0 outside the bounds.
func (t *truncation) apply(m *machine, args []value.Value) {
	var low, high value.Value
	if t.low != nil {
		low = t.low(m)
	}
	if t.high != nil {
		high = t.high(m)
	}
	x, params := args[0], args[1:]
	m.at = t.at
	for i := range x.Size {
		outside := never
		if t.discrete {
			outside = x.At(i).LessEq(low.Scalar)
		} else if t.low != nil {
			outside = x.At(i).Less(low.Scalar)
		}
		if t.high != nil {
			outside = outside.Or(x.At(i).Greater(high.Scalar))
		}
		if m.explaining && outside == always {
			m.reject(always, "%v is outside the bounds of the truncation", value.RealOf(x.At(i)))
		}
		m.addTerm(outside.Select(graph.Const(math.Inf(-1)), zero))
	}
	if x.Size > 0 {
		t.renormalise(m, x, low, high, params)
	}
}

// renormalise takes the log of each observation's mass from the log density. As in Stan, a tail
// whose parameters are containers is the sum over the observations.
func (t *truncation) renormalise(m *machine, x, low, high value.Value, params []value.Value) {
	vectorised := slices.IndexFunc(params, func(v value.Value) bool { return !v.IsScalar() })
	switch {
	case vectorised < 0:
		m.addTerm(t.logMass(m, low, high, params).Scale(-float64(x.Size)))
	case t.low != nil && t.high != nil && t.takesElements(high, params):
		for _, param := range params {
			if !param.IsScalar() && param.Len != params[vectorised].Len {
				m.fail("the parameters of a truncated distribution have %d and %d elements", params[vectorised].Len, param.Len)
			}
		}
		for i := range params[vectorised].Len {
			m.addTerm(t.logMass(m, low, high, elementsAt(params, i)).Neg())
		}
	case t.low == nil || t.high == nil || x.IsScalar():
		m.addTerm(t.logMass(m, low, high, params).Neg())
	default:
		m.fail("truncation on both sides needs a %s for the parameters of one observation", t.below.name)
	}
}

// takesElements reports whether the distribution function can be called for one observation.
func (t *truncation) takesElements(bound value.Value, params []value.Value) bool {
	if slices.ContainsFunc(params, func(v value.Value) bool { return !v.IsScalar() && v.Len == 0 }) {
		return false
	}
	args := append([]value.Value{bound}, elementsAt(params, 0)...)
	return bestOverload(t.below.user, args) != nil || t.below.builtin != nil && t.below.builtinTakes(args)
}

// elementsAt returns the list with element i in place of each container.
func elementsAt(list []value.Value, i int) []value.Value {
	elements := slices.Clone(list)
	for j, v := range list {
		if !v.IsScalar() {
			elements[j] = v.Index(i)
		}
	}
	return elements
}

// logMass returns the log of the probability of falling between the bounds.
func (t *truncation) logMass(m *machine, low, high value.Value, params []value.Value) graph.Value {
	at := func(f *callee, bound value.Value) graph.Value {
		return f.call(m, append([]value.Value{bound}, params...)).Scalar
	}
	switch {
	case t.high == nil:
		return at(t.beyond, low)
	case t.low == nil || math.IsInf(low.Scalar.Float(), -1):
		return at(t.below, high)
	case math.IsInf(high.Scalar.Float(), 1):
		return vmath.Log1mExp(at(t.below, low))
	}
	upTo, leftOut := at(t.below, high), at(t.below, low)
	// The select keeps the gradient of −∞, which may be NaN, out of the result.
	return leftOut.Equal(graph.Const(math.Inf(-1))).Select(upTo, vmath.LogDiffExp(upTo, leftOut))
}
