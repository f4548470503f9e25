package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestExamples runs each textbook case, which fails its verdict unless every result agrees.
func TestExamples(t *testing.T) {
	const chain = "diagram stationary approach"
	figures := map[string]string{
		"exponential": "histogram", "bernoulli": "histogram", "poisson": "histogram", "rejection": "rejection",
		"bivariate-normal": "pairs surface", "pi": "hits running", "tail-importance": "running",
		"chain-a": chain, "chain-b": chain, "chain-c": chain, "chain-d": chain, "chain-e": chain, "chain-f": chain,
		"metropolis": "heatmap surface", "componentwise": "heatmap surface", "metropolis-one-chain": "heatmap surface",
		"gibbs": "path autocorrelation heatmap surface", "gibbs-shifted": "pairs surface", "step-size": "trace acceptance autocorrelation",
	}
	for _, e := range textbook() {
		t.Run(e.name, func(t *testing.T) {
			var out bytes.Buffer
			path := filepath.Join(t.TempDir(), "report.html")
			if status := execute(t.Context(), []string{"examples", e.name, "--report", path}, &out, &out); status != statusOK {
				t.Fatalf("exit status %d:\n%s", status, &out)
			}
			if !strings.Contains(out.String(), "$ carlo ") || !strings.Contains(out.String(), "  yes\n") {
				t.Errorf("no command or no comparison:\n%s", &out)
			}
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for kind := range strings.FieldsSeq(figures[e.name]) {
				if !bytes.Contains(page, []byte(`data-kind="`+kind+`"`)) {
					t.Errorf("the report has no %s figure", kind)
				}
			}
		})
	}
}

func TestComparisonsCanFail(t *testing.T) {
	var o outcome
	o.near("far", 1, 0.1, 2)
	o.within("off", 1.01, 1, 1e-3)
	o.equal("one of two", [][]float64{{1, 0}}, []float64{1, 0}, []float64{0, 1})
	o.is("false", false, true)
	if slices.ContainsFunc(o.comparisons, func(k comparison) bool { return k.Agrees }) {
		t.Errorf("a wrong result agrees: %v", o.comparisons)
	}
}
