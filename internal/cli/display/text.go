package display

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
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

// Nearest returns the choice that a word was probably meant to be: one that it starts, or else one
// that differs in few letters. It returns "" if there is none.
func Nearest(word string, choices []string) (nearest string) {
	word = strings.ToLower(word)
	least := len(word)/3 + 1
	if len(word) > 3 {
		least = max(least, 3) // two letters that are swapped count as two
	}
	for _, choice := range choices {
		d := levenshtein.ComputeDistance(word, choice)
		if d > 1 && word != "" && strings.HasPrefix(choice, word) {
			d = 0
		}
		// Slips seldom change the first letter.
		if d < least && (d <= 1 || choice[0] == word[0]) {
			nearest, least = choice, d
		}
	}
	return nearest
}

// Expected words the choices for a word that is none of them, or just the one that it is near.
func Expected(word string, choices []string) string {
	if near := Nearest(word, choices); near != "" {
		return "did you mean " + near + "?"
	}
	return "expected " + OneOf(choices)
}
