package check

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// chunks returns the programs of the test sources, which lines of --- divide. Each keeps its line
// numbers.
func chunks(t testing.TB) (programs []syntax.Source) {
	paths, _ := filepath.Glob("testdata/*.stan")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines := 0
		for chunk := range strings.SplitSeq(string(text), "\n---\n") {
			programs = append(programs, syntax.Source{Name: path, Text: strings.Repeat("\n", lines) + chunk})
			lines += strings.Count(chunk, "\n") + 2
		}
	}
	return programs
}

func parseAndCheck(source syntax.Source) error {
	p, err := syntax.ParseProgram(source.Name, source.Text, nil)
	if err != nil {
		return err
	}
	_, err = Program(p)
	return err
}

// A comment "// error: PATTERN" marks the line of a program's fault. Other programs must pass.
func TestSources(t *testing.T) {
	for _, source := range chunks(t) {
		err := parseAndCheck(source)
		before, after, expected := strings.Cut(source.Text, "// error: ")
		if !expected {
			if err != nil {
				t.Error(err)
			}
			continue
		}
		pattern, _, _ := strings.Cut(after, "\n")
		wantLine := strings.Count(before, "\n") + 1
		var got *syntax.Error
		if !errors.As(err, &got) {
			t.Errorf("%s:%d: got %v, want %s", source.Name, wantLine, err, pattern)
		} else if line, _ := got.Pos.LineColumn(); line != wantLine || !regexp.MustCompile(pattern).MatchString(got.Summary()) {
			t.Errorf("%s\nwant on line %d: %s", got.Summary(), wantLine, pattern)
		}
	}
}

func TestPromotionIsMarked(t *testing.T) {
	for text, want := range map[string]bool{"1 ? 2 : 3": false, "1 ? 2 : 3.0": true, "1 ? 2.0 : 3.0": false} {
		p, err := syntax.ParseProgram("m", "transformed data { real x = "+text+"; }", nil)
		if err == nil {
			_, err = Program(p)
		}
		if err != nil {
			t.Fatal(text, err)
		}
		if got := p.TransformedData[0].(*syntax.Decl).Init.(*syntax.Conditional).Promote; got != want {
			t.Errorf("%s: Promote is %v", text, got)
		}
	}
}

func TestPosteriorDBPasses(t *testing.T) {
	root := os.Getenv("POSTERIORDB")
	if root == "" {
		t.Skip("POSTERIORDB does not name a checkout of stan-dev/posteriordb")
	}
	paths, _ := filepath.Glob(filepath.Join(root, "posterior_database", "models", "stan", "*.stan"))
	if len(paths) == 0 {
		t.Fatal("no models found")
	}
	for _, path := range paths {
		p, err := syntax.ParseFile(path)
		if err == nil {
			_, err = Program(p)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func FuzzProgram(f *testing.F) {
	for _, source := range chunks(f) {
		f.Add(strings.TrimSpace(source.Text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if err := parseAndCheck(syntax.Source{Name: "m", Text: text}); err != nil && !strings.HasPrefix(err.Error(), "m") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}
