package table

import (
	"bytes"
	"strings"
)

// TextCell returns text as a cell that stays text: quoted if this reader would split or skip it, and
// with an apostrophe in front if a spreadsheet would take it for a formula. [Label] undoes that.
func TextCell(text string) string {
	if _, size := ScanNumber([]byte(text)); size < len(text) && looksLikeFormula([]byte(text)) {
		text = "'" + text
	}
	if strings.ContainsAny(text, separators+"\"#%\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// Label returns the text of a cell without the apostrophe that [TextCell] may have added.
func Label(text []byte) []byte {
	if len(text) > 1 && text[0] == '\'' && looksLikeFormula(text) {
		return text[1:]
	}
	return text
}

func looksLikeFormula(text []byte) bool {
	return bytes.IndexAny(bytes.TrimLeft(text, "' "), "=+-@\t\r") == 0
}
