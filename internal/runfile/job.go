package runfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Job is all that decides a result. Paths, threads and the back end are no part of it.
type Job struct {
	Command  string    `json:"command"`
	Seed     uint64    `json:"seed"`
	Settings []Setting `json:"settings"`
}

// A Setting is an argument of the command, or one use of a flag.
type Setting struct {
	Flag string `json:"flag,omitempty"` // empty for an argument
	Text string `json:"text"`           // as it was typed
	// Value is what the text stands for, where that differs: a number in its plain form, or the
	// [Digest] of a file.
	Value string `json:"value,omitempty"`
}

const digestPrefix = "sha256:"

// Digest returns the value of a setting that names a file with the given SHA-256 sum.
func Digest(sum []byte) string { return fmt.Sprintf("%s%x", digestPrefix, sum) }

func (s Setting) value() string { return cmp.Or(s.Value, s.Text) }

// Without returns the job less its uses of the flags.
func (j Job) Without(flags ...string) Job {
	j.Settings = slices.DeleteFunc(slices.Clone(j.Settings), func(s Setting) bool { return slices.Contains(flags, s.Flag) })
	return j
}

func (j Job) byFlag() map[string][]Setting {
	uses := map[string][]Setting{}
	for _, s := range j.Settings {
		uses[s.Flag] = append(uses[s.Flag], s)
	}
	return uses
}

// Key returns a short name that equal jobs share.
func (j Job) Key() string {
	sum, uses := sha256.New(), j.byFlag()
	fmt.Fprintf(sum, "%q %d", j.Command, j.Seed)
	for _, flag := range slices.Sorted(maps.Keys(uses)) {
		for _, s := range uses[flag] {
			fmt.Fprintf(sum, " %q %q", flag, s.value())
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// Match returns the first way in which the job is not the wanted one, or nil. The order of
// different flags does not matter.
func (j Job) Match(wanted Job) error {
	if j.Command != wanted.Command {
		return fmt.Errorf("it is from carlo %s, not carlo %s", j.Command, wanted.Command)
	}
	has, wants := j.byFlag(), wanted.byFlag()
	for _, s := range slices.Concat(wanted.Settings, j.Settings) {
		a, b := has[s.Flag], wants[s.Flag]
		if slices.EqualFunc(a, b, func(x, y Setting) bool { return x.value() == y.value() }) {
			continue
		}
		for i := range a {
			if len(a) == len(b) && a[i].Value != b[i].Value && strings.HasPrefix(b[i].Value, digestPrefix) {
				return fmt.Errorf("it was made when %s had other contents", a[i].Text)
			}
		}
		return fmt.Errorf("it has %s, not %s", describe(s.Flag, a), describe(s.Flag, b))
	}
	if j.Seed != wanted.Seed {
		return fmt.Errorf("its seed is %d, not %d", j.Seed, wanted.Seed)
	}
	return nil
}

func describe(flag string, uses []Setting) string {
	var words []string
	for _, s := range uses {
		if flag != "" {
			words = append(words, "--"+flag)
		}
		words = append(words, fmt.Sprintf("%.200q", s.Text))
	}
	switch {
	case len(words) > 0:
		return strings.Join(words, " ")
	case flag == "":
		return "a target given by flags"
	}
	return "the default --" + flag
}
