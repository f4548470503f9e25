package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// undefined stands for NaN in a table.
const undefined = "-"

// Rounded shows x down to the second significant digit of its standard error, as Rounded(se, se)
// shows the error. Without a usable error it shows twelve digits.
func Rounded(x, se float64) string {
	if !(se > 0) || math.IsInf(se, 0) || math.IsNaN(x) || math.IsInf(x, 0) {
		return Significant(x, 12)
	}
	last := Exponent(se, 2) - 1 // the power of ten of the last digit shown
	size := Exponent(max(math.Abs(x), se), 15)
	last = max(last, size-16)
	if size < -4 || size > 15 || last > 4 {
		digits := Exponent(x, 15) - last
		if x == 0 || digits < 0 {
			return "0"
		}
		return strconv.FormatFloat(x, 'e', digits, 64)
	}
	if last > 0 {
		x = math.Round(x/math.Pow10(last)) * math.Pow10(last)
	}
	text := strconv.FormatFloat(x, 'f', max(0, -last), 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// PlusMinus shows an estimate and its standard error, in the same notation.
func PlusMinus(x, se float64) string {
	estimate, size := Rounded(x, se), Rounded(se, se)
	if _, decimals, plain := strings.Cut(estimate, "."); plain && !strings.Contains(decimals, "e") && len(decimals) <= 9 && se > 0 {
		size = Fixed(se, len(decimals))
	}
	return estimate + " ± " + size
}

// Exponent returns the power of ten of the first digit of x, once rounded to so many digits.
func Exponent(x float64, digits int) int {
	_, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	n, _ := strconv.Atoi(power) // x is finite
	return n
}

// Significant shows at most so many significant digits of x.
func Significant(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return undefined
	case math.IsInf(x, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(x)), "+")
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// Fixed shows x with so many decimals.
func Fixed(x float64, decimals int) string {
	if !(math.Abs(x) < 1e15) {
		return Significant(x, 3)
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
