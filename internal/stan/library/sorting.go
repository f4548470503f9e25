package library

import (
	"cmp"
	"slices"

	"github.com/carlo-mc/carlo/internal/stan/value"
)

func sorting(t table) {
	for order, sign := range map[string]float64{"asc": 1, "desc": -1} {
		t.def("sort_"+order, "list -> $1", func(c call, a []value.Value) value.Value {
			return generate(a[0].Shape, c.sorted(a[0], sign).value)
		})
		t.def("sort_indices_"+order, "list -> int[]", func(c call, a []value.Value) value.Value {
			return intArray(tabulate(a[0].Len, c.sorted(a[0], sign).index))
		})
	}
	t.def("rank", "list, int -> int", func(c call, a []value.Value) value.Value {
		x, place := a[0].Elems, a[1].Scalar
		c.require(between(place, one, number(len(x))), "the index", place, "within the container")
		chosen := pick(place.Shift(-1), len(x), a[0].At)
		return value.IntOf(sumOver(len(x), func(i int) scalar { return x[i].Less(chosen).Indicator() }))
	})
	t.def("quantile", "list, real|real[] -> real $2", func(c call, a []value.Value) value.Value {
		n := len(c.nonEmpty(a[0]))
		sorted := c.sorted(a[0], 1)
		return generate(a[1].Promoted(), func(i int) scalar {
			c.probability("the probability", a[1].At(i))
			place := a[1].At(i).Mul(number(n - 1))
			low := pick(place.Floor(), n, sorted.value)
			high := pick(place.Neg().Floor().Neg(), n, sorted.value)
			return high.Equal(low).Select(low, place.Sub(place.Floor()).FMA(high.Sub(low), low))
		})
	})
}

// An entry is an element with its index, counted from 1.
type entry struct{ value, index scalar }

type entries []entry

func (e entries) value(i int) scalar { return e[i].value }
func (e entries) index(i int) scalar { return e[i].index }

// sorted orders the elements by sign times their value. Equal ones keep their order.
func (c call) sorted(v value.Value, sign float64) entries {
	e := make(entries, v.Len)
	for i, x := range v.Elems {
		c.require(x.IsNaN().Not(), "each element", x, "a number")
		e[i] = entry{x, number(i + 1)}
	}
	if v.Known() {
		slices.SortStableFunc(e, func(x, y entry) int { return cmp.Compare(sign*x.value.Float(), sign*y.value.Float()) })
		return e
	}
	mergeExchange(len(e), func(i, j int) {
		x, y := e[i], e[j]
		swap := y.value.Scale(sign).Less(x.value.Scale(sign))
		e[i].value, e[j].value = swap.Select(y.value, x.value), swap.Select(x.value, y.value)
		swap = swap.Or(x.value.Equal(y.value).And(y.index.Less(x.index)))
		e[i].index, e[j].index = swap.Select(y.index, x.index), swap.Select(x.index, y.index)
	})
	return e
}

// mergeExchange visits the comparisons of Batcher's sorting network, with i < j.
func mergeExchange(n int, compare func(i, j int)) {
	for p := 1; p < n; p *= 2 {
		for k := p; k >= 1; k /= 2 {
			for j := k % p; j+k < n; j += 2 * k {
				for i := j; i < min(j+k, n-k); i++ {
					if i/(2*p) == (i+k)/(2*p) {
						compare(i, i+k)
					}
				}
			}
		}
	}
}
