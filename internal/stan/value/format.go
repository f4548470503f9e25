package value

import (
	"strconv"
	"strings"
)

// String returns the value as Stan's print writes it. A node is shown as a question mark.
func (v Value) String() string {
	if v.IsScalar() {
		x, known := v.Scalar.Number()
		switch {
		case !known:
			return "?"
		case v.Kind == Int:
			return strconv.FormatFloat(x+0, 'f', 0, 64)
		}
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, 'g', 6, 64), "+"))
	}
	n, item, brackets := v.Len, v.Index, "[]"
	if v.Inner == nil {
		n, item, brackets = len(v.Parts), v.Field, "()"
	}
	items := make([]string, n)
	for i := range items {
		items[i] = item(i).String()
	}
	return brackets[:1] + strings.Join(items, ",") + brackets[1:]
}
