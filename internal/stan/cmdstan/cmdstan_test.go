// Package cmdstan_test holds Carlo's log densities and gradients against those that CmdStan 2.39
// gave for the programs in testdata, which testdata/record.py recorded.
//
// A program has a case on each line that starts "if (k == N)". The comment "// to 1e-6" marks one
// where CmdStan's own method stops at a tolerance. The comment "// by differences" marks one where
// its gradient is rough, so that the record holds finite differences of its values instead.
package cmdstan_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/model"
)

// A record holds, for each case and point, the log density followed by its gradient.
type record struct {
	Points [][]float64
	Cases  map[string][][]float64
}

var casePattern = regexp.MustCompile(`(?m)^  if \(k == (\d+)\) (.*?)(?: // to (\S+))?$`)

func TestLogDensitiesAgreeWithCmdStan(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.stan")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".stan"), func(t *testing.T) {
			var want record
			if err := json.Unmarshal(read(t, strings.TrimSuffix(path, "stan")+"json"), &want); err != nil {
				t.Fatal(err)
			}
			program, err := model.CompileFile(path)
			if err != nil {
				t.Fatal(err)
			}
			cases := casePattern.FindAllStringSubmatch(string(read(t, path)), -1)
			if len(cases) != len(want.Cases) {
				t.Fatalf("there are %d cases, but %d are recorded", len(cases), len(want.Cases))
			}
			for _, c := range cases {
				tolerance, err := strconv.ParseFloat(c[3], 64)
				if err != nil {
					tolerance = 1e-8
				}
				got, err := evaluate(t, program, c[1], want.Points)
				if err != nil {
					t.Errorf("case %s, %s: %v", c[1], c[2], err)
				} else if point, i, ok := agree(got, want.Cases[c[1]], tolerance); !ok {
					t.Errorf("case %s, %s: number %d at point %d is %v, want %v", c[1], c[2], i, point, got[point][i], want.Cases[c[1]][point][i])
				}
			}
		})
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func evaluate(t *testing.T, program *model.Program, k string, points [][]float64) ([][]float64, error) {
	t.Helper()
	data, err := model.ParseData("data", []byte(`{"k": `+k+`}`))
	if err != nil {
		return nil, err
	}
	posterior, err := program.Bind(t.Context(), data, model.Settings{})
	if err != nil {
		return nil, err
	}
	const lanes = 8
	dim := len(points[0])
	x, out := make([]float64, dim*lanes), make([]float64, (1+dim)*lanes)
	for i := range x {
		x[i] = points[i%lanes%len(points)][i/lanes]
	}
	err = posterior.NewGradient(lanes)(x, out[:lanes], out[lanes:])
	results := make([][]float64, len(points))
	for point := range results {
		for i := point; i < len(out); i += lanes {
			results[point] = append(results[point], out[i])
		}
	}
	return results, err
}

// agree compares log densities and gradients. It returns the first place that differs.
func agree(got, want [][]float64, tolerance float64) (point, i int, ok bool) {
	for point := range want {
		for i, x := range slices.Backward(want[point]) {
			if !(math.Abs(got[point][i]-x) <= tolerance*max(1, math.Abs(x))) {
				return point, i, false
			}
		}
	}
	return 0, 0, true
}
