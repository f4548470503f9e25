package cli

import (
	"context"
	"strings"
	"unicode"

	"github.com/carlo-mc/carlo/internal/runfile"
)

// An invocation is a command line that is being run.
type invocation struct {
	words   []string
	collect func(*result)  // if set, it is given the result, which is to have figures
	shards  runfile.Shards // if set, they hold the work, and are being merged
}

type invocationKey struct{}

func (c *command) invocation() invocation {
	in, _ := c.Context().Value(invocationKey{}).(invocation)
	return in
}

func withInvocation(ctx context.Context, words []string) context.Context {
	in, _ := ctx.Value(invocationKey{}).(invocation)
	in.words = words
	return context.WithValue(ctx, invocationKey{}, in)
}

// commandLine quotes the arguments of carlo for a POSIX shell.
func commandLine(words []string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=,+", r)
	}
	line := "carlo"
	for _, word := range words {
		if word == "" || word[0] == '=' || strings.ContainsFunc(word, special) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line += " " + word
	}
	return line
}
