package model_test

import (
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/model"
)

func bind(t *testing.T, source string, o model.Settings) (*model.Posterior, error) {
	return must(model.Compile("m.stan", source))(t).Bind(t.Context(), model.Data{}, o)
}

func sample(t *testing.T, source string) *mcmc.Result {
	return must(mcmc.Sample(t.Context(), must(bind(t, source, model.Settings{}))(t), mcmc.Settings{Seed: 1}))(t)
}

func TestKnownMeans(t *testing.T) {
	for source, want := range map[string]float64{
		// A half normal has mean √(2/π), whether it comes from a bound, a rejection or a loop of draws.
		`parameters { real<lower=0> x; } model { x ~ normal(0, 1) T[0, ]; }`:                                           math.Sqrt(2 / math.Pi),
		`generated quantities { real x = -1; while (x < 0) x = std_normal_rng(); }`:                                    math.Sqrt(2 / math.Pi),
		`parameters { real u; } transformed parameters { real x = exp(u); jacobian += u; } model { x ~ gamma(3, 2); }`: 1.5,
		`parameters { simplex[3] p; } model { p ~ dirichlet([1, 2, 5]); } generated quantities { real x = p[3]; }`:     5.0 / 8,
		`parameters { ordered[2] v; } model { v ~ std_normal(); } generated quantities { real x = v[2]; }`:             1 / math.Sqrt(math.Pi),
		`parameters { corr_matrix[3] R; } generated quantities { real x = R[2, 3]^2; }`:                                0.25,
		`parameters { real<lower=0, upper=1> x; real<lower=0, upper=x> y; }`:                                           2.0 / 3,
		`generated quantities { real x = 0; for (i in 1:poisson_rng(4)) x += exponential_rng(2); }`:                    2,
		// A user's tail with a vector of rates is already a sum. The posterior is Gamma(4, 6).
		`functions { real e_lpdf(vector y, vector r) { return exponential_lpdf(y | r); } real e_lccdf(real y, vector r) { return exponential_lccdf(y | r); } }
		 parameters { real<lower=0> x; } model { [2, 3, 4]' ~ e(rep_vector(x, 3)) T[1, ]; }`: 4.0 / 6,
		`functions { real e_lpdf(vector y, vector r) { return exponential_lpdf(y | r); } real e_lcdf(real y, real r) { return exponential_lcdf(y | r); } }
		 parameters { real<lower=0> x; } model { [2, 3, 4]' ~ e(rep_vector(x, 3)) T[1, 1e9]; }`: 4.0 / 6,
		// A chain from left to right, some of whose states cannot be reached at first.
		`parameters { real<lower=0, upper=1> x; } model { matrix[3, 3] L = log([[1 - x, x, 0], [0, 1 - x, x], [0, 0, 1]]); vector[3] g = log([1, 0, 0]');
		 for (t in 1:2) g = [log_sum_exp(g + L[, 1]), log_sum_exp(g + L[, 2]), log_sum_exp(g + L[, 3])]'; target += g[3]; }`: 0.75,
		// A time of 0 has no hazard, whatever the scale and the shape.
		`parameters { real<lower=0> x; real<lower=0> scale; } model { x ~ gamma(2, 2); scale ~ gamma(2, 2); target += -(0 / scale)^x - sqrt(0 / scale) + 1 / (1 + (0 / scale)^-x); }`: 1,
		`generated quantities { array[3] int n = {0, 0, 0}; for (i in 1:10) n[categorical_rng([0.2, 0.3, 0.5]')] += 1; real x = n[3]; }`:                                              5,
		// At random starts this loop would never end.
		`parameters { real mu; } model { mu ~ normal(50, 0.001); } generated quantities { real x = -1; while (x < 0) x = normal_rng(mu - 50, 1); }`: math.Sqrt(2 / math.Pi),
		`generated quantities { real x = (uniform_rng(0, 1) - uniform_rng(0, 1))^2; }`:                                                              1.0 / 6,
		// As in Stan, ~ drops constants even where they differ between the sides of a branch.
		`parameters { real u; } model { if (u > 0) u ~ normal(0, 1); else u ~ normal(0, 3); } generated quantities { int x = u > 0; }`: 0.25,
		`parameters { real u; } model { target += normal_lpdf(u | 0, u > 0 ? 1 : 3); } generated quantities { int x = u > 0; }`:        0.5,
	} {
		if x, _ := sample(t, source).Variable("x"); !(math.Abs(x.Mean-want) < 4.5*x.MCSEMean) {
			t.Errorf("%s\nx is %v ± %.2g, want %v", source, x.Mean, x.MCSEMean, want)
		}
	}
}

func TestRejectionsAreExplainedByLine(t *testing.T) {
	for code, want := range map[string]string{
		"model {\n 1 ~ normal(0, x); }":                                            "m.stan:3:6: normal",
		"model {\n if (x < 0) reject(\"x is \", x); }":                             "m.stan:3:13: x is -1",
		"model {\n target += log(x); }":                                            "m.stan:3:2: this adds nan to the log density",
		"model { x ~ std_normal();\n target += acos(-x * (x < 0)); target += x; }": "m.stan:3:2: what this adds to the log density has no finite gradient",
		"model {\n x ~ normal(0, 1) T[0, ]; }":                                     "m.stan:3:6: -1 is outside the bounds",
		"transformed parameters {\n vector<lower=0>[2] y = [1, x]'; }":             "m.stan:3:21: y[2] is -1, but must be at least 0",
	} {
		p := must(bind(t, "parameters { real x; }\n"+code, model.Settings{}))(t)
		if err := p.Explain([]float64{-1}); err == nil || !strings.Contains(err.Error(), want) || p.Explain([]float64{1}) != nil {
			t.Errorf("%s\ngives %v\nwant %q", code, err, want)
		}
	}
}

func TestFaultsThatOnlySomePointsReachEndTheRun(t *testing.T) {
	for code, want := range map[string]string{
		`model { x ~ std_normal(); if (x > 2) fatal_error("too far"); }`:                  "too far",
		`model { x ~ std_normal(); target += [1, 1][1 + (x > 0) + (x > 2)]; }`:            "is 3, but must be from 1 to 2",
		`model { x ~ std_normal(); } generated quantities { real y = [1][1 + (x > 2)]; }`: "is 2, but must be from 1 to 1",
	} {
		_, err := mcmc.Sample(t.Context(), must(bind(t, "parameters { real x; }"+code, model.Settings{}))(t), mcmc.Settings{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant %q", code, err, want)
		}
	}
}

func TestFailedGeneratedQuantitiesAreNaNAndReported(t *testing.T) {
	p := must(bind(t, `parameters { real x; } transformed parameters { real t = 2 * x; }
		generated quantities { real a = 1; real<lower=0> b = x; }`, model.Settings{}))(t)
	values := make([]float64, 4*2)
	flaws, _ := errors.AsType[mcmc.DrawErrors](p.NewOutput(2)([]float64{3, -1}, []uint64{1, 2}, values))
	if [5]float64(values) != [5]float64{3, -1, 6, -2, 1} || !math.IsNaN(values[5]) || values[6] != 3 || !math.IsNaN(values[7]) {
		t.Errorf("got %v", values)
	}
	if len(flaws) != 1 || !strings.Contains(flaws[0].Problem, "m.stan:2:52: b is -1") {
		t.Errorf("got %v", flaws)
	}
}

func TestPrintRunsOnceForEachDraw(t *testing.T) {
	var printed strings.Builder
	p := must(bind(t, `transformed data { print("start"); } parameters { real x; } model { print("x=", x); }
		generated quantities { if (x > 0) print("up"); }`, model.Settings{Output: &printed}))(t)
	err := p.NewOutput(2)([]float64{3, -1}, []uint64{1, 2}, make([]float64, 2))
	if want := "start\nx=3\nup\nx=-1\n"; printed.String() != want || err != nil {
		t.Errorf("got %q, %v; want %q", &printed, err, want)
	}
}

func TestStarts(t *testing.T) {
	const source = `parameters { real<lower=0> a; real<lower=a> b; simplex[2] p; } generated quantities { real g = a; }`
	start := func(json string) (*model.Posterior, error) {
		return bind(t, source, model.Settings{Starts: []model.Data{must(model.ParseData("init.json", []byte(json)))(t)}})
	}
	p, x, values := must(start(`{"b": 5, "p": [0.25, 0.75], "g": 0}`))(t), []float64{0, 9, 9}, make([]float64, 5)
	complete, err := p.Start(3, x)
	if err != nil || complete || p.NewOutput(1)(x, []uint64{0}, values) != nil {
		t.Fatal(complete, err)
	}
	for i, want := range []float64{1, 5, 0.25, 0.75} {
		if math.Abs(values[i]-want) > 1e-14 {
			t.Errorf("the start is %v", values)
		}
	}
	if _, err := mcmc.Sample(t.Context(), must(start(`{"b": 0.5}`))(t), mcmc.Settings{Warmup: mcmc.NoWarmup, Draws: 1}); err != nil {
		t.Errorf("a start that fits only some values of its bound: %v", err)
	}
	for json, want := range map[string]string{
		`{"a": -1}`: "init.json:1: a is -1, but must be at least 0",
		`{"a": 0}`:  "not on the edge",
		`{"A": 1}`:  "A, which is not a parameter",
		`{"g": 1}`:  "only parameters",
		`{"p": 1}`:  "p is a single value",
	} {
		if _, err := start(json); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", json, err, want)
		}
	}
}

func TestOneProgramServesManyGoroutines(t *testing.T) {
	program := must(model.Compile("ab.stan", abTest))(t)
	shared := must(program.Bind(t.Context(), must(model.NewData(map[string]any{"visitors": []int{9, 9}, "sales": []int{1, 2}}))(t), model.Settings{}))(t)
	var group sync.WaitGroup
	for sales := range 6 {
		data := must(model.NewData(map[string]any{"visitors": []int{8, 8}, "sales": []int{sales, 0}}))(t)
		group.Go(func() {
			own, err := program.Bind(t.Context(), data, model.Settings{})
			if err != nil {
				t.Error(err)
				return
			}
			for p, want := range map[*model.Posterior]float64{own: float64(sales+1) / 10, shared: 2.0 / 11} {
				if result, err := mcmc.Sample(t.Context(), p, mcmc.Settings{Seed: uint64(sales)}); err != nil {
					t.Error(err)
				} else if rate := result.Variables[0]; math.Abs(rate.Mean-want) > 4.5*rate.MCSEMean {
					t.Errorf("the rate is %v, want %v", rate.Mean, want)
				}
			}
		})
	}
	group.Wait()
}

func TestGradientAllocatesNothing(t *testing.T) {
	p := must(must(model.CompileFile("testdata/volatility.stan"))(t).Bind(t.Context(), model.Data{}, model.Settings{}))(t)
	evaluate, size := p.NewGradient(16), 16*p.Describe().Dim
	x, logDensity, gradient := make([]float64, size), make([]float64, 16), make([]float64, size)
	if n := testing.AllocsPerRun(5, func() { _ = evaluate(x, logDensity, gradient) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLargeDataStillExplainsARejection(t *testing.T) {
	y := make([]float64, 70_000)
	y[len(y)-1] = 3
	program := must(model.Compile("m.stan", `data { vector[70000] y; } parameters { real x; } model { if (x < max(y)) reject(max(y)); }`))(t)
	p := must(program.Bind(t.Context(), must(model.NewData(map[string]any{"y": y}))(t), model.Settings{}))(t)
	if err := p.Explain([]float64{0}); err == nil || !strings.HasSuffix(err.Error(), ": 3") {
		t.Errorf("got %v", err)
	}
}

func TestEqualVariablesShareTheirDraws(t *testing.T) {
	r := sample(t, `parameters { real x; } transformed parameters { vector[4] v = [2 * x, x, 2 * x, 0]'; } model { x ~ std_normal(); }
		generated quantities { real y = x; }`)
	columns := r.Table.Variables
	for i, name := range strings.Fields("x v[1] v[2] v[3] v[4] y") {
		if columns[i].Name != name || r.Variables[i].Name != name || columns[i].Values[7] != []float64{1, 2, 1, 2, 0, 1}[i]*columns[0].Values[7] {
			t.Errorf("column %d is %s, with %v", i, columns[i].Name, columns[i].Values[7])
		}
	}
	if &columns[1].Values[0] != &columns[3].Values[0] {
		t.Error("v[3] has memory of its own")
	}
}

func TestAnEndlessLoopOnAParameterIsRefused(t *testing.T) {
	if _, err := bind(t, `parameters { real<lower=0> x; } model { while (x > 0) { } }`, model.Settings{}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestSizesOfOutputsComeFromDataAlone(t *testing.T) {
	_, err := model.Compile("m.stan", `parameters { vector[2] x; } transformed parameters { vector[rows(x)] y = x; }`)
	if err == nil || !strings.Contains(err.Error(), "x is not data") {
		t.Errorf("got %v", err)
	}
}

func TestEndlessRecursionUnderABranchIsRefused(t *testing.T) {
	const source = `functions { real f(real n) { return f(n + 1); } } parameters { real x; } model { if (x > 0) target += f(x); }`
	if _, err := bind(t, source, model.Settings{}); err == nil || !strings.Contains(err.Error(), "nest deeper") {
		t.Errorf("got %v", err)
	}
}

func TestOutputsThatAreNotFiniteGetANoteUnlessAskedFor(t *testing.T) {
	p := must(bind(t, `parameters { real x; } transformed parameters { real unset; } model { x ~ std_normal(); }
		generated quantities { real endless = log(x > 0); }`, model.Settings{}))(t)
	v := must(mcmc.Sample(t.Context(), p, mcmc.Settings{Seed: 1}))(t).Verdict
	if !v.OK() || !strings.Contains(strings.Join(v.Notes, " "), "unset and endless are infinite or not a number") {
		t.Errorf("got %+v", v)
	}
	for _, formula := range []string{"endless", "2 * endless"} {
		if v := must(mcmc.Sample(t.Context(), must(p.Expect(formula))(t), mcmc.Settings{Seed: 1}))(t).Verdict; v.OK() {
			t.Errorf("the expectation of %s passes", formula)
		}
	}
}

func TestImpossibleDataAreRefusedBeforeSampling(t *testing.T) {
	for code, want := range map[string]string{
		`{1, -1} ~ poisson(x);`:                        "the variate is -1, but must be at least 0 (element 2)",
		`target += binomial_lpmf(4 | 3, x / (1 + x));`: "m.stan:1:41: this adds -inf to the log density",
		`[1, 2] ~ normal(x * [1, not_a_number()], 1);`: "mu is NaN, but must be finite (element 2)",
		`x ~ normal(0, -1);`:                           "sigma is -1",
	} {
		if _, err := bind(t, "parameters { real<lower=0> x; } model { "+code+" }", model.Settings{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant %q", code, err, want)
		}
	}
}

func TestProbableSlipsGetANote(t *testing.T) {
	for code, want := range map[string]int{
		`if (u > 0) u ~ normal(0, 1); else u ~ normal(0, 3);`: 1,
		`u ~ normal(0, u > 0 ? 1 : 3);`:                       1,
		`if (u > 0) u ~ normal(0, 2); else u ~ normal(1, 2);`: 0,
		`if (u > 1) reject("no"); u ~ normal(0, 2);`:          0,
		`u ~ normal(-1 / 2, 4 / 2); target += 0 < u < 1;`:     2,
		`real s = u > 0 ? 1 : 3; u ~ normal(0, s);`:           0,
	} {
		if notes := must(bind(t, "parameters { real u; } model { "+code+" }", model.Settings{}))(t).Verdict().Notes; len(notes) != want {
			t.Errorf("%s gives the notes %q", code, notes)
		}
	}
}

func TestADensityFullOfJumpsIsSampledWithoutGradients(t *testing.T) {
	const preamble = `transformed data { array[60] int y; for (n in 1:60) y[n] = n <= 20 ? 9 : 1; }
		parameters { real<lower=0, upper=60> x; real<lower=0> early; real<lower=0> late; }
		model { early ~ gamma(9, 1); late ~ exponential(1); for (n in 1:60) `
	for code, smooth := range map[string]bool{
		`y[n] ~ poisson(n < x ? early : late); }`:                 false,
		`y[n] ~ poisson(early + step(n - x) * (late - early)); }`: false,
		`y[n] ~ poisson(late + (n < x ? x - n : 0)); }`:           true,
		`if (x < 59) reject("low"); }`:                            true,
		`y[n] ~ poisson(x < 30 ? early : late); }`:                true,
	} {
		if got := must(bind(t, preamble+code, model.Settings{}))(t).Describe().Smooth; got != smooth {
			t.Errorf("%s: smooth is %v", code, got)
		}
	}
	r := sample(t, preamble+`y[n] ~ poisson(n < x ? early : late); }`)
	if x := r.Variables[0]; !r.Verdict.OK() || math.Abs(x.Mean-20.5) > 0.01+4.5*x.MCSEMean { // the next place has a chance of 0.3%
		t.Errorf("x is %v ± %.2g, with the verdict %+v", x.Mean, x.MCSEMean, r.Verdict)
	}
}
