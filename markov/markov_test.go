package markov_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/markov"
)

func chainOf(rows ...[]float64) *markov.Chain { return must(markov.New(rows, nil)) }

func TestBadMatricesNameTheRow(t *testing.T) {
	for want, row := range map[string][]float64{
		"row b has NaN":      {math.NaN(), math.NaN()},
		"row b has -0.1":     {1.1, -0.1},
		"row b sums to 0.9,": {0.5, 0.4},
		"row 2 has 1 entr":   {1},
	} {
		if _, err := markov.New([][]float64{{0.5, 0.5}, row}, []string{"a", "b"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestArgumentsAreLeftAlone(t *testing.T) {
	to, p := []int32{1, 0, 1, 0, 1}, []float64{0.25, 0.499992, 0.25, 1, 0}
	c := must(markov.NewSparse([]int{0, 3, 5}, to, p, nil))
	must(markov.Simulate(t.Context(), c, markov.Simulation{Steps: 100}))
	if !slices.Equal(to, []int32{1, 0, 1, 0, 1}) || p[1] != 0.499992 || c.Moves() != 3 {
		t.Errorf("the arguments are now %v and %v, and the chain has %d moves", to, p, c.Moves())
	}
	near(t, "a repeated move", c.At(0, 1), 0.5/0.999992, 1e-15)
}

func TestMixingOfTwoStates(t *testing.T) {
	for _, a := range []float64{0.9, 0.3, 1e-3, 1e-9, 1e-25} {
		b := a / 2
		result := must(markov.Analyse(t.Context(), chainOf([]float64{1 - a, a}, []float64{b, 1 - b}), markov.Settings{}))
		gap := min(a+b, 2-a-b)
		near(t, "gap", result.SpectralGap.Value, gap, 1e-11)
		near(t, "mixing time", result.MixingTime, math.Ceil(math.Log(0.25*1.5)/math.Log1p(-gap)), 1e-11)
	}
}

// The eigenvalues of a biased walk are so sensitive that a solver given the plain matrix fails.
func TestGapOfBiasedWalk(t *testing.T) {
	const n, up = 120, 0.9
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
		rows[i][min(i+1, n-1)], rows[i][max(i-1, 0)] = up, 1-up
	}
	near(t, "gap", must(chainOf(rows...).SpectralGap(t.Context())).Value, 1-2*math.Sqrt(up*(1-up))*math.Cos(math.Pi/n), 1e-11)
}

// A lazy count of successes in a row has every eigenvalue but the first at 1/2. A lazy cycle has
// them on a circle.
func TestGapIsRightOrOnlyABound(t *testing.T) {
	for _, n := range []int{3, 4, 6, 10, 50} {
		runs, cycle := make([][]float64, n), make([][]float64, n)
		for i := range n {
			runs[i], cycle[i] = make([]float64, n), make([]float64, n)
			runs[i][i], cycle[i][i], cycle[i][(i+1)%n] = 0.5, 0.5, 0.5
			runs[i][0] += 0.125
			runs[i][min(i+1, n-1)] += 0.375
		}
		if gap := must(chainOf(runs...).SpectralGap(t.Context())); gap.Value > 0.5+1e-6 || !gap.AtLeast && gap.Value < 0.5-1e-6 {
			t.Errorf("%d states: the gap is %+v, want 0.5", n, gap)
		}
		if gap := must(chainOf(cycle...).SpectralGap(t.Context())); gap.AtLeast || math.Abs(gap.Value-1+math.Cos(math.Pi/float64(n))) > 1e-13 {
			t.Errorf("a cycle of %d states has the gap %+v", n, gap)
		}
	}
}

func TestPassageTimesSolveTheirEquations(t *testing.T) {
	c := dense(150, gentle).chain()
	p, pi := must(c.Passage(t.Context())), must(c.Stationary(t.Context()))[0].P
	for i, row := range c.Matrix() {
		kemeny := 0.0
		for j, time := range p.Times[i] {
			want := 1.0
			for k, x := range row {
				want += x * p.Times[k][j]
			}
			if kemeny += pi[j] * time; i == j {
				time = p.Returns[i]
			}
			near(t, "time", time, want, 1e-12)
		}
		near(t, "Kemeny's constant", kemeny, p.Kemeny, 1e-12)
	}
}

func TestAfter(t *testing.T) {
	const leak = 1e-12
	c := chainOf([]float64{1 - leak, leak}, []float64{0, 1})
	for _, steps := range []int{0, 1, 3, 1e6, 3e12} {
		near(t, "mass", must(c.After(t.Context(), c.From(0), steps))[1], -math.Expm1(float64(steps)*math.Log1p(-leak)), 1e-12)
	}
	cycle := chainOf([]float64{0, 1, 0}, []float64{0, 0, 1}, []float64{1, 0, 0})
	if got := must(cycle.After(t.Context(), cycle.From(0), 1e15+1)); got[2] != 1 {
		t.Errorf("a cycle is at %v", got)
	}
}

func TestReversed(t *testing.T) {
	c := dense(40, gentle).chain()
	reversed, pi := must(c.Reversed(t.Context())), must(c.Stationary(t.Context()))[0].P
	for i, row := range c.Matrix() {
		for j, p := range row {
			near(t, "flow", pi[j]*reversed.At(j, i), pi[i]*p, 1e-13)
		}
	}
}

func TestBalanceTolerance(t *testing.T) {
	for bias, want := range map[float64]bool{1e-14: true, 1e-11: false} {
		c := chainOf([]float64{0, 0.5 + bias, 0.5 - bias}, []float64{0.5, 0, 0.5}, []float64{0.5, 0.5, 0})
		if got := must(markov.Analyse(t.Context(), c, markov.Settings{})).Reversible(); got != want {
			t.Errorf("with a bias of %v, reversible is %v", bias, got)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := markov.Analyse(ctx, blocks(3000, 2, 1e-9).chain(), markov.Settings{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
