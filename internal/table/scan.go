package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// ScanNumber reads the decimal number at the start of the text, such as -12.5e3, and returns the
// nearest float64 and the number of bytes read. That is 0 if there is no number, or if it is too
// large or too small for a float64. It is quickest when the text runs on beyond the number.
func ScanNumber(text []byte) (x float64, size int) { return scanNumber(text, '.') }

func isDigit(c byte) bool { return c-'0' < 10 }

func scanNumber(text []byte, mark byte) (x float64, size int) {
	if len(text) == 0 {
		return 0, 0
	}
	var sign uint64
	if text[0] == '-' {
		sign = 1
	}
	first := int(sign)
	if text[0] == '+' {
		first = 1
	}
	var mantissa uint64
	i := first + 1
	if i < len(text) && text[i] == mark && isDigit(text[first]) {
		mantissa = uint64(text[first] - '0')
	} else {
		mantissa, i = scanDigits(text, first, 0)
	}
	digits, exponent := i-first, 0
	if i < len(text) && text[i] == mark {
		point := i + 1
		mantissa, i = scanDigits(text, point, mantissa)
		digits, exponent = digits+i-point, point-i
	}
	if digits == 0 {
		return 0, 0
	}
	if digits > 19 {
		digits -= leadingZeros(text[first:i], mark)
	}
	if i+1 < len(text) && text[i]|0x20 == 'e' {
		var power int
		power, i = scanExponent(text, i)
		exponent += power
	}
	switch {
	case digits > 19:
		return scanSlowly(text[:i], mark)
	case mantissa < 1<<53 && uint(-exponent) <= 22: // both are exact, so the quotient is rounded once
		x = float64(int64(mantissa))
		if exponent != 0 {
			x /= powersOfTen[-exponent]
		}
	case mantissa < 1<<53 && uint(exponent) <= 22:
		x = float64(int64(mantissa)) * powersOfTen[exponent]
	case mantissa == 0:
	case uint(-exponent) < uint(len(powersOfFive)):
		x = divideByPowerOfTen(mantissa, -exponent)
	default:
		return scanSlowly(text[:i], mark)
	}
	return math.Float64frombits(math.Float64bits(x) | sign<<63), i
}

// scanWord reads the digits, if any, with which eight bytes begin.
func scanWord(text []byte) (number uint64, digits int) {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(text) ^ '0'*ones
	digits = bits.TrailingZeros64((word+0x76*ones|word)&(0x80*ones)) >> 3
	word = (word << uint(64-8*digits) * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	return ((word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff) * (10000<<32 + 1) >> 32, digits
}

// scanDigits appends the digits at text[i:] to a number, and returns their end.
func scanDigits(text []byte, i int, number uint64) (uint64, int) {
	for ; i+8 <= len(text); i += 8 {
		part, n := scanWord(text[i : i+8])
		if n < 8 {
			return number*powersOfFive[n]<<(n&7) + part, i + n
		}
		number = number*1e8 + part
	}
	for ; i < len(text) && isDigit(text[i]); i++ {
		number = 10*number + uint64(text[i]-'0')
	}
	return number, i
}

func leadingZeros(number []byte, mark byte) (n int) {
	for _, c := range number {
		if c == '0' {
			n++
		} else if c != mark {
			break
		}
	}
	return n
}

// scanExponent reads what follows the e at text[e], which it leaves unread if no digits do.
func scanExponent(text []byte, e int) (power, end int) {
	first := e + 1
	if text[first] == '-' || text[first] == '+' {
		first++
	}
	for end = first; end < len(text) && isDigit(text[end]); end++ {
		power = min(10*power+int(text[end]-'0'), 2*MaxRowBytes/10)
	}
	if end == first {
		return 0, e
	}
	if text[e+1] == '-' {
		power = -power
	}
	return power, end
}

// divideByPowerOfTen rounds mantissa/10^k correctly: it takes over 60 bits of mantissa/5^k, and
// sets the last if anything remains.
func divideByPowerOfTen(mantissa uint64, k int) float64 {
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(powersOfFive[k])
	mantissa <<= up & 63
	quotient, remainder := bits.Div64(mantissa>>2, mantissa<<62, powersOfFive[k]<<(down&63))
	return float64(int64(quotient|min(remainder, 1))) * math.Float64frombits(uint64(1023-62-up+down-k)<<52)
}

// scanSlowly reads a number that is not zero.
func scanSlowly(number []byte, mark byte) (float64, int) {
	if mark != '.' {
		number = bytes.Replace(number, []byte{mark}, []byte{'.'}, 1)
	}
	x, err := strconv.ParseFloat(string(number), 64)
	if err != nil || x == 0 {
		return 0, 0
	}
	return x, len(number)
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

var powersOfFive = [...]uint64{
	1, 1e1 >> 1, 1e2 >> 2, 1e3 >> 3, 1e4 >> 4, 1e5 >> 5, 1e6 >> 6, 1e7 >> 7, 1e8 >> 8, 1e9 >> 9,
	1e10 >> 10, 1e11 >> 11, 1e12 >> 12, 1e13 >> 13, 1e14 >> 14, 1e15 >> 15, 1e16 >> 16, 1e17 >> 17, 1e18 >> 18,
	1e19 >> 19, 1e20 >> 20, 1e21 >> 21, 1e22 >> 22, 1e23 >> 23, 1e24 >> 24, 1e25 >> 25, 1e26 >> 26, 1e27 >> 27,
}
