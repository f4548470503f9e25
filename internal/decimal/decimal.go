// Package decimal writes numbers as text that reads back exactly.
//
// [Append] defines the spelling. A [Formatter] gives the same bytes for many numbers at once, in a
// tenth of the time, which matters because formatting is most of the cost of a CSV file of draws.
package decimal

import (
	"math"
	"strconv"
)

// Append appends the digits of x, as few as identify it. It has an exponent below 1e-5 and from
// 2⁵³ on. Whole numbers have no point, and what is not finite is inf, -inf or nan.
func Append(dst []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(dst, "nan"...)
	case math.IsInf(x, 1):
		return append(dst, "inf"...)
	case math.IsInf(x, -1):
		return append(dst, "-inf"...)
	case size >= 1<<53 || size < 1e-5 && size > 0:
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	case size >= 1 && x == float64(int64(x)):
		return strconv.AppendInt(dst, int64(x), 10)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, 64)
}
