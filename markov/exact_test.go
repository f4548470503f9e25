package markov_test

import (
	"flag"
	"math"
	"math/big"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/carlo-mc/carlo/markov"
)

func TestMain(m *testing.M) {
	if os.Getenv("CARLO_LONG") == "" {
		_ = flag.Set("rapid.seed", "1")
	}
	os.Exit(m.Run())
}

// exactChain is a matrix of rationals.
type exactChain [][]*big.Rat

// drawChain draws a chain with many zeros, whose weights may span hundreds of orders of magnitude.
func drawChain(t *rapid.T) (exactChain, *markov.Chain) {
	n := rapid.IntRange(1, 7).Draw(t, "states")
	weight := rapid.SampledFrom([]float64{0, 0, 0, 0, 1, 2, 7, 0x1p-40, 0x1p-130, 0x1p-500})
	exact, rows := make(exactChain, n), make([][]float64, n)
	for i := range rows {
		weights, sum := rapid.SliceOfN(weight, n, n).Draw(t, "row"), new(big.Rat)
		if slices.Max(weights) == 0 {
			weights[(i+1)%n] = 1
		}
		for _, w := range weights {
			exact[i] = append(exact[i], new(big.Rat).SetFloat64(w))
			sum.Add(sum, new(big.Rat).SetFloat64(w))
		}
		for _, p := range exact[i] {
			rows[i] = append(rows[i], toFloat(p.Quo(p, sum)))
		}
	}
	return exact, must(markov.New(rows, nil))
}

func toFloat(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// totals solves x = reward + P·x on the given states, with x = 0 elsewhere, by Gauss–Jordan.
func (p exactChain) totals(states []int, reward func(i int) *big.Rat) map[int]*big.Rat {
	n := len(states)
	a := make([][]*big.Rat, n)
	for r, i := range states {
		for _, j := range states {
			a[r] = append(a[r], new(big.Rat).Neg(p[i][j]))
		}
		a[r][r].Add(a[r][r], big.NewRat(1, 1))
		a[r] = append(a[r], reward(i))
	}
	for k := range n {
		for r := range n {
			factor := new(big.Rat).Quo(a[r][k], a[k][k])
			for c := k; c <= n && r != k; c++ {
				a[r][c].Sub(a[r][c], new(big.Rat).Mul(factor, a[k][c]))
			}
		}
	}
	x := map[int]*big.Rat{}
	for r, i := range states {
		x[i] = a[r][n].Quo(a[r][n], a[r][r])
	}
	return x
}

func one(int) *big.Rat { return big.NewRat(1, 1) }

// hitting returns the mean times to j within its class, and the mean time to return to it.
func (p exactChain) hitting(class []int, j int) (times map[int]*big.Rat, back *big.Rat) {
	times, back = p.totals(slices.DeleteFunc(slices.Clone(class), func(i int) bool { return i == j }), one), one(j)
	for i, time := range times {
		back.Add(back, new(big.Rat).Mul(p[j][i], time))
	}
	return times, back
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func near(t failer, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance*math.Abs(want)+1e-280) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestAgainstExactArithmetic(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		p, c := drawChain(t)
		a := must(markov.Analyse(ctx, c, markov.Settings{Start: c.From(0)}))
		for k, class := range a.Closed {
			for at, j := range class.States {
				times, back := p.hitting(class.States, j)
				near(t, "π", a.Stationary[k].P[at], toFloat(back.Inv(back)), 1e-13)
				for i, time := range times {
					if a.Irreducible() {
						near(t, "passage time", a.Passage.Times[i][j], toFloat(time), 1e-13)
					}
				}
			}
			entering := p.totals(a.Transient, func(i int) *big.Rat {
				sum := new(big.Rat)
				for _, j := range class.States {
					sum.Add(sum, p[i][j])
				}
				return sum
			})
			for at, i := range a.Transient {
				near(t, "absorption", a.Absorption.Probabilities[at][k], toFloat(entering[i]), 1e-13)
			}
			if from0, ok := entering[0]; ok {
				near(t, "long run", a.LongRun.Weights[k], toFloat(from0), 1e-13)
			}
		}
		for i, steps := range p.totals(a.Transient, one) {
			near(t, "steps", a.Absorption.Steps[slices.Index(a.Transient, i)], toFloat(steps), 1e-13)
		}
	})
}

func TestStructureAgainstPowers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, c := drawChain(t)
		s, n := c.Structure(), c.Len()
		reach, periods := make([]uint, n), make([]int64, n)
		for i := range n {
			reach[i] = 1 << i
			for now, step := reach[i], int64(1); step <= int64(3*n); step++ {
				var next uint
				for k := range n * n {
					if now>>(k/n)&1 == 1 && c.At(k/n, k%n) > 0 {
						next |= 1 << (k % n)
					}
				}
				if now, reach[i] = next, reach[i]|next; now>>i&1 == 1 {
					periods[i] = new(big.Int).GCD(nil, nil, big.NewInt(periods[i]), big.NewInt(step)).Int64()
				}
			}
		}
		for i := range n {
			class, members := s.Classes[s.ClassOf[i]], uint(0)
			for j := range n {
				if (reach[i] == reach[j]) != slices.Contains(class.States, j) {
					t.Fatalf("states %d and %d are misclassified", i, j)
				} else if reach[i] == reach[j] {
					members |= 1 << j
				}
			}
			if class.Closed != (reach[i] == members) || int64(class.Period) != periods[i] {
				t.Fatalf("state %d is in %+v, want period %d", i, class, periods[i])
			}
		}
	})
}

func TestImbalanceIsReal(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		_, c := drawChain(t)
		for _, s := range must(c.Stationary(ctx)) {
			if s.Imbalance == nil {
				for k := range len(s.P) * len(s.P) {
					a, b := k/len(s.P), k%len(s.P)
					near(t, "flow", s.P[a]*c.At(s.States[a], s.States[b]), s.P[b]*c.At(s.States[b], s.States[a]), 1e-11)
				}
				continue
			}
			cycle, logRatio := s.Imbalance.Cycle, 0.0
			for k, i := range cycle {
				if j := cycle[(k+1)%len(cycle)]; len(cycle) > 2 || k == 0 {
					logRatio += math.Log(c.At(i, j)) - math.Log(c.At(j, i))
				}
			}
			if !(logRatio > 0) || logRatio < 700 && math.Abs(logRatio-math.Log(s.Imbalance.Ratio)) > 1e-9 {
				t.Fatalf("%+v, but the log of its ratio is %v", s.Imbalance, logRatio)
			}
		}
	})
}
