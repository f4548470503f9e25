package decimal

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A spelling is four words of little-endian text. The prefix has the sign and zeros. The others go
// over it, from a place that leaves as much of it as is wanted, and hold 17 digits with a gap for the
// point. That leaves the last word, the tail, with room for a byte at each of these bits:
const (
	startAt    = 16 + 8*iota // where the digits go
	pointAt                  // where the point goes
	endAt                    // where the digits that matter end
	exponentAt               // the negated exponent that follows them; or 0 for none, or declined

	declined = 255 // the number is left to [Append]
)

const (
	everyByte = 0x0101010101010101
	zeros     = '0' * everyByte
)

var zero, one = graph.Const(0), graph.Const(1)

// spell builds the spelling of x, with no branch.
func spell(x graph.Value) [4]graph.Value {
	d := shortest(x.Abs())
	first, second, last := spread(d.first), spread(d.second), integer(d.last)
	count := d.count(first, second)

	scientific := d.power.Less(graph.Const(-5))
	shown := scientific.Select(zero, d.power)
	before, leadingZeros := shown.Shift(1).Max(zero), shown.Neg().Max(zero) // digits before the point; zeros before the digits
	length := count.Greater(before).Select(leadingZeros.Add(count).Shift(1), before)
	exponent := d.sure.Select(scientific.Select(d.power.Neg(), zero), graph.Const(declined))
	negative := x.ShiftRight(63)

	places := leadingZeros.Add(before.Max(one).Scale(1 << (pointAt - startAt)))
	places = length.FMA(graph.Const(1<<(endAt-startAt)), places)
	places = exponent.FMA(graph.Const(1<<(exponentAt-startAt)), places)
	places = integer(places).IntAdd(negative.Mul32(graph.Bits(0x010101))).ShiftLeft(startAt)

	// The digits after the point move up a byte.
	withGap := func(word, carried graph.Value, offset int) graph.Value {
		stay := make([]float64, graph.SmallTable)
		for n := range stay {
			stay[n] = math.Float64frombits(1<<(8*max(0, n-offset)) - 1)
		}
		moved := word.ShiftLeft(8).Or(carried)
		return moved.Xor(word).And(graph.NewTable(stay).Lookup(integer(before))).Xor(moved).Or(graph.Bits(zeros))
	}
	return [...]graph.Value{
		graph.Bits(zeros).IntSub(negative.Mul32(graph.Bits('0' - '-'))),
		withGap(first, zero, 0),
		withGap(second, first.ShiftRight(56), 8),
		last.ShiftLeft(8).And(graph.Bits(0xff00)).Or(second.ShiftRight(56)).Or(graph.Bits(zeros & 0xffff)).Or(places),
	}
}

// integer returns a value whose low 52 bits are the whole number n.
func integer(n graph.Value) graph.Value { return n.Shift(1 << 52) }

// float returns the number that is held in bits, of which only the low 52 may be set.
func float(bits graph.Value) graph.Value { return bits.Or(graph.Const(1 << 52)).Shift(-(1 << 52)) }

// digits are the 17 significant digits of a number, in groups of eight, eight and one.
type digits struct {
	first, second, last graph.Value
	power               graph.Value // of ten, of the first digit
	sure                graph.Cond  // they are the shortest that identify the number, and the nearest such
}

// shortest finds the digits of x ≥ 0. It scales x by the power of ten that puts neighbouring floats
// from 0.1 to 1 apart. Then at most one whole number identifies x, and if none does the nearest tenth will.
func shortest(x graph.Value) digits {
	const margin = 0x1p-40 // far more than the error of rest
	isZero := x.Equal(zero)
	inRange := x.Less(graph.Const(1e15)).And(x.Greater(graph.Const(1e-99)))
	x = inRange.Select(x, zero)
	binade := inRange.Select(x, one).And(graph.Const(math.Inf(1))) // x rounded down to a power of two
	k := float(binade.ShiftRight(52)).Shift(-1075).Scale(-math.Ln2 / math.Ln10).Floor()
	high, low := powerOfTen(k)
	whole := x.Mul(high).Round()
	rest := x.FMA(low, x.FMA(high, whole.Neg()))
	whole, rest = whole.Add(rest.Round()), rest.Sub(rest.Round())

	slack := binade.Mul(high).FMA(graph.Const(0x1p-53), rest.Abs().Neg()) // by which whole is nearer than half a gap
	tenths := slack.Greater(zero).Select(zero, rest.Scale(10))
	last := tenths.Round()
	sure := slack.Abs().Greater(graph.Const(margin)).And(tenths.Sub(last).Abs().Less(graph.Const(0.5 - margin))).
		And(x.Equal(binade).Not().Or(rest.Equal(zero))). // below a power of two the gap is smaller
		And(inRange.Or(isZero))
	borrow := last.Scale(0.1).Floor()
	whole, last = whole.Add(borrow), borrow.FMA(graph.Const(-10), last)

	short := whole.Less(graph.Const(1e15)).And(inRange) // whole has 15 digits, not 16
	unit := short.Select(graph.Const(1e7), graph.Const(1e8))
	first := whole.Div(unit).Floor()
	second := first.Neg().FMA(unit, whole)
	return digits{
		first: first, second: short.Select(second.FMA(graph.Const(10), last), second), last: short.Select(zero, last),
		power: short.Select(graph.Const(14), graph.Const(15)).Sub(k), sure: sure,
	}
}

// powerOfTen returns 10ᵏ, for k from 0 to 255, as a sum with twice the usual precision.
func powerOfTen(k graph.Value) (high, low graph.Value) {
	times := func(exact, high, low graph.Value) (graph.Value, graph.Value) {
		product := exact.Mul(high)
		return product, exact.FMA(low, exact.FMA(high, product.Neg()))
	}
	var units, highs, lows [graph.SmallTable]float64 // 10ⁱ, and 10¹⁶ⁱ
	high = one
	for i := range units {
		units[i], highs[i], lows[i] = math.Pow10(i), high.Float(), low.Float()
		high, low = times(graph.Const(1e16), high, low)
	}
	i := integer(k)
	j := i.ShiftRight(4)
	return times(graph.NewTable(units[:]).Lookup(i), graph.NewTable(highs[:]).Lookup(j), graph.NewTable(lows[:]).Lookup(j))
}

// count returns the number of digits up to the last that is not 0, given the groups as [spread] has them.
func (d digits) count(first, second graph.Value) graph.Value {
	inSecond := d.second.Greater(zero)
	word := inSecond.Select(second, first)
	// Converting to a float finds the highest byte that is set: its exponent is then 1024 + 8·place + 0…3.
	place := float(word.ShiftRight(8)).FMA(graph.Const(512), graph.Const(2)).ShiftRight(55)
	return d.last.Greater(zero).Select(graph.Const(17), float(place).Add(inSecond.Select(graph.Const(9-128), graph.Const(1-128))))
}

// spread returns the eight digits of n, a byte each, the first in the lowest byte.
func spread(n graph.Value) graph.Value {
	// divide splits each number that is packed in the low half of x, and moves its remainder up by
	// the given bits. The multiplier, over 2^shift, is near enough to 1/divisor.
	divide := func(x graph.Value, divisor, multiplier uint64, shift int, mask uint64, bits int) graph.Value {
		quotient := x.Mul32(graph.Bits(multiplier)).ShiftRight(shift).And(graph.Bits(mask))
		return x.ShiftLeft(bits).IntSub(quotient.Mul32(graph.Bits(divisor<<bits - 1)))
	}
	four := func(x graph.Value) graph.Value {
		return divide(divide(x, 100, 5243, 19, math.MaxUint64, 16), 10, 103, 10, 0x000f000f, 8)
	}
	upper := n.Shift(0.5).Scale(1e-4).Floor()
	bits := func(x graph.Value) graph.Value { return integer(x).Xor(graph.Const(1 << 52)) }
	return four(bits(upper)).Or(four(bits(upper.FMA(graph.Const(-1e4), n))).ShiftLeft(32))
}
