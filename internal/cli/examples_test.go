package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/cli/examples"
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
	for _, e := range examples.All() {
		t.Run(e.Name, func(t *testing.T) {
			var out bytes.Buffer
			path := filepath.Join(t.TempDir(), "report.html")
			if status := execute(t.Context(), Root(), []string{"examples", e.Name, "--report", path}, &out, &out); status != statusOK {
				t.Fatalf("exit status %d:\n%s", status, &out)
			}
			if !strings.Contains(out.String(), "$ carlo ") || !strings.Contains(out.String(), "  yes\n") {
				t.Errorf("no command or no comparison:\n%s", &out)
			}
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for kind := range strings.FieldsSeq(figures[e.Name]) {
				if !bytes.Contains(page, []byte(`data-kind="`+kind+`"`)) {
					t.Errorf("the report has no %s figure", kind)
				}
			}
		})
	}
}
