package markov_test

import (
	"math"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/relax"
	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/rng"
)

// A circulation builds a chain with a known stationary distribution from flows round cycles, which
// enter and leave each state equally. Flows and masses are logarithms.
type circulation struct {
	mass     []float64
	from, to []int32
	p        []float64
	random   *rng.Stream
}

func newCirculation(n int, mass func(i int) float64) *circulation {
	c := &circulation{random: rng.New(7)}
	for i := range n {
		c.mass = append(c.mass, mass(i))
	}
	return c
}

func (c *circulation) cycle(strength float64, states ...int) {
	least := math.Inf(1)
	for _, i := range states {
		least = min(least, c.mass[i])
	}
	strength *= 0.5 + c.random.Float64()
	for k, i := range states {
		c.move(i, states[(k+1)%len(states)], strength*math.Exp(least-c.mass[i]))
	}
}

func (c *circulation) move(i, j int, p float64) {
	c.from, c.to, c.p = append(c.from, int32(i)), append(c.to, int32(j)), append(c.p, p)
}

func (c *circulation) pick(n int) int { return int(c.random.Uint64() % uint64(n)) }

// chain scales all moves alike, so that no row exceeds 1, and leaves the rest on the diagonal.
func (c *circulation) chain() *markov.Chain {
	sums := make([]float64, len(c.mass))
	for k, i := range c.from {
		sums[i] += c.p[k]
	}
	most := slices.Max(sums)
	for k := range c.p {
		c.p[k] /= most
	}
	for i, sum := range sums {
		c.move(i, i, 1-sum/most)
	}
	m := sparse.FromEntries(len(c.mass), c.from, c.to, c.p)
	return must(markov.NewSparse(m.Start, m.To, m.P, nil))
}

func gentle(i int) float64 { return math.Sin(float64(i)) }

// lattice circulates round each square of a grid with about n states.
func lattice(n, dimensions int, mass func(x []float64) float64) *circulation {
	side := int(math.Round(math.Pow(float64(n), 1/float64(dimensions))))
	strides := []int{1, side, side * side, side * side * side}[:dimensions+1]
	c := newCirculation(strides[dimensions], func(i int) float64 {
		var x []float64
		for _, stride := range strides[:dimensions] {
			x = append(x, float64(i/stride%side)/float64(side-1))
		}
		return mass(x)
	})
	for i := range c.mass {
		for k, a := range strides[:dimensions] {
			for _, b := range strides[:k] {
				if i/a%side < side-1 && i/b%side < side-1 {
					c.cycle(1, i, i+a, i+a+b, i+b)
				}
			}
		}
	}
	return c
}

// blocks joins random graphs of about n/count states each by weak cycles.
func blocks(n, count int, coupling float64) *circulation {
	size := n / count
	c := newCirculation(size*count, func(i int) float64 { return gentle(i) + gentle(i/size) })
	for i := range c.mass {
		first := i / size * size
		c.cycle(1, i, first+(i+1)%size, first+c.pick(size))
		if i%size < 5 {
			c.cycle(coupling, i, (i+size)%len(c.mass), c.pick(len(c.mass)))
		}
	}
	return c
}

func ring(n int, order func(c *circulation, states []int)) *circulation {
	c, states := newCirculation(n, gentle), make([]int, n)
	for i := range states {
		states[i] = i
	}
	order(c, states)
	c.cycle(1, states...)
	return c
}

func dense(n int, mass func(i int) float64) *circulation {
	c := newCirculation(n, mass)
	for i := range n {
		for range n / 8 {
			c.cycle(1, i, (i+1+c.pick(n/8))%n, (i+1+c.pick(n/8))%n)
		}
	}
	return c
}

var hardChains = []struct {
	name  string
	build func(n int) *circulation
}{
	{"plane", func(n int) *circulation { return lattice(n, 2, func(x []float64) float64 { return 3 * x[0] * x[1] }) }},
	{"falling plane", func(n int) *circulation {
		return lattice(n, 2, func(x []float64) float64 { return -900 * (x[0] + x[1]) })
	}},
	{"rising plane", func(n int) *circulation {
		return lattice(n, 2, func(x []float64) float64 { return 900 * (x[0] + x[1]) })
	}},
	{"two wells", func(n int) *circulation {
		return lattice(min(n, 90_000), 2, func(x []float64) float64 { return 2000*math.Abs(x[0]-0.5) + x[0] })
	}},
	{"cube", func(n int) *circulation {
		return lattice(n, 3, func(x []float64) float64 { return 3*x[0]*x[1] - 9*x[2] })
	}},
	{"steep cube", func(n int) *circulation {
		return lattice(n, 3, func(x []float64) float64 { return 60 * (x[0] - x[1] + x[2]) })
	}},
	{"random", func(n int) *circulation { return blocks(n, 1, 1) }},
	{"two blocks", func(n int) *circulation { return blocks(n, 2, 1e-20) }},
	{"loose blocks", func(n int) *circulation { return blocks(n, 5, 1e-3) }},
	{"many blocks", func(n int) *circulation { return blocks(n, n/40, 1e-9) }},
	{"power law", func(n int) *circulation {
		c := newCirculation(n, gentle)
		c.cycle(1, 0, 1, 2)
		for i := 3; i < n; i++ {
			c.cycle(1, i, int(c.from[c.pick(len(c.from))]), int(c.from[c.pick(len(c.from))]))
		}
		return c
	}},
	{"cycle", func(n int) *circulation { return ring(n, func(*circulation, []int) {}) }},
	{"shuffled cycle", func(n int) *circulation {
		return ring(n, func(c *circulation, states []int) {
			for i := range states {
				j := c.pick(i + 1)
				states[i], states[j] = states[j], states[i]
			}
		})
	}},
	{"band", func(n int) *circulation {
		c := newCirculation(n, func(i int) float64 { return float64(i) / 4 })
		for i := range n - 2 {
			c.cycle(1, i, i+1, i+2)
		}
		return c
	}},
	{"dense", func(n int) *circulation { return dense(min(n/13, 2000), gentle) }},
	{"dense wells", func(int) *circulation {
		return dense(160, func(i int) float64 { return 25*math.Abs(float64(i%80-40)) + gentle(i/80) })
	}},
}

func hardSize() int {
	if os.Getenv("CARLO_LONG") != "" {
		return 1e6
	}
	return 12_000
}

func TestHardChains(t *testing.T) {
	for _, hard := range hardChains {
		t.Run(hard.name, func(t *testing.T) {
			c := hard.build(hardSize())
			chain, began := c.chain(), time.Now()
			a := must(markov.Analyse(t.Context(), chain, markov.Settings{Only: markov.StationaryPart}))
			took, s := time.Since(began), a.Stationary[0]
			most, total, worst := slices.Max(c.mass), 0.0, 0.0
			for _, mass := range c.mass {
				total += math.Exp(mass - most)
			}
			for i, mass := range c.mass {
				if want := math.Exp(mass-most) / total; max(want, s.P[i]) > 1e-240 {
					worst = max(worst, math.Abs(s.P[i]/want-1))
				}
			}
			t.Logf("%d states by %s in %v: error %.1e, estimated %.1e", chain.Len(), s.Method, took.Round(time.Millisecond), worst, s.Error)
			if !a.Verdict.OK() || !(worst < 1e-9) || worst > 10*s.Error+1e-12 {
				t.Errorf("error %v, estimated %v: %v", worst, s.Error, a.Verdict)
			}
		})
	}
}

// fullChain has no zeros. Its blocks differ in mass by 1e39, and the coupling scales the flows between them.
func fullChain(n, blocks int, coupling float64) *circulation {
	c := newCirculation(n, func(i int) float64 { return gentle(i) + 90*float64(i*blocks/n%2) })
	for i := range n {
		for j := range i {
			if third := c.pick(n); j*blocks/n != third*blocks/n || j*blocks/n != i*blocks/n {
				c.cycle(coupling, i, j)
			} else {
				c.cycle(1, i, j, third)
			}
		}
	}
	return c
}

func TestFullChains(t *testing.T) {
	for _, full := range []struct {
		*circulation
		method markov.Method
	}{{fullChain(301, 1, 1), markov.Iteration}, {fullChain(301, 3, 1e-30), markov.Elimination}} {
		s := must(full.chain().Stationary(t.Context()))[0]
		if s.Method != full.method || s.Error > 1e-10 {
			t.Errorf("solved by %s, to %v", s.Method, s.Error)
		}
		for i, mass := range full.mass {
			near(t, "π", s.P[i]/s.P[0], math.Exp(mass-full.mass[0]), 1e-13)
		}
	}
}

// The probabilities fall to 1e-240, or some states are left once in 1e100 steps.
func TestPowerKeepsTinyProbabilities(t *testing.T) {
	const n = 241
	for _, tilt := range []struct{ entry, exit float64 }{{1, 0}, {0, 0.4}, {0.5, 0.4}} {
		random, rows := rng.New(3), reduce.Table(n)
		for i, row := range rows {
			for j := range row {
				row[j] = random.Float64() / 2 * math.Pow(10, -tilt.entry*float64(2*max(j-n/2, 0))-tilt.exit*float64(i)) / n
			}
			row[i] = 1 - vector.Sum(row[:i]) - vector.Sum(row[i+1:])
		}
		m, _ := sparse.FromTable(rows)
		s, want := must(relax.Power(t.Context(), m, 1e-11)), must(reduce.Stationary(t.Context(), m, reduce.Cost{Entries: 1e9, Products: 1e9}))
		if s.Error > 1e-11 {
			t.Fatalf("%v: the iteration gave up", tilt)
		}
		for i, x := range s.X {
			near(t, "π", x/s.X[0], want[i].Div(want[0]).Float(), 2*s.Error)
		}
	}
}

// The first move leads to a rare state between two halves, and the second shares out all the mass
// between them. It then hardly changes, though the shares are wrong.
func TestPowerIsNotMisledByARareState(t *testing.T) {
	const n, rare = 301, 1e-18
	rows := [][]float64{append([]float64{0}, slices.Repeat([]float64{1.0 / (n - 1)}, n-1)...)}
	for i := 1; i < n; i++ {
		row := make([]float64, n)
		for j := 2 - i%2; j < n; j += 2 {
			row[j] = 2.0 / (n - 1)
		}
		row[0] = rare * float64(1+2*(i%2))
		rows = append(rows, row)
	}
	rows[0][0], rows[0][1], rows[0][2], rows[0][3] = 3.0/(n-1), 0, 0, 0
	m, _ := sparse.FromTable(rows)
	if s := must(relax.Power(t.Context(), m, 1e-9)); s.Error < 1 {
		t.Errorf("the error is said to be %v", s.Error)
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	chain := dense(900, gentle).chain()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := must(chain.Stationary(t.Context()))[0].P
	if runtime.GOMAXPROCS(3); !slices.Equal(must(chain.Stationary(t.Context()))[0].P, want) {
		t.Error("three threads give another result than one")
	}
}

// In a fair game on a grid with absorbing sides, the answers are those of the gambler's ruin.
func TestLargeRuin(t *testing.T) {
	side := int(math.Sqrt(float64(hardSize())))
	c := newCirculation(side*side, gentle)
	for i := range c.mass {
		if x := i % side; x > 0 && x < side-1 {
			for _, j := range []int{i - 1, i + 1, (i + side) % len(c.mass), (i + len(c.mass) - side) % len(c.mass)} {
				c.move(i, j, 1)
			}
		} else {
			c.move(i, (i+side)%len(c.mass), 1)
		}
	}
	chain := c.chain()
	a := must(markov.Analyse(t.Context(), chain, markov.Settings{Start: chain.From(3)}))
	for k, i := range a.Transient {
		x, width := float64(i%side), float64(side-1)
		near(t, "steps", a.Absorption.Steps[k], 2*x*(width-x), 1e-10)
		near(t, "probability", a.Absorption.Probabilities[k][1], x/width, 1e-10)
	}
	near(t, "long run", a.LongRun.Weights[1], 3/float64(side-1), 1e-10)
}

// A random graph that leaks alike from every state is left after a geometric time.
func TestSlowLeakFromRandomGraph(t *testing.T) {
	const leak = 1e-15
	n := hardSize()
	c := newCirculation(n+2, gentle)
	for i := range n {
		for _, j := range []int{(i + 1) % n, c.pick(n), c.pick(n), c.pick(n)} {
			c.move(i, j, 0.25)
		}
		c.move(i, n, leak/4)
		c.move(i, n+1, 3*leak/4)
	}
	a := must(markov.Analyse(t.Context(), c.chain(), markov.Settings{}))
	for k := range a.Transient {
		near(t, "steps", a.Absorption.Steps[k], 1/leak, 1e-9)
		near(t, "probability", a.Absorption.Probabilities[k][0], 0.25, 1e-9)
	}
}

func TestManyClasses(t *testing.T) {
	n := hardSize() / 4 * 4
	c := newCirculation(n, func(i int) float64 { return math.Log(float64(1 + i%4)) })
	for i := 0; i < n; i += 4 {
		c.cycle(1, i+1, i+2, i+3)
		c.move(i, i+1, 1)
		c.move(i, min(i+4, n-1), 1)
	}
	chain := c.chain()
	a := must(markov.Analyse(t.Context(), chain, markov.Settings{Start: chain.From(0)}))
	if len(a.Closed) != n/4 || a.Absorption.Probabilities != nil || a.Skipped != markov.AbsorptionPart {
		t.Fatalf("%d closed classes; skipped %b", len(a.Closed), a.Skipped)
	}
	for k, s := range a.Stationary[:n/4-1] {
		near(t, "π", s.P[0], 2.0/9, 1e-13)
		near(t, "long run", a.LongRun.Weights[k], math.Ldexp(1, -1-k), 1e-9)
	}
}

// At this size the chains would go to elimination, so multilevel iteration is called directly.
func TestMultilevel(t *testing.T) {
	for name, c := range map[string]*circulation{
		"cube":   lattice(4000, 3, func(x []float64) float64 { return 20 * (x[0] - x[1]) }),
		"blocks": blocks(15_000, 400, 1e-9),
	} {
		c.chain()
		s := must(relax.Multilevel(t.Context(), sparse.FromEntries(len(c.mass), c.from, c.to, c.p), 1e-11))
		for i, mass := range c.mass {
			near(t, name, s.X[i]/s.X[0], math.Exp(mass-c.mass[0]), 1e-9)
		}
		if s.Error > 1e-9 {
			t.Errorf("%s: the estimated error is %v", name, s.Error)
		}
	}
}
