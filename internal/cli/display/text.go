package display

import (
	"strconv"
	"strings"
	"unicode"
)

// Harmless shows as escapes the characters that would steer a terminal or reorder a line.
func Harmless(text string) string { return escapeControls(text, "") }

// HarmlessLines is [Harmless] for a message, which keeps its line breaks and tabs.
func HarmlessLines(text string) string { return escapeControls(text, "\n\t") }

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

// Counted returns "1 chain" or "16,000 chains".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + noun + "s"
}

// OneOf returns "a, b or c".
func OneOf(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
