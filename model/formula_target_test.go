package model

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/rng"
)

const formulaLanes = 8

func mustDensity(t *testing.T, spec DensitySpec) *Density {
	t.Helper()
	d, err := NewDensity(spec)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// inEveryLane returns a position as rows of lanes.
func inEveryLane(x ...float64) (rows []float64) {
	for _, coordinate := range x {
		rows = append(rows, slices.Repeat([]float64{coordinate}, formulaLanes)...)
	}
	return rows
}

func firstLane(rows []float64) (x []float64) {
	for row := range slices.Chunk(rows, formulaLanes) {
		x = append(x, row[0])
	}
	return x
}

// gradientAt returns the log density, then its gradient.
func gradientAt(d *Density, x ...float64) ([]float64, error) {
	rows := make([]float64, (1+len(x))*formulaLanes)
	err := d.NewGradient(formulaLanes)(inEveryLane(x...), rows[:formulaLanes], rows[formulaLanes:])
	return firstLane(rows), err
}

func TestDensityGradients(t *testing.T) {
	for _, c := range []struct {
		spec    DensitySpec
		x, want []float64
	}{
		// With x = eᵘ and y = x + eᵛ, the log density is 2u − eᵘ + v − eᵛ.
		{DensitySpec{Formula: "x*exp(-y)", Over: []string{"x=0:inf", "y=x:inf"}}, []float64{0, 1}, []float64{-math.E, 1, 1 - math.E}},
		{DensitySpec{Formula: "x*y*(x*y > 0)"}, []float64{-2, -4}, []float64{math.Log(8), -0.5, -0.25}},
		{DensitySpec{Formula: "exp(-(x - 3e5)^2/8e6)"}, []float64{0}, []float64{-11250, 0.075}},
		{DensitySpec{Formula: "exp(-x^2) + sqrt(x)*exp(-x)*(x > 0)"}, []float64{-1}, []float64{-1, 2}},
		{DensitySpec{Formula: "x > 0 ? sqrt(x) : -x^2", Log: true}, []float64{-1}, []float64{-1, 2}},
		{DensitySpec{Formula: "x > 0 ? sqrt(x) : -x^2", Log: true}, []float64{4}, []float64{2, 0.25}},
	} {
		if got, err := gradientAt(mustDensity(t, c.spec), c.x...); err != nil || !slices.EqualFunc(got, c.want, agrees) {
			t.Errorf("%s at %v: got %v, %v; want %v", c.spec.Formula, c.x, got, err, c.want)
		}
	}
}

func TestDensitySmoothness(t *testing.T) {
	for _, c := range []struct {
		spec DensitySpec
		want bool
	}{
		{DensitySpec{Formula: "exp(-(x^2 - x*y + y^2))"}, true},
		{DensitySpec{Formula: "exp(x - exp(x))"}, true},
		{DensitySpec{Formula: "exp(-abs(x))*(1 < 2)"}, true},
		{DensitySpec{Formula: "x*y*(1 - x - y)", Over: []string{"x=0:1", "y=0:1-x"}}, true},
		{DensitySpec{Formula: "1", Over: []string{"x=0:1"}}, true},
		{DensitySpec{Formula: "gamma_lpdf(x | 3, 1)", Log: true, Over: []string{"x=0:"}}, true},
		{DensitySpec{Formula: "gamma_lpdf(x | 3, 1)", Log: true}, false},
		{DensitySpec{Formula: "sqrt(x)*exp(-x)"}, false},
		{DensitySpec{Formula: "x^2*exp(-x^2)"}, false},
		{DensitySpec{Formula: "abs(sin(x))", Over: []string{"x=0:10"}}, false},
		{DensitySpec{Formula: "x*exp(-y)*(0 < x < y)"}, false},
		{DensitySpec{Formula: "-floor(x)^2", Log: true}, false},
	} {
		if got := mustDensity(t, c.spec).Describe().Smooth; got != c.want {
			t.Errorf("%+v: smooth is %v", c.spec, got)
		}
	}
}

func TestNegativeDensity(t *testing.T) {
	_, err := NewDensity(DensitySpec{Formula: "x*exp(-x)"})
	wantFault(t, "near the origin", err, "the density is negative at x = -")

	_, err = gradientAt(mustDensity(t, DensitySpec{Formula: "(100 - x)*exp(-x^2)"}), 101)
	if wantFault(t, "far away", err, "negative at x = 101"); !errors.Is(err, ErrNegative) {
		t.Errorf("%v is not ErrNegative", err)
	}

	d := mustDensity(t, DensitySpec{Formula: "1 - y - x", Over: []string{"x=0:1", "y=0:1-x"}})
	for u := -3.0; u < 3; u += 0.1 {
		if got, err := gradientAt(d, u, 50); err != nil || math.IsInf(got[0], 1) {
			t.Fatalf("rounding at a bound gives %v, %v", got, err)
		}
	}
}

func TestDensityStartsAndOutputs(t *testing.T) {
	d := mustDensity(t, DensitySpec{
		Formula: "exp(-y)*x", Over: []string{"x=0:inf", "y=x:inf"}, Init: []string{"y=8, x=10/2"}, Expect: []string{"x + y", "x"},
	})
	x, values := []float64{0, 0}, make([]float64, 3*formulaLanes)
	if complete, err := d.Start(0, x); !complete || err != nil {
		t.Fatal(complete, err)
	}
	if err := d.NewOutput(formulaLanes)(inEveryLane(x...), nil, values); err != nil || !slices.EqualFunc(firstLane(values), []float64{8, 5, 13}, agrees) {
		t.Errorf("got %v, %v", firstLane(values), err)
	}
	if v := d.Describe().Variables; len(v) != 3 || v[0].Name != "y" || v[2].Name != "x + y" {
		t.Errorf("got the variables %v", v)
	}
	_, err := mustDensity(t, DensitySpec{Formula: "exp(-x)", Over: []string{"x=0:"}, Init: []string{"x=0"}}).Start(0, x[:1])
	wantFault(t, "a start on the bound", err, "x must start strictly between 0 and +Inf")
}

func TestDensityFaults(t *testing.T) {
	for want, spec := range map[string]DensitySpec{
		"no variables":                {Formula: "2*pi"},
		"did you mean x?":             {Formula: "exp(-x)", Over: []string{"X=0:inf"}},
		"z is not a variable":         {Formula: "exp(-x^2)", Expect: []string{"z"}},
		"y is not a variable":         {Formula: "exp(-x^2)", Init: []string{"y=1"}},
		"or an earlier one":           {Formula: "x*y", Over: []string{"y=0:x", "x=0:1"}},
		"range of x is a single":      {Formula: "x", Over: []string{"x=1:1"}},
		"x has two starting values":   {Formula: "exp(-x^2)", Init: []string{"x=1", "x=2"}},
		"this is row_vector[2], but ": {Formula: "[x, x]"},
	} {
		_, err := NewDensity(spec)
		wantFault(t, spec, err, want)
	}
	wantFault(t, "a wall", mustDensity(t, DensitySpec{Formula: "exp(-x)*(x > 50)"}).Explain([]float64{1}), "the density is 0 at x = 1")
	wantFault(t, "a NaN", mustDensity(t, DensitySpec{Formula: "-x + log(x)", Log: true}).Explain([]float64{-1}), "1:6: log(-1) is undefined at x = -1")
}

// sweeps starts a chain in each lane, and calls visit with the position of each after every sweep.
func sweeps(n int, visit func(x, y float64), conditionals ...string) error {
	c, err := NewConditionals(ConditionalSpec{Conditionals: conditionals})
	if err != nil {
		return err
	}
	start := []float64{-1.5, -0.5}
	if _, err := c.Start(0, start); err != nil {
		return err
	}
	x, keys, stream, sweep := inEveryLane(start...), make([]uint64, formulaLanes), rng.New(1), c.NewSweep(formulaLanes)
	for range n {
		for i := range keys {
			keys[i] = stream.Uint64()
		}
		if err := sweep(x, keys); err != nil {
			return err
		}
		for lane := range formulaLanes {
			visit(x[lane], x[formulaLanes+lane])
		}
	}
	return nil
}

func TestConditionals(t *testing.T) {
	const n = 10_000
	for _, c := range []struct {
		conditionals   []string
		f              func(x, y float64) float64
		mean, sd, time float64 // time bounds the autocorrelation time
	}{
		{[]string{"x ~ normal(0.8*y, 0.6)", "y | x ~ normal(0.8*x, 0.6)"}, func(x, y float64) float64 { return x * y }, 0.8, 1.29, 5},
		{[]string{"k ~ binomial(16, p)", "p ~ beta(k + 2, 16 - k + 4)"}, func(k, _ float64) float64 { return k }, 16.0 / 3, 3.35, 7},
		{[]string{"x ~ uniform(0, y)", "y ~ exponential(1) T[x, ]"}, func(x, y float64) float64 { return x + y }, 3, 2.24, 4},
	} {
		sum := 0.0
		if err := sweeps(n, func(x, y float64) { sum += c.f(x, y) }, c.conditionals...); err != nil {
			t.Fatal(err)
		}
		if got := sum / (n * formulaLanes); math.Abs(got-c.mean) > 4*c.sd*math.Sqrt(c.time/(n*formulaLanes)) {
			t.Errorf("%v: the mean is %v, want %v", c.conditionals, got, c.mean)
		}
	}
}

func TestConditionalFaults(t *testing.T) {
	for want, conditionals := range map[string][]string{
		"give it a conditional distribution too": {"x ~ normal(y, 1)"},
		"cannot depend on x itself":              {"x ~ normal(x, 1)", "y ~ normal(0, 1)"},
		"two distributions":                      {"x ~ normal(0, 1)", "x ~ normal(0, 1)"},
		"distribution:1:15:":                     {"x ~ normal(0, y)", "y ~ normal(1, 1)"},
		"no proper joint distribution":           {"x ~ normal(9*y, 1)", "y ~ normal(9*x, 1)"},
	} {
		wantFault(t, conditionals, sweeps(1000, func(_, _ float64) {}, conditionals...), want)
	}
}

func TestConditionalsMustFitTogether(t *testing.T) {
	for want, sets := range map[bool][][]string{
		true: {
			{"x ~ normal(1 + 0.75*(y - 2), 2.6)", "y ~ normal(2 + 0.33*(x - 1), 1.73)"},
			{"k ~ binomial(16, p)", "p ~ beta(k + 2, 16 - k + 4)"},
			{"x ~ uniform(0, y)", "y ~ exponential(1) T[x, ]"},
			{"m ~ normal(10*t/(5*t + 1), 1/sqrt(5*t + 1))", "t ~ gamma(3.5, 1 + 5*(m - 2)^2/2)"},
		},
		false: {
			{"x ~ normal(1 + 0.75*(y - 2), 6.75)", "y ~ normal(2 + (x - 1)/3, 3)"},
			{"x ~ normal(y, 1)", "y ~ normal(0, 1)"},
		},
	} {
		for _, conditionals := range sets {
			c, err := NewConditionals(ConditionalSpec{Conditionals: conditionals})
			if err != nil {
				t.Fatal(err)
			}
			if verdict := c.Verdict(); verdict.OK() != want {
				t.Errorf("%v: got %+v", conditionals, verdict)
			}
		}
	}
}

func TestJoint(t *testing.T) {
	j, err := NewJoint("s ~ uniform(-1, 3)", "z ~ normal(10*s, s)")
	if err != nil {
		t.Fatal(err)
	}
	if x := j.FromNormal().Apply(density.Numbers([]float64{0, 2})...); !agrees(x[0].Float(), 1) || !agrees(x[1].Float(), 12) {
		t.Errorf("got %v, %v", x[0].Float(), x[1].Float())
	}
	wantFault(t, "a negative scale", j.Explain(-0.5, 0), "at s = -0.5")

	proposal, err := j.With("z ~ exponential(s)")
	if err != nil {
		t.Fatal(err)
	}
	if log := proposal.LogDensity().Apply(density.Numbers([]float64{2, 3})...)[0].Float(); !agrees(log, -6-math.Ln2) {
		t.Errorf("got %v", log)
	}
	_, err = j.With("s ~ normal(z, 1)")
	wantFault(t, "a later variable", err, "only the variables given before")
}

// The laws of the entries, each given those before it, multiply to the density of the matrix.
func TestRandomMatrices(t *testing.T) {
	const (
		scale      = "[[2, 0.5, -0.3], [0.5, 1, 0.2], [-0.3, 0.2, 1.5]]"
		covariance = "[[W11, W12, W13], [W12, W22, W23], [W13, W23, W33]]"
	)
	for statement, formula := range map[string]string{
		"W ~ wishart(4.5, " + scale + ")":     "wishart_lpdf(" + covariance + " | 4.5, " + scale + ")",
		"W ~ inv_wishart(4.5, " + scale + ")": "inv_wishart_lpdf(" + covariance + " | 4.5, " + scale + ")",
		"R ~ lkj_corr(4, 1.5)":                "lkj_corr_lpdf([[1, R12, R13, R14], [R12, 1, R23, R24], [R13, R23, 1, R34], [R14, R24, R34, 1]] | 1.5)",
		"r ~ lkj_corr(2, 3)":                  "lkj_corr_lpdf([[1, r], [r, 1]] | 3)",
	} {
		j, err := NewJoint(statement)
		if err != nil {
			t.Fatal(err)
		}
		x := j.FromUniform().Apply(density.Numbers([]float64{0.3, 0.8, 0.55, 0.1, 0.65, 0.4}[:len(j.Variables())])...)
		want := mustFormula(t, formula, j.Variables()...).Graph().Apply(x...)[0].Float()
		if got := j.LogDensity().Apply(x...)[0].Float(); math.IsNaN(want) || !agrees(got, want) {
			t.Errorf("%s has the log density %v, want %v", statement, got, want)
		}
	}
	for statement, want := range map[string]string{
		"W ~ wishart(1, [[1, 0], [0, 1]])":    "nu must be one number above 1",
		"a, b ~ wishart(3, [[1, 0], [0, 1]])": "for the upper triangle",
		"W ~ wishart(3, [[1, 2], [2, 1]])":    "positive definite",
		"R ~ lkj_corr(1000, 1)":               "from 2 to 100",
	} {
		_, err := NewJoint(statement)
		wantFault(t, statement, err, want)
	}
}

// A run must find the mass that the formula's own numbers point to, or else fail its verdict.
func TestRemoteMassIsNotMissed(t *testing.T) {
	for text, c := range map[string]struct {
		mean     float64
		mustPass bool
	}{
		"100 < x < 100.001":                     {100.0005, true},
		"(7000 < x < 7001)*(-3001 < y < -3000)": {7000.5, true},
		"exp(-x)*(x > 0)*(x < 500)":             {1, true},
		"(1000 < x < 1001) + (0 < x < 1)":       {500.5, false},
		"exp(-x^2) + exp(-(2x - 9e4)^2)":        {15000, false},
		"exp(-x^2) + 1e4*(3 < x < 3.0001)":      {3 / (1 + math.Sqrt(math.Pi)), false},
	} {
		d, err := NewDensity(DensitySpec{Formula: text})
		if err != nil {
			t.Fatal(err)
		}
		r, err := mcmc.Sample(t.Context(), d, mcmc.Settings{Seed: 1, Draws: 1000})
		if err != nil {
			t.Fatal(err)
		}
		if x, ok := r.Variables[0], r.Verdict.OK(); ok && math.Abs(x.Mean-c.mean) > 4.5*x.MCSEMean || c.mustPass && !ok {
			t.Errorf("%s has the mean %v ± %.2g, want %v; the verdict is %+v", text, x.Mean, x.MCSEMean, c.mean, r.Verdict)
		}
	}
}
