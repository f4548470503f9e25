package mcmc

import (
	"slices"
	"testing"
)

// costly claims that an evaluation takes as long as one of a model with very many rows.
func costly(m *compiled) *compiled {
	m.cost = 1_000_000
	return m
}

func TestCostlyModelThatMixesIsNotCutShort(t *testing.T) {
	// With its warm-up, it spends over 20,000 evaluations on each of its first effective draws.
	m := costly(autoregression(0.6, slices.Repeat([]float64{1}, 300)...))
	r := mustPass(t, m, Settings{Method: Componentwise, Warmup: 1000, Seed: 1})
	if noted(r, "stopped") || noted(r, "short of") {
		t.Errorf("the notes are %q", r.Verdict.Notes)
	}
	checkMoments(t, r, "x[1]", 0, 1)
}

func TestRunThatIsStoppedSaysSo(t *testing.T) {
	r := mustSample(t, costly(standardNormals(2)), Settings{Step: 1e-6, Seed: 1})
	for _, words := range []string{"Warm-up was stopped", "Sampling was stopped", "short of 1600"} {
		if r.Verdict.OK() || !noted(r, words) {
			t.Errorf("want a failure and %q; the problems are %q, and the notes %q", words, r.Verdict.Problems, r.Verdict.Notes)
		}
	}
}
