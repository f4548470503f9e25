package cli

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// printTable aligns rows under a header, which may be nil. A column of numbers lines up on its
// decimal points, and any other column on the left. Cells may hold users' text.
func printTable(w io.Writer, header []string, rows [][]string) {
	if page, ok := w.(*blockWriter); ok {
		page.table(header, rows)
		return
	}
	columns := len(header)
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	if header != nil {
		rows = append([][]string{header}, rows...)
	}
	lines := make([][]byte, len(rows))
	for j := range columns {
		cells := columnCells(rows, j)
		body := cells[min(1, len(header)):]
		numeric := j > 0 && alignPoints(body)
		widest := 0
		for _, cell := range cells {
			widest = max(widest, displayWidth(cell))
		}
		for i, cell := range cells {
			left, right := cell, strings.Repeat(" ", widest-displayWidth(cell))
			if numeric {
				left, right = right, left
			}
			lines[i] = append(append(append(lines[i], left...), right...), "  "...)
		}
	}
	for _, line := range lines {
		fmt.Fprintln(w, strings.TrimRight(string(line), " "))
	}
}

// columnCells returns cell j of each row, made harmless.
func columnCells(rows [][]string, j int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		if j < len(row) {
			cells[i] = harmless(row[j])
		}
	}
	return cells
}

// alignPoints pads numbers on the right so that their points line up. It reports false, and
// changes nothing, if a cell is not a number.
func alignPoints(cells []string) bool {
	fraction := func(cell string) int {
		if i := strings.IndexAny(cell, ".e%"); i >= 0 {
			return len(cell) - i
		}
		return 0
	}
	longest := 0
	for _, cell := range cells {
		if _, err := strconv.ParseFloat(strings.TrimSuffix(cell, "%"), 64); err != nil && cell != "" && cell != undefined {
			return false
		}
		longest = max(longest, fraction(cell))
	}
	for i, cell := range cells {
		cells[i] += strings.Repeat(" ", longest-fraction(cell))
	}
	return true
}

// displayWidth counts the terminal cells that text takes.
func displayWidth(text string) int {
	n := 0
	for _, r := range text {
		if r <= unicode.MaxASCII {
			n++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n += 2
		} else if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
			n++
		}
	}
	return n
}

// harmless shows as escapes the characters that would steer a terminal or reorder a line.
func harmless(text string) string { return escapeControls(text, "") }

// harmlessLines is [harmless] for a message, which keeps its line breaks and tabs.
func harmlessLines(text string) string { return escapeControls(text, "\n\t") }

func escapeControls(text, kept string) string {
	var b strings.Builder
	for _, r := range text {
		steers := unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if steers && !strings.ContainsRune(kept, r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// undefined stands for NaN in a table.
const undefined = "-"

// rounded shows x down to the second significant digit of its standard error, as rounded(se, se)
// shows the error. Without a usable error it shows twelve digits.
func rounded(x, se float64) string {
	if !(se > 0) || math.IsInf(se, 0) || math.IsNaN(x) || math.IsInf(x, 0) {
		return significant(x, 12)
	}
	last := exponent(se, 2) - 1 // the power of ten of the last digit shown
	size := exponent(max(math.Abs(x), se), 15)
	last = max(last, size-16)
	if size < -4 || size > 8 || last > 4 {
		digits := exponent(x, 15) - last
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

// exponent returns the power of ten of the first digit of x, once rounded to so many digits.
func exponent(x float64, digits int) int {
	_, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	n, _ := strconv.Atoi(power) // x is finite
	return n
}

// significant shows at most so many significant digits of x.
func significant(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return undefined
	case math.IsInf(x, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(x)), "+")
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// fixed shows x with so many decimals.
func fixed(x float64, decimals int) string {
	if !(math.Abs(x) < 1e15) {
		return significant(x, 3)
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// counted returns "1 chain" or "16,000 chains".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + noun + "s"
}
