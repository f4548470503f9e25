package data

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// ReadFile reads Stan's JSON, an R dump or a table. The extension says which, or else the first line.
// The path "-" is standard input.
func ReadFile(path string, o table.Options) (*Set, error) {
	name, input := "standard input", io.Reader(os.Stdin)
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		if err := checkSize(f); err != nil {
			return nil, err
		}
		name, input = path, f
	}
	extension := strings.ToLower(filepath.Ext(path))
	if slices.Contains([]string{".rds", ".rdata", ".rda"}, extension) {
		return nil, fmt.Errorf("%s: R's binary files cannot be read; write the data with cmdstanr::write_stan_json or dump", path)
	}
	text, err := table.Decode(input, o.Encoding)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(text)
	start, _ := buffered.Peek(buffered.Size()) // an error will come again
	switch line := firstLine(start); {
	case extension == ".csv" || extension == ".tsv": // a table, whatever its title holds
	case extension == ".json" || strings.HasPrefix(line, "{"):
		return scan(name, buffered, windowSize, jsonObject)
	case slices.Contains([]string{".r", ".rdump", ".dump"}, extension) || strings.Contains(line, "<-") || strings.HasPrefix(line, "list("):
		return scan(name, buffered, windowSize, rDump)
	}
	o.Encoding = ""
	return readTable(name, buffered, o)
}

// checkSize refuses at once a file that reading would find to be too large.
func checkSize(f *os.File) error {
	switch info, err := f.Stat(); {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder, not a file of data", f.Name())
	case info.Size() > MaxFileSize:
		return tooLarge(f.Name())
	case table.Exceeds(f, info.Size(), ',', MaxNumbers):
		return fmt.Errorf("%s holds more than the limit of %d numbers", f.Name(), MaxNumbers)
	}
	return nil
}

// firstLine returns the first line that is neither blank nor a comment.
func firstLine(text []byte) string {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return string(line)
		}
	}
	return ""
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
