package estimate_test

import (
	"testing"

	"github.com/carlo-mc/carlo/estimate"
)

func benchmark(b *testing.B, c testCase, s estimate.Settings) {
	b.Run(c.Name, func(b *testing.B) {
		b.ReportAllocs()
		var run *estimate.Run
		var r *estimate.Result
		for b.Loop() {
			run = must(estimate.NewRun(c.problem(), s))
			for done := false; !done; {
				done = must(run.Advance(b.Context()))
			}
			r = run.State().Result()
		}
		b.ReportMetric(float64(r.Evaluations), "evaluations")
		b.ReportMetric(float64(r.PilotEvaluations), "pilot")
	})
}

// BenchmarkIntegrals times everything from the text to the result, so it shows the fixed costs.
func BenchmarkIntegrals(b *testing.B) {
	for _, c := range readCases("integrals") {
		benchmark(b, c, estimate.Settings{RelError: 1e-4})
	}
}

func BenchmarkGoFunction(b *testing.B) {
	side := estimate.Range{Low: -1, High: 1}
	inside := estimate.Event(func(x []float64) float64 { return 1 - x[0]*x[0] - x[1]*x[1] })
	for b.Loop() {
		must(estimate.Integrate(b.Context(), inside, estimate.Box(side, side), estimate.Settings{Method: estimate.Plain, N: 1e7}))
	}
}

func BenchmarkPlain(b *testing.B) {
	for _, c := range []testCase{
		{Name: "disc", Formula: disc.Formula, Over: disc.Over},
		{Name: "payoff", Formula: "fmax(100*exp(0.2*z) - 110, 0)", Vars: normal},
		{Name: "wave", Formula: "sin(x*y)*log(x + z)", Over: []string{"x=0:1", "y=0:1", "z=0:1"}},
		{Name: "load", Formula: "a + b > c", Vars: []string{"a ~ gumbel(3, 1)", "b ~ lognormal(0, 1)", "c ~ weibull(5, 9)"}},
	} {
		benchmark(b, c, estimate.Settings{Method: estimate.Plain, N: 1e7})
	}
	farTail := testCase{Name: "proposal", Formula: "z > 5", Vars: normal}
	benchmark(b, farTail, estimate.Settings{Proposal: joint("z ~ normal(5, 1)"), N: 1e7})
}

// BenchmarkTiny is mostly compiling and judging.
func BenchmarkTiny(b *testing.B) {
	benchmark(b, testCase{Name: "payoff", Formula: "fmax(100*exp(0.2*z) - 110, 0)", Vars: normal}, estimate.Settings{Method: estimate.Plain, N: 1e4})
	benchmark(b, testCase{Name: "proposal", Formula: "z > 5", Vars: normal}, estimate.Settings{Proposal: joint("z ~ normal(5, 1)"), N: 1e4})
}
