package density

import "github.com/carlo-mc/carlo/internal/graph"

// Quantile returns the least x with P(X ≤ x) ≥ u.
func (f *Family) Quantile(u graph.Value, p ...graph.Value) graph.Value {
	valid := Probability.admits(u)
	if f.Discrete {
		// A u that is a value of the CDF, but for rounding, belongs to that point.
		u = u.Less(one).Select(u.Scale(1-0x1p-51), u)
	}
	return f.Invert(Plain(u), p...).Add(valid.Select(zero, nan))
}

// FromNormal returns the quantile at Φ(z), which is accurate in both tails. Where there is no
// formula for it, the parameters are numbers and z is a node, it builds a table, in about a
// millisecond, that is right to about 1e-12 for |z| up to 38.5 and constant beyond.
func (f *Family) FromNormal(z graph.Value, p ...graph.Value) graph.Value {
	return f.Invert(Probit(z), p...)
}

// Invert returns the quantile at a chance.
func (f *Family) Invert(c Chance, p ...graph.Value) graph.Value { return f.invert(nil, c, p) }

func (f *Family) invert(kept *Quantiles, c Chance, p []value) value {
	l := f.law(p)
	if isNode(c.a) && c.form != logsForm && solved(l) {
		if x, ok := f.tabulated(kept, l, c, p); ok {
			return f.guard(x, p, false)
		}
	}
	if l, ok := l.(invertibleLaw); ok {
		return f.guard(l.quantile(c), p, false)
	}
	return f.solveFor(c, p)
}

func (f *Family) solveFor(c Chance, p []value) value {
	small := c.smaller().logP()
	return f.prepared().routines.solve.Call(append([]value{small, c.low().Indicator()}, p...)...)[0]
}

// solved reports whether a law's quantile takes a search.
func solved(l law) bool {
	if t, ok := l.(truncated); ok {
		return solved(t.whole)
	}
	_, ok := l.(invertibleLaw)
	return !ok
}

// routines holds what a family does in plain Go. A graph tells routines apart by their address, so
// each is made once.
type routines struct {
	// solve takes the log of the smaller tail, 1 if that is the lower one, and the parameters.
	solve *graph.Routine
	// moments takes the parameters.
	moments *graph.Routine
}

func (f *Family) prepared() *Family {
	f.once.Do(func() {
		f.routines.solve = graph.Pointwise(f.Name+" quantile", 2+len(f.Params), 1, func(in, out []float64) {
			out[0] = f.solve(in[0], in[1] == 0, in[2:])
		})
		if !f.Discrete {
			f.routines.solve.Pullback = f.pullBackQuantile
		}
		f.routines.moments = graph.Pointwise(f.Name+" moments", len(f.Params), 2, func(in, out []float64) {
			out[0], out[1] = f.integrateMoments(in)
		})
		f.truncated = truncate(f)
	})
	return f
}

// pullBackQuantile differentiates the equation that the quantile solves.
func (f *Family) pullBackQuantile(in, out, adjoints []value) []value {
	slopes := graph.Trace(len(in), func(x []value) []value {
		l := f.law(x[2:])
		return graph.Gradient(x[1].Equal(zero).Select(l.logTail(x[0], true), l.logTail(x[0], false)), x)
	}).Apply(append([]value{out[0]}, in[1:]...)...)
	result := make([]value, len(in))
	result[0] = adjoints[0].Div(slopes[0])
	for i := 2; i < len(in); i++ {
		result[i] = result[0].Mul(slopes[i]).Neg()
	}
	return result
}
