package library

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/internal/vspecial"
)

// special defines the Bessel and hypergeometric functions, which only Stan programs use.
func special(t table) {
	const ordered = "int[*], numeric -> real broadcast"
	t.def("bessel_first_kind", ordered, pairwise(bessel(math.Jn)))
	t.def("bessel_second_kind", ordered, pairwise(bessel(math.Yn)))
	t.def("modified_bessel_second_kind", ordered, func(c call, a []value.Value) value.Value {
		return c.pair(a, func(n, x scalar) scalar {
			order := c.integer(n.Abs(), "the order")
			if order > maxOrder {
				c.fail("the order is %d, but the limit is %d", order, maxOrder)
			}
			return vspecial.BesselK(order, x)
		})
	})
	t.def("modified_bessel_first_kind", ordered, pairwise(func(n, x scalar) scalar {
		size, odd := vmath.Exp(vspecial.LogBesselI(n.Abs(), x.Abs())), n.Scale(0.5).Floor().Less(n.Scale(0.5))
		return odd.And(x.Less(zero)).Select(size.Neg(), size)
	}))

	t.def("hypergeometric_1F0", "real, real -> real", func(c call, a []value.Value) value.Value {
		c.require(a[1].Scalar.Abs().Less(one), "the argument", a[1].Scalar, "between -1 and 1")
		return value.RealOf(vmath.Pow(one.Sub(a[1].Scalar), a[0].Scalar.Neg()))
	})
	t.def("hypergeometric_2F1", "real, real, real, real -> real", func(c call, args []value.Value) value.Value {
		// Pfaff's transformation takes a negative argument to between 0 and 1.
		a, b, below, z := args[0].Scalar, args[1].Scalar, args[2].Scalar, args[3].Scalar
		negative := z.Less(zero)
		sum := c.hypergeometric([]scalar{a, negative.Select(below.Sub(b), b)}, []scalar{below}, negative.Select(z.Div(z.Shift(-1)), z))
		return value.RealOf(sum.Mul(negative.Select(vmath.Pow(one.Sub(z), a.Neg()), one)))
	})
	t.def("hypergeometric_pFq", "list, list, real -> real", func(c call, a []value.Value) value.Value {
		return value.RealOf(c.hypergeometric(a[0].Elems, a[1].Elems, a[2].Scalar))
	})
	t.alias("hypergeometric_3F2", "hypergeometric_pFq")
}

// maxOrder bounds the work of a Bessel function, which grows with its order.
const maxOrder = 100_000

// bessel returns a function of an order and x whose slope is (f(n−1) − f(n+1))/2.
func bessel(f func(n int, x float64) float64) func(n, x scalar) scalar {
	r := graph.Pointwise("Bessel function", 2, 1, func(in, out []float64) {
		if out[0] = math.NaN(); math.Abs(in[0]) <= maxOrder {
			out[0] = f(int(in[0]), in[1])
		}
	})
	at := func(n, x scalar) scalar { return r.Call(n, x)[0] }
	r.Pullback = func(in, _, adjoints []scalar) []scalar {
		slope := at(in[0].Shift(-1), in[1]).Sub(at(in[0].Shift(1), in[1])).Scale(0.5)
		return []scalar{zero, slope.Mul(adjoints[0])}
	}
	return at
}

// hypergeometric sums the generalised series, and rejects the point where that cannot be done well.
func (c call) hypergeometric(above, below []scalar, z scalar) scalar {
	p, n := len(above), len(above)+len(below)+1
	r := graph.Pointwise("hypergeometric series", n, 1+n, func(in, out []float64) { sumSeries(in[:p], in[p:n-1], in[n-1], out) })
	r.Pullback = func(_, out, adjoints []scalar) []scalar { return mapped(out[1:], adjoints[0].Mul) }
	sum := r.Call(slices.Concat(above, below, []scalar{z})...)[0]
	c.require(sum.IsNaN().Not(), "the series", unshown, "convergent, with terms that do not cancel")
	return sum
}

// sumSeries sets sums to the series and its derivatives by each of above, below and z.
func sumSeries(above, below []float64, z float64, sums []float64) {
	const maxTerms, mostCancellation = 1_000_000, 1e7
	terms := make([]float64, len(sums))
	multiply := func(place int, factor, slope float64) {
		change := terms[0] * slope
		for i := range terms {
			terms[i] *= factor
		}
		terms[1+place] += change
	}
	settling, largest := 0.0, 1.0 // terms may dip and rise again until each factor is positive
	for _, b := range below {
		settling = max(settling, -b)
	}
	clear(sums)
	terms[0], sums[0] = 1, 1
	for k := 0.0; k < maxTerms && sums[0]-sums[0] == 0; k++ {
		for i, a := range above {
			multiply(i, a+k, 1)
		}
		for i, b := range below {
			multiply(len(above)+i, 1/(b+k), -1/((b+k)*(b+k)))
		}
		multiply(len(terms)-2, z/(k+1), 1/(k+1))
		size := 0.0
		for i, term := range terms {
			sums[i], size = sums[i]+term, max(size, math.Abs(term))
		}
		largest = max(largest, math.Abs(terms[0]))
		if k >= settling && size <= 1e-17*math.Abs(sums[0]) {
			if largest/max(1e-4, math.Abs(sums[0])) <= mostCancellation {
				return
			}
			break
		}
	}
	sums[0] = math.NaN()
}
