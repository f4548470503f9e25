package diag

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/draws"
)

func TestFewFalseAlarms(t *testing.T) {
	budget := 200 // variables for each case
	if os.Getenv("CARLO_LONG") != "" {
		budget = 50_000
	}
	for _, variables := range []int{1, 30, 1000} {
		runs := min(1000, budget/variables)
		for _, chains := range []int{1, 4, 16} {
			for _, rho := range []float64{-0.3, 0.6, 0.75} { // an ESS of 7,400, 1,000 and 570
				r, failed := seeded(6), 0
				for range runs {
					if v := summarise(autoregressive(r, chains, 4000/chains, variables, rho)).Verdict; !v.OK() {
						failed++
					}
				}
				t.Logf("%d variables, %d chains, ρ = %v: %d of %d", variables, chains, rho, failed, runs)
				if float64(failed) > 0.02*float64(runs) {
					t.Errorf("%d variables, %d chains, ρ = %v: %d of %d runs failed", variables, chains, rho, failed, runs)
				}
			}
		}
	}
}

func TestManyConvergedVariables(t *testing.T) {
	for _, chains := range []int{1, 4, 16} {
		if v := summarise(autoregressive(seeded(7), chains, 4000/chains, 1000, 0.6)).Verdict; !v.OK() {
			t.Errorf("%d chains: %v", chains, v.Problems)
		}
	}
}

func TestNamesTheFault(t *testing.T) {
	// Each spoils draw x at time u, from 0 to 1, of chain c, given the spoilt draw before it.
	for _, c := range []struct {
		name, want string
		spoil      func(x, u, before float64, c int) float64
	}{
		{"shift", "disagree about x[2]", func(x, _, _ float64, c int) float64 { return x + 0.9*is(c == 1) }},
		{"scale", "spread of x[2]", func(x, _, _ float64, c int) float64 { return x * (1 + is(c == 1)) }},
		{"narrow", "spread of x[2]", func(x, _, _ float64, c int) float64 { return x * (1 - 0.6*is(c == 1)) }},
		{"drift", "drift", func(x, u, _ float64, _ int) float64 { return x + 1.5*u }},
		{"frozen", "never moved in chain 2", func(x, _, _ float64, c int) float64 { return x * is(c != 1) }},
		{"modes", "separate modes", func(x, _, _ float64, c int) float64 { return x + 20*float64(c%2) }},
		{"lone mode", "separate modes", func(x, _, _ float64, c int) float64 { return x + 20*is(c == 1) }},
		{"walk", "improper", func(x, _, before float64, _ int) float64 { return before + x }},
		{"burn-in", "as warm-up", func(x, u, _ float64, _ int) float64 { return x + 50*max(0, 1-u/0.02) }},
		{"overflow", "infinite", func(x, u, _ float64, _ int) float64 { return x / u }},
	} {
		for _, chains := range []int{4, 16} {
			const runs = 40
			r, n, caught, named := seeded(8), 4000/chains, 0, 0
			for range runs {
				table := autoregressive(r, chains, n, 3, 0.3)
				for chain := range chains {
					before, values := 0.0, table.Chain(table.Variables[1].Values, chain)
					for i, x := range values {
						values[i] = c.spoil(x, float64(i)/float64(n), before, chain)
						before = values[i]
					}
				}
				s := summarise(table)
				caught += int(is(!s.Verdict.OK() && s.Variables[1].Suspect))
				named += int(is(strings.Contains(strings.Join(s.Verdict.Problems, " ")+s.Verdict.Next, c.want)))
			}
			if caught < runs || named < runs*8/10 {
				t.Errorf("%s, %d chains: of %d runs, %d were caught and %d said %q", c.name, chains, runs, caught, named, c.want)
			}
		}
	}
}

func is(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func TestReferenceFiles(t *testing.T) {
	for file, want := range map[string][]string{
		"iid.csv": nil, "antithetic.csv": nil, "discrete.csv": nil,
		"autocorrelated.csv": {"ar_0_95"}, "heavy_tails.csv": {"cauchy_shifted_chain"},
		"unmixed.csv": {"shifted_chain", "wide_chain", "trend"},
	} {
		var suspects []string
		for _, v := range summarise(readCase(file)).Variables {
			if v.Suspect {
				suspects = append(suspects, v.Name)
			}
			if v.HeavyTailed != strings.HasPrefix(v.Name, "cauchy") {
				t.Errorf("%s: HeavyTailed is %v", v.Name, v.HeavyTailed)
			}
		}
		if !slices.Equal(suspects, want) {
			t.Errorf("%s: suspects %v, want %v", file, suspects, want)
		}
	}
}

func TestConstants(t *testing.T) {
	for role, want := range map[draws.Role][2]bool{ // alone, and beside a variable that moves
		draws.Parameter: {false, false}, draws.Derived: {true, true}, draws.Unknown: {false, true},
	} {
		for others := range 2 {
			table := autoregressive(seeded(9), 1, 100+900*others, 1+others, 0)
			table.Variables[0] = draws.Column{Name: "c", Role: role, Values: slices.Repeat([]float64{2.5}, table.Draws)}
			s := summarise(table)
			if v := s.Variables[0]; s.Verdict.OK() != want[others] || v.Mean != 2.5 || !math.IsNaN(v.ESSBulk) {
				t.Errorf("role %d beside %d: %+v, %v", role, others, v, s.Verdict)
			}
		}
	}
}

func TestRareEventsAreNotFrozen(t *testing.T) {
	table := autoregressive(seeded(10), 16, 250, 50, 0.3)
	for _, v := range table.Variables {
		for i, x := range v.Values {
			v.Values[i] = is(x > 2.8)
		}
	}
	if v := summarise(table).Verdict; !v.OK() {
		t.Error(v.Problems)
	}
}

func TestShortChainsFail(t *testing.T) {
	table := &draws.Table{Chains: 2, Draws: 4, Variables: []draws.Column{{Name: "x", Values: []float64{1, 2, 3, 4, 11, 12, 13, 14}}}}
	if summarise(table).Verdict.OK() {
		t.Error("two chains that do not overlap pass")
	}
	for chains := 1; chains < 4; chains++ {
		for n := 1; n < 12; n++ {
			if v := summarise(autoregressive(seeded(11), chains, n, 2, 0)).Verdict; v.OK() || strings.Contains(v.Next+v.Problems[0], "NaN") {
				t.Errorf("%d chains of %d: %v", chains, n, v)
			}
		}
	}
}

func TestDivergences(t *testing.T) {
	for count, ok := range map[int]bool{0: true, 3: true, 40: false} {
		table := autoregressive(seeded(12), 4, 1000, 1, 0)
		divergent := append(slices.Repeat([]float64{1}, count), make([]float64, 4000-count)...)
		table.Sampler = []draws.Column{{Name: draws.Divergent, Values: divergent}}
		if s := summarise(table); s.Divergences != count || s.Verdict.OK() != ok || len(s.Verdict.Notes) != int(is(count == 3)) {
			t.Errorf("%d divergences: counted %d, %v", count, s.Divergences, s.Verdict)
		}
	}
}

func TestCopiedChains(t *testing.T) {
	table := autoregressive(seeded(13), 4, 1000, 2, 0)
	for _, v := range table.Variables {
		copy(table.Chain(v.Values, 3), table.Chain(v.Values, 1))
	}
	if v := summarise(table).Verdict; v.OK() || !strings.HasPrefix(v.Problems[0], "Chains 2 and 4 are copies") {
		t.Error(v)
	}
}

func TestValuesThatAreNotFinite(t *testing.T) {
	for role, want := range map[draws.Role][2]bool{ // in one draw, and in all
		draws.Parameter: {false, false}, draws.Derived: {true, true}, draws.Unknown: {false, true},
	} {
		for i, count := range []int{1, 1000} {
			table := autoregressive(seeded(9), 1, 1000, 2, 0)
			table.Variables[0].Role = role
			copy(table.Variables[0].Values, slices.Repeat([]float64{math.NaN()}, count))
			if v := summarise(table).Verdict; v.OK() != want[i] || v.OK() && len(v.Notes) == 0 {
				t.Errorf("role %d with %d NaNs: %v", role, count, v)
			}
		}
	}
}
