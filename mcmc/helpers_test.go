package mcmc

import (
	"math"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/vmath"
)

var allMethods = []Method{NUTS, Metropolis, Componentwise, Gibbs}

func long() bool { return os.Getenv("CARLO_LONG") != "" }

// A compiled is a target in vector code, as package model makes them.
type compiled struct {
	Space
	density, gradient func() *kernel.Program
	cost              int
	walls             bool
	backend           kernel.Backend
}

func compile(dim int, logDensity func(x []graph.Value) graph.Value) *compiled {
	trace := func() *graph.Function {
		return graph.Trace(dim, func(x []graph.Value) []graph.Value { return []graph.Value{logDensity(x)} })
	}
	return &compiled{
		Space: Space{Dim: dim}, cost: 3 * trace().Graph().Len(), backend: kernel.Default(),
		density:  sync.OnceValue(func() *kernel.Program { return fuse.Sum(trace()) }),
		gradient: sync.OnceValue(func() *kernel.Program { return fuse.Gradient(trace()) }),
	}
}

func (c *compiled) Describe() Description {
	d := c.Space.Describe()
	d.Smooth, d.Cost = !c.walls, c.cost
	return d
}

func (c *compiled) NewDensity(lanes int) Evaluator  { return c.evaluator(c.density(), lanes) }
func (c *compiled) NewGradient(lanes int) Evaluator { return c.evaluator(c.gradient(), lanes) }
func (c *compiled) Explain([]float64) error         { return nil }

func (c *compiled) evaluator(p *kernel.Program, lanes int) Evaluator {
	m := p.CompileFor(c.backend, lanes).NewMachine()
	return func(x, logDensity, gradient []float64) error {
		m.Run(0, x, logDensity, gradient)
		return nil
	}
}

func (c *compiled) expect(name string, of func(x []float64) float64) *compiled {
	c.Expect = append(c.Expect, Statistic{name, of})
	return c
}

func halfSquares(zs ...graph.Value) graph.Value {
	terms := make([]graph.Value, len(zs))
	for i, z := range zs {
		terms[i] = z.Square()
	}
	return graph.Sum(terms).Scale(-0.5)
}

func standardNormals(dim int) *compiled {
	return compile(dim, func(x []graph.Value) graph.Value { return halfSquares(x...) })
}

// autoregression has the given standard deviations, and correlation rho^|i−j|.
func autoregression(rho float64, sds ...float64) *compiled {
	return compile(len(sds), func(x []graph.Value) graph.Value {
		z := []graph.Value{x[0].Scale(1 / sds[0])}
		for i := 1; i < len(x); i++ {
			z = append(z, x[i].Scale(1/sds[i]).Sub(x[i-1].Scale(rho/sds[i-1])).Scale(1/math.Sqrt(1-rho*rho)))
		}
		return halfSquares(z...)
	})
}

// wedge is x·exp(−y) on 0 < x < y.
func wedge() *compiled {
	c := compile(2, func(x []graph.Value) graph.Value {
		inside := graph.Const(0).Less(x[0]).And(x[0].Less(x[1]))
		return inside.Select(vmath.Log(x[0]).Sub(x[1]), graph.Const(math.Inf(-1)))
	})
	c.Names, c.walls = []string{"x", "y"}, true
	return c.expect("x + y", func(x []float64) float64 { return x[0] + x[1] })
}

// funnel is Neal's: v has standard deviation 3, and the rest exp(v/2).
func funnel(dim int) *compiled {
	return compile(dim, func(x []graph.Value) graph.Value {
		rest := halfSquares(x[1:]...).Mul(vmath.Exp(x[0].Neg())).Sub(x[0].Scale(float64(dim-1) / 2))
		return halfSquares(x[0].Scale(1. / 3)).Add(rest)
	})
}

func mustSample(t testing.TB, m Model, s Settings) *Result {
	t.Helper()
	r, err := Sample(t.Context(), m, s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustPass(t testing.TB, m Model, s Settings) *Result {
	t.Helper()
	r := mustSample(t, m, s)
	if !r.Verdict.OK() {
		t.Errorf("%s: the verdict failed: %v", r.Method, r.Verdict.Problems)
	}
	return r
}

// checkMoments holds a mean, and an sd unless it is NaN, to four standard errors.
func checkMoments(t testing.TB, r *Result, name string, mean, sd float64) {
	t.Helper()
	v, _ := r.Variable(name)
	if !(math.Abs(v.Mean-mean) <= 4*v.MCSEMean) || math.Abs(v.SD-sd) > 4*v.MCSESD {
		t.Errorf("%s: %s has mean %v ± %.2g and sd %v ± %.2g, want %v and %v", r.Method, name, v.Mean, v.MCSEMean, v.SD, v.MCSESD, mean, sd)
	}
}

func checkFails(t testing.TB, r *Result, cause string) {
	t.Helper()
	if r.Verdict.OK() || !strings.Contains(r.Verdict.Problems[0], cause) || r.Verdict.Next == "" {
		t.Errorf("%s: the problems are %q, want first one about %q", r.Method, r.Verdict.Problems, cause)
	}
}

func noted(r *Result, words string) bool {
	return strings.Contains(strings.Join(r.Verdict.Notes, " "), words)
}
