package data

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// ReadFile reads a file by its extension: .json is Stan's JSON; .R, .rdump and .dump are R dumps;
// the rest are tables. A file with no extension, such as a pipe, or "-" for standard input, is JSON.
func ReadFile(path string, o table.Options) (*Set, error) {
	name, input := "standard input", io.Reader(os.Stdin)
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > MaxFileSize {
			return nil, tooLarge(path)
		}
		name, input = path, f
	}
	grammar := jsonObject
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json", "":
	case ".r", ".rdump", ".dump":
		grammar = rDump
	case ".rds", ".rdata", ".rda":
		return nil, fmt.Errorf("%s: R's binary files cannot be read; write the data with cmdstanr::write_stan_json or dump", path)
	default:
		return readTable(name, input, o)
	}
	text, err := table.Decode(input, o.Encoding)
	if err != nil {
		return nil, err
	}
	return scan(name, text, windowSize, grammar)
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than the limit of %d GiB", name, MaxFileSize>>30)
}

// Assignments reads items such as K=3 or y=[1,2,3], whose values are written as in JSON.
func Assignments(items []string) (*Set, error) {
	all := &Set{}
	for _, item := range items {
		name, text, _ := strings.Cut(item, "=")
		if name = strings.TrimSpace(name); name == "" || text == "" {
			return nil, fmt.Errorf("--set %s: write a name and a value, as in K=3", table.Quote(item))
		}
		origin := "--set " + name
		var a *Array
		_, err := scan(origin, strings.NewReader(strings.ReplaceAll(text, "−", "-")), len(text), func(s *scanner, _ *Set) {
			s.line = noLine
			if a = s.jsonVariable(name); !s.done() {
				s.fail("expected one value, found %s after it; write decimals with a point, and a list as [1,2,3]", s.found())
			}
		})
		if err != nil {
			return nil, err
		}
		if all.has(name) {
			return nil, fmt.Errorf("%s is given twice", origin)
		}
		a.findFirstReal()
		all.store(name, entry{array: a, assigned: true})
	}
	return all, nil
}

// findFirstReal takes every whole number as an integer, however it was written.
func (a *Array) findFirstReal() {
	a.FirstReal = slices.IndexFunc(a.Values, func(x float64) bool { return !whole(x) })
}
