package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// A Source is a text with the name that messages give it: a path, or a flag such as --density.
type Source struct{ Name, Text string }

// A Pos is a place in a source. The zero Pos is nowhere. Every node embeds one.
type Pos struct {
	Source *Source
	Offset int // in bytes
}

// Position returns p, so that whatever embeds a Pos is a [Node].
func (p Pos) Position() Pos { return p }

// LineColumn returns the line and the column in characters, both from 1.
func (p Pos) LineColumn() (line, column int) {
	if p.Source == nil {
		return 0, 0
	}
	before := p.Source.Text[:p.Offset]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// String returns name:line:column.
func (p Pos) String() string {
	if p.Source == nil {
		return "?"
	}
	line, column := p.LineColumn()
	return fmt.Sprintf("%s:%d:%d", p.Source.Name, line, column)
}

// Errorf returns an error at p.
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// excerpt returns the line of p, cut to a window if it is long, and a caret beneath p.
func (p Pos) excerpt() string {
	const reach = 100 // characters on each side
	text := p.Source.Text
	line, _, _ := strings.Cut(text[p.Offset:], "\n")
	before, after := []rune(text[strings.LastIndexByte(text[:p.Offset], '\n')+1:p.Offset]), []rune(line)
	if len(before) > reach {
		before = append([]rune("…"), before[len(before)-reach:]...)
	}
	if len(after) > reach {
		after = append(after[:reach], '…')
	}
	shown := strings.Map(func(r rune) rune {
		if r < ' ' || r >= 0x7f && r < 0xa0 { // control characters must not reach a terminal
			return ' '
		}
		return r
	}, string(before)+string(after))
	return "    " + strings.TrimRight(shown, " ") + "\n    " + strings.Repeat(" ", len(before)) + "^"
}

// An Error is a fault in a program or formula.
type Error struct {
	Pos     Pos
	Message string
	Hint    string // what to try, or ""
}

// At returns err as an *Error, placed at p unless it has a place.
func At(p Pos, err error) *Error {
	if placed := (*Error)(nil); errors.As(err, &placed) {
		return placed
	}
	return p.Errorf("%v", err)
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// Summary returns the place, the message and the hint on one line.
func (e *Error) Summary() string {
	text := e.Message
	if e.Hint != "" {
		text += "; " + e.Hint
	}
	if e.Pos.Source == nil {
		return text
	}
	return e.Pos.String() + ": " + text
}

// Error returns the summary, then the source line with a caret under the place.
func (e *Error) Error() string {
	if e.Pos.Source == nil {
		return e.Summary()
	}
	return e.Summary() + "\n" + e.Pos.excerpt()
}

// Suggest returns "did you mean X?" for the candidate nearest to name, or "" if none is near.
func Suggest(name string, candidates []string) string {
	const longest = 100
	if len(name) > longest {
		return ""
	}
	best, least := "", min(3, (len(name)+1)/3)+1
	for _, c := range candidates {
		if c == name || len(c) > longest {
			continue
		}
		d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(c))
		if d < least || d == least && c < best {
			best, least = c, d
		}
	}
	if best == "" {
		return ""
	}
	return "did you mean " + best + "?"
}
