package library

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// reductions defines the functions that sum up a container.
func reductions(t table) {
	for name, f := range map[string]func(x []scalar) scalar{"sum": total, "prod": productOf} {
		t.def(name, "int[] -> int", func(_ call, a []value.Value) value.Value { return value.IntOf(f(a[0].Elems)) })
	}
	for name, f := range map[string]func(x, y scalar) scalar{"min": scalar.Min, "max": scalar.Max} {
		t.def(name, "int, int -> int", func(_ call, a []value.Value) value.Value { return value.IntOf(f(a[0].Scalar, a[1].Scalar)) })
		t.def(name, "real, real -> real", pairwise(keepingNaN(f)))
		t.def(name, "int[] -> int", func(c call, a []value.Value) value.Value { return value.IntOf(fold(c.nonEmpty(a[0]), zero, f)) })
	}
	for name, f := range map[string]func(x []scalar) scalar{
		"sum": total, "prod": productOf, "log_sum_exp": logSumExp,
		"min":      func(x []scalar) scalar { return fold(x, infinity, keepingNaN(scalar.Min)) },
		"max":      func(x []scalar) scalar { return fold(x, infinity.Neg(), keepingNaN(scalar.Max)) },
		"dot_self": linalg.SumSquares,
		"norm1":    func(x []scalar) scalar { return total(mapped(x, scalar.Abs)) },
		"norm2":    func(x []scalar) scalar { return linalg.SumSquares(x).Sqrt() },
	} {
		t.def(name, "list|matrix -> real", func(_ call, a []value.Value) value.Value { return value.RealOf(f(a[0].Elems)) })
	}
	for name, f := range map[string]func(x []scalar) scalar{
		"mean": mean, "variance": variance, "sd": func(x []scalar) scalar { return variance(x).Sqrt() },
	} {
		t.def(name, "list|matrix -> real", func(c call, a []value.Value) value.Value { return value.RealOf(f(c.nonEmpty(a[0]))) })
	}
	for name, f := range map[string]func(x, y []scalar) scalar{
		"dot_product": linalg.Dot, "squared_distance": squaredDistance,
		"distance": func(x, y []scalar) scalar { return squaredDistance(x, y).Sqrt() },
	} {
		t.def(name, "list, list -> real", func(c call, a []value.Value) value.Value {
			c.match(a[0].Len == a[1].Len, a[0], a[1])
			return value.RealOf(f(a[0].Elems, a[1].Elems))
		})
	}
	t.def("squared_distance", "real, real -> real", pairwise(func(x, y scalar) scalar { return x.Sub(y).Square() }))

	for name, f := range map[string]func(x []scalar) []scalar{
		"softmax":     softmax,
		"log_softmax": logSoftmax,
	} {
		t.def(name, "list -> real $1", func(_ call, a []value.Value) value.Value { return value.Of(a[0].Promoted(), f(a[0].Elems)) })
	}
	t.def("cumulative_sum", "list -> $1", func(_ call, a []value.Value) value.Value {
		sum := zero
		return generate(a[0].Shape, func(i int) scalar { sum = sum.Add(a[0].Elems[i]); return sum })
	})

	t.def("log_mix", "real, real, real -> real", func(c call, a []value.Value) value.Value {
		share := a[0].Scalar
		c.probability("the mixing proportion", share)
		return value.RealOf(vmath.LogSumExp(vmath.Log(share).Add(a[1].Scalar), vmath.Log1m(share).Add(a[2].Scalar)))
	})
	t.def("log_mix", "list, list|vectors -> real", func(c call, a []value.Value) value.Value {
		shares, densities := a[0].Elems, a[1]
		for _, share := range shares {
			c.probability("a mixing proportion", share)
		}
		return value.RealOf(sumOver(vectorCount(densities), func(n int) scalar {
			logs := vectorAt(densities, n)
			c.match(len(logs) == len(shares), a[0], a[1])
			return logSumExp(tabulate(len(logs), func(k int) scalar { return vmath.Log(shares[k]).Add(logs[k]) }))
		}))
	})
}

func (c call) probability(argument string, p scalar) {
	c.require(between(p, zero, one), argument, p, "from 0 to 1")
}

// vectorCount returns how many vectors an argument holds: one, unless it is an array of them.
func vectorCount(v value.Value) int {
	if v.Inner.IsScalar() {
		return 1
	}
	return v.Len
}

// vectorAt returns vector i of an array of them. A lone vector returns itself for every i.
func vectorAt(v value.Value, i int) []scalar {
	if v.Inner.IsScalar() {
		return v.Elems
	}
	return v.Index(i).Elems
}

func fold(x []scalar, ifEmpty scalar, f func(x, y scalar) scalar) scalar {
	if len(x) == 0 {
		return ifEmpty
	}
	result := x[0]
	for _, y := range x[1:] {
		result = f(result, y)
	}
	return result
}

// keepingNaN mends Min and Max, which drop a NaN in their first operand.
func keepingNaN(f func(x, y scalar) scalar) func(x, y scalar) scalar {
	return func(x, y scalar) scalar { return x.IsNaN().Select(x, f(x, y)) }
}

func productOf(x []scalar) scalar { return fold(x, one, scalar.Mul) }

func mean(x []scalar) scalar { return total(x).Div(number(len(x))) }

func variance(x []scalar) scalar {
	return linalg.SumSquares(mapped(x, mean(x).Sub)).Div(number(max(1, len(x)-1)))
}

func difference(x, y []scalar) []scalar {
	return tabulate(len(x), func(i int) scalar { return x[i].Sub(y[i]) })
}

func squaredDistance(x, y []scalar) scalar { return linalg.SumSquares(difference(x, y)) }

// shiftedExps returns exp(x − shift), with a shift that keeps the largest near 1. Where that is
// infinite, the nearest finite number is subtracted instead.
func shiftedExps(x []scalar) (exps []scalar, shift scalar) {
	limit := graph.Const(math.MaxFloat64)
	// Results do not depend on the shift, so an operation on its bits hides it from the gradient.
	shift = greatest(x).And(graph.Bits(^uint64(1)))
	finite := shift.Max(limit.Neg()).Min(limit)
	return mapped(x, func(v scalar) scalar { return vmath.Exp(v.Sub(finite)) }), shift
}

// greatest takes the maximum as a balanced tree, since fuse cuts a long chain into pieces.
func greatest(x []scalar) scalar {
	if len(x) <= 2 {
		return fold(x, zero, scalar.Max)
	}
	return greatest(x[:len(x)/2]).Max(greatest(x[len(x)/2:]))
}

func logSumExp(x []scalar) scalar {
	if len(x) <= 2 {
		return fold(x, infinity.Neg(), vmath.LogSumExp)
	}
	exps, shift := shiftedExps(x)
	// The addition counts only if all of x are −∞, as for a state that cannot be reached. It keeps
	// NaN out of the gradient there.
	return vmath.Log(total(exps).Shift(1e-100)).Add(shift)
}

func softmax(x []scalar) []scalar {
	exps, _ := shiftedExps(x)
	return mapped(exps, total(exps).Inverse().Mul)
}

func logSoftmax(x []scalar) []scalar { return mapped(x, logSumExp(x).Neg().Add) }
