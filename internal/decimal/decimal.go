// Package decimal writes numbers as text that reads back exactly. Formatting is most of the cost
// of a CSV file of draws, and this takes a fraction of strconv's time.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// MaxLen is the spare capacity that [Append] needs if it is not to allocate.
const MaxLen = 40

// Append appends the digits of x, as few as identify it. Whole numbers below 2⁵³ have no point,
// and what is not finite is inf, -inf or nan. It may overwrite the spare capacity of dst.
func Append(dst []byte, x float64) []byte {
	const fractionBits = 52
	b := math.Float64bits(x)
	fraction, exponent := b&(1<<fractionBits-1), int(b>>fractionBits&0x7ff)-1075
	k := -(exponent * 315653 >> 20) // −⌊exponent·log₁₀2⌋
	if uint(k) >= uint(len(powers)) || exponent >= 0 || bits.TrailingZeros64(fraction) >= min(-exponent, 64) {
		return appendRare(dst, x)
	}
	digits, power := shorten(fraction|1<<fractionBits, exponent, k), 16-k
	if digits < 1e16 {
		digits, power = 10*digits, power-1
	}
	dst = slices.Grow(dst, MaxLen)
	n, negative := len(dst), int(b>>63)
	dst = dst[:n+MaxLen]
	dst[n] = '-'
	n += negative
	return dst[:n+lay((*[32]byte)(dst[n:]), digits, power)]
}

// appendRare takes whole numbers, powers of two, and what is huge, tiny or not finite.
func appendRare(dst []byte, x float64) []byte {
	switch {
	case math.Abs(x) < 1<<53 && x == float64(int64(x)) && math.Float64bits(x) != 1<<63:
		if n := int64(x); uint64(n) < 10 {
			return append(dst, '0'+byte(n))
		}
		return strconv.AppendInt(dst, int64(x), 10)
	case math.IsNaN(x):
		return append(dst, "nan"...)
	case math.IsInf(x, 1):
		return append(dst, "inf"...)
	case math.IsInf(x, -1):
		return append(dst, "-inf"...)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, 64)
}

// powers holds 10ᵏ, shifted to fill 128 bits, for each k that lets it be exact.
var powers = func() (table [55]struct{ high, low uint64 }) {
	high, low := uint64(0), uint64(1) // 5ᵏ
	for k := range table {
		if shift := bits.LeadingZeros64(high); shift < 64 {
			table[k].high, table[k].low = high<<shift|low>>(64-shift), low<<shift
		} else {
			table[k].high = low << bits.LeadingZeros64(low)
		}
		carry, product := bits.Mul64(low, 5)
		high, low = 5*high+carry, product
	}
	return table
}()

// shorten returns the integer that stands for mantissa·2^exponent·10ᵏ. At that scale neighbouring
// floats are from 1 to 10 apart, so the nearest integer always identifies the float, and at most
// one multiple of ten does too.
func shorten(mantissa uint64, exponent, k int) uint64 {
	const point = 60 // of the fixed-point numbers below
	p := powers[k]
	shift := uint(k*1741647>>19+exponent) & 3 // ⌊k·log₂10⌋ + exponent
	mantissa <<= shift + 1
	whole, fraction := bits.Mul64(mantissa, p.high)
	lower, _ := bits.Mul64(mantissa, p.low)
	fraction, carry := bits.Add64(fraction, lower, 0)
	whole += carry

	tens := whole / 10 * 10
	excess := (whole-tens)<<point | fraction>>(64-point)
	halfGap := p.high>>(4-shift) - 2 // less what truncation may have cost
	digits := whole + fraction>>63
	if excess < halfGap {
		digits = tens
	}
	if 10<<point-excess < halfGap {
		digits = tens + 10
	}
	return digits
}

// lay writes a number that is not whole, given its 17 digits and the power of ten of the first,
// and returns its length. The usual sizes take no branch that is hard to predict.
func lay(text *[32]byte, digits uint64, power int) int {
	const zeros = 0x3030303030303030
	first, upper := digits/1e16, digits/1e8
	a, b := spread(upper-first*1e8), spread(digits-upper*1e8)
	trailing := bits.LeadingZeros64(b) / 8
	if b == 0 {
		trailing += bits.LeadingZeros64(a) / 8
	}
	a, b = a|zeros, b|zeros

	shown := power
	if power < -5 || power > 7 {
		shown = 0
	}
	small := shown >> 63         // all ones if the number starts with "0."
	start := (1 - shown) & small // where the first digit goes
	before := shown &^ small     // how many more come before the point
	after := start + before + 2 + small
	binary.LittleEndian.PutUint64(text[:], zeros)
	text[start&7] = '0' + byte(first)
	binary.LittleEndian.PutUint64(text[start&7+1:], a)
	binary.LittleEndian.PutUint64(text[after&15:], a>>(8*(before&7)))
	binary.LittleEndian.PutUint64(text[(after-before)&7+8:], b)
	text[before&7+1] = '.'
	n := after - before + 16 - trailing

	switch {
	case power > 7:
		copy(text[1:], text[2:power+2])
		text[power+1] = '.'
	case power < -5:
		if trailing == 16 {
			n-- // the point
		}
		n += copy(text[n:], []byte{'e', '-', '0' + byte(-power/10), '0' + byte(-power%10)})
	}
	return n
}

// spread returns the eight digits of n, a byte each, the first in the lowest byte. It halves the
// groups of digits three times, all groups at once.
func spread(n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000
	fours := high | (n-high*10000)<<32
	high = fours * 10486 >> 20 & 0x7f0000007f
	twos := high | (fours-high*100)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-high*10)<<8
}
