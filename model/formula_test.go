package model

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
)

func mustFormula(t *testing.T, text string, variables ...string) *Formula {
	t.Helper()
	f, err := NewFormula(text, variables...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// valueAt returns the value at one point, having seen that the kernel and At agree on it.
func valueAt(t *testing.T, f *Formula, x ...float64) float64 {
	t.Helper()
	columns, out := make([][]float64, len(x)), []float64{0}
	for i := range x {
		columns[i] = x[i : i+1]
	}
	if err := f.Eval(out, columns...); err != nil {
		t.Fatal(err)
	}
	if y, err := f.At(x...); !agrees(y, out[0]) || math.IsNaN(y) != (err != nil) {
		t.Errorf("%v at %v: Eval gives %v, At gives %v, %v", f, x, out[0], y, err)
	}
	return out[0]
}

func agrees(got, want float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || !math.IsInf(want, 0) && math.Abs(got-want) <= 1e-11*max(1, math.Abs(want))
}

func wantFault(t *testing.T, input any, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%v: got %v\nwant %s", input, err, want)
	}
}

var formulaValues = []struct {
	text    string
	x, want float64
}{
	{"1/2 + x", 0, 0.5},
	{"(x > 0)/2", 1, 0.5},
	{"100000*100000*x", 1, 1e10},
	{"0 < x < 1", 2, 0},
	{"-x**2", 3, -9},
	{"2^-x", 1, 0.5},
	{"sin(pi*x) + ln(e)", 0.5, 2},
	{"e^x/√(2×π)", 0, 1 / math.Sqrt(2*math.Pi)},
	{"log(x)*(x > 0)/x", -1, 0},
	{"(x > 0)*(x < 2)*3", 1, 3},
	{"x > 0 ? sqrt(x) : -x^2", -1, -1},
	{"max(x, 1/2)", 0, 0.5},
	{"2^x*exp(-2)/factorial(x)", 3, 0.18044704431548356},
	{"exp(poisson_lpmf(x | 2))", 3, 0.18044704431548356},
	{"choose(5, x) + x % 2", 3, 11},
	{"exp(normal_lpdf(x | 0, 2))", 1, 0.17603266338214976},
	{"[x, 1] * [[2, 0], [0, 3]] * [x, 1]'", 2, 11},
	{"e^{-x}*[1 + x]^-1*exp[x]", 1, 0.5},
	{"ln(x) I(x > 0) + sign(x)", -2, -1},
	{"np.where(x > 0, max(x, 1, 5), pmin(x, 0))", 2, 5},
	{"normal_lpdf(0 | 0, x)", -1, math.NaN()},
}

func TestFormulaValues(t *testing.T) {
	for _, c := range formulaValues {
		f := mustFormula(t, c.text, "x")
		if got := valueAt(t, f, c.x); !agrees(got, c.want) {
			t.Errorf("%s at %v is %v, want %v", c.text, c.x, got, c.want)
		}
	}
}

func TestFormulaVariables(t *testing.T) {
	for text, want := range map[string]string{
		"y*exp(-x) + y*pi":    "y x",
		"a + b + c + d + e^2": "a b c d e",
		"e^-θ*beta":           "θ beta",
		"x₁ + x1":             "x1",
	} {
		if got := strings.Join(mustFormula(t, text).Variables(), " "); got != want {
			t.Errorf("%s has the variables %s, want %s", text, got, want)
		}
	}
}

func TestFormulaFaults(t *testing.T) {
	for text, want := range map[string]string{
		"expp(x)":              "formula:1:1: there is no function expp; did you mean exp?",
		"a(1 - x)":             "write a*(…) to multiply",
		"x1 + x2 + x1x2":       "write x1*x2",
		"gamma + gamma(1 - x)": "write gamma*(…) to multiply",
		"[1 + x][1 - x]":       "write * to multiply",
		"xe^(-x)":              "write x*e",
		"P(x > 1)":             "write the event or the formula alone",
		"log(x, 2)":            "log(x)/log(b)",
		"x^2 + y^2 - xy":       "write x*y",
		"x[1]":                 "name them x1, x2",
		"exp(x, 1)":            "exp cannot take 2 arguments",
		"normal(x, 0, 1)":      "normal_lpdf",
		"normal_rng(x, 1)":     "cannot be used in a formula",
		"[x, 1]":               "must be one number",
	} {
		_, err := NewFormula(text)
		wantFault(t, text, err, want)
	}
	_, err := NewFormula("rate*x", "rat", "x")
	wantFault(t, "a closed scope", err, "rate is not a variable here (those are rat, x); did you mean rat?")
	_, err = mustFormula(t, "normal_lpdf(x | 0, -1)").At(2)
	wantFault(t, "an invalid argument", err, "is -1, but must be positive")
	_, err = mustFormula(t, "1 + 2*sqrt(x - 3)").At(2)
	wantFault(t, "a NaN", err, "formula:1:7: sqrt(-1) is undefined at x = 2")
}

func TestEvalOfManyPoints(t *testing.T) {
	f := mustFormula(t, "x - 2*y")
	for _, n := range []int{0, 1, evalBlock, 2*evalBlock + 37} {
		x, y, out := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range x {
			x[i], y[i] = float64(3*i), float64(i)
		}
		if err := f.Eval(out, x, y); err != nil || !slices.Equal(out, y) {
			t.Errorf("%d points: %v", n, err)
		}
	}
	wantFault(t, "a short column", f.Eval(make([]float64, 2), make([]float64, 2), nil), "the column of y has 0 values")
}

// Where nothing underflows, the symbolic logarithm is the logarithm.
func TestLogAgreesWithTheValue(t *testing.T) {
	for _, text := range []string{
		"x*y", "-x/y", "x^3*y", "x^y", "(x*y)^2", "x^0", "pow(abs(x), y)", "sqrt(x*y)", "square(x)*inv(y)", "inv_sqrt(x)",
		"exp(x) - exp(y)", "x + exp(y) - 1 - y*exp(x)", "-exp(x) - exp(y)", "(1 + exp(-x))^-2", "expm1(x)*sinh(y)", "cosh(x)*exp2(y)",
		"x*(y > 0) + exp(x)*(y <= 0)", "x > y ? exp(x) : y", "exp(x)*(x > 0) + exp(y)*(y > 0)", "tgamma(x + 0.1)*y",
		"Phi(x)*erfc(y)*inv_logit(x)", "beta(abs(x) + 1, 2)", "normal_cdf(x | y, 2)", "choose(2, abs(floor(x)))",
		"2*([x, y]*[x, y]')", "(0 < x < y)", "-(x > 0)",
	} {
		f := mustFormula(t, text, "x", "y")
		log := f.Log()
		points := []float64{-3, -1.5, -0.25, 0, 0.75, 2}
		for _, x := range points {
			for _, y := range []float64{-2, -0.5, 1, 2.5} {
				value := valueAt(t, f, x, y)
				if got, want := valueAt(t, log, x, y), math.Log(value); !agrees(got, want) && !math.IsInf(value, 0) {
					t.Errorf("%v at %v, %v is %v, want %v", log, x, y, got, want)
				}
			}
		}
	}
}

func TestLogDoesNotUnderflow(t *testing.T) {
	logFactorial, _ := math.Lgamma(1001)
	for _, c := range []struct {
		text    string
		x, want float64
	}{
		{"exp(-(x - 3e5)^2/8e6)", 0, -11250},
		{"x^2000*(1 - x)^1000", 0.5, -3000 * math.Ln2},
		{"0.3*exp(-x) + 0.7*exp(-2*x)", 1000, math.Log(0.3) - 1000},
		{"exp(-x) - exp(-x - 1)", 1000, math.Log(1-1/math.E) - 1000},
		{"exp(x)/(1 + exp(x))^2", 1000, -1000},
		{"exp(-1000)*1000^x/factorial(x)", 1000, 1000*math.Log(1000) - 1000 - logFactorial},
		{"e^-x*(x > 0)", 1000, -1000},
		{"Phi(-x)", 45, -1017.2260942420},
	} {
		if got := valueAt(t, mustFormula(t, c.text).Log(), c.x); !agrees(got, c.want) {
			t.Errorf("log(%s) at %v is %v, want %v", c.text, c.x, got, c.want)
		}
	}
}

func TestMargin(t *testing.T) {
	for text, want := range map[string]float64{
		"x > 5": -4, "x + y <= 10": 6, "0 < x < y": 1, "x > 5 || y > 4": -4, "!(x > 5)": 4, "(x > 2)*(y > 5)": -3, "x^2*(y > 4)": -1,
		"x + y": math.Inf(-1), "x == 3.5": -2, "x != 1": math.Inf(-1),
	} {
		if got := mustFormula(t, text, "x", "y").Parts().Apply(graph.Const(1), graph.Const(3))[1].Float(); got != want {
			t.Errorf("the first margin of %s is %v, want %v", text, got, want)
		}
	}
}

func TestParts(t *testing.T) {
	for text, want := range map[string]int{
		"fmax(x, 0)": 1, "fmin(x, 3)": 2, "max([x, y, -x]) > 5": 3, "min({x, y}) < 0": 2, "max([[x, y], [y, x]]) > 5": 1,
		"exp(x + y)": 1, "log(1 + exp(x))": 1, "log(1 + exp(-x^2))": 2, "x - 2*(y + 1)/x": 3, "x > 5 || y > 4": 2, "fmin(x, fmin(y, -x)) < 0": 3, "x > 0 ? y : x": 2, "[x, y]*([1, 2]' + [y, x]')": 2,
	} {
		if got := len(mustFormula(t, text, "x", "y").Parts().Outputs()) / 2; got != want {
			t.Errorf("%s has %d parts, want %d", text, got, want)
		}
	}
}

func TestRegion(t *testing.T) {
	r, err := NewRegion("x=−π:∞", "y=x:2*x", "z=:1/2")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i, name := range r.Variables() {
		low, high, fixed := r.Bounds(i)
		got = append(got, fmt.Sprintf("%s %.3g %.3g %v", name, low, high, fixed))
	}
	if want := []string{"x -3.14 +Inf true", "y NaN NaN false", "z -Inf 0.5 true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for ranges, want := range map[string]string{
		"x=1:0": "nothing lies from 1 up to 0", "x=0:y y=0:1": "only the variables of earlier ranges",
		"x=0:1 x=0:2": "two ranges", "0:1": "write a range as x=0:inf", "x=0,1": "write a range as x=0:inf",
	} {
		_, err := NewRegion(strings.Fields(ranges)...)
		wantFault(t, ranges, err, want)
	}
}

func TestParseDistribution(t *testing.T) {
	for text, want := range map[string]string{
		"Gamma(5/2, 1)":                          "{gamma [{[] [2.5]} {[] [1]}] -Inf +Inf}",
		"normal(0, 1) T[45, ]":                   "{normal [{[] [0]} {[] [1]}] 45 +Inf}",
		"std_normal":                             "{std_normal [] -Inf +Inf}",
		"multi_normal([1, 2], [[9, 3], [3, 4]])": "{multi_normal [{[2] [1 2]} {[2 2] [9 3 3 4]}] -Inf +Inf}",
	} {
		if d, err := ParseDistribution(text); err != nil || fmt.Sprint(d) != want {
			t.Errorf("%s: got %v, %v", text, d, err)
		}
	}
	for text, want := range map[string]string{
		"gama(1, 1)": "did you mean gamma?", "N(0, 1)": "did you mean normal?", "normal(0)": "write normal(",
		"normal(0, -1)": "distribution:1:11:", "normal(m, 1)": "must be numbers", "normal(0, 1) T[2, 1]": "nothing lies",
	} {
		_, err := ParseDistribution(text)
		wantFault(t, text, err, want)
	}
}

func FuzzFormula(f *testing.F) {
	for _, c := range formulaValues {
		f.Add(c.text)
	}
	for _, text := range []string{"x=0:inf", "z ~ normal(0, 1) T[1, ]", "gamma(2, 1)", "x=5, y=−x²"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if formula, err := NewFormula(text); err == nil {
			formula.Parts()
			if _, err := formula.Log().At(make([]float64, len(formula.Variables()))...); err != nil && !strings.HasPrefix(err.Error(), "formula:") {
				t.Errorf("the error names no place: %v", err)
			}
		}
		_, _ = NewDensity(DensitySpec{Formula: text})
		_, _ = NewDensity(DensitySpec{Formula: "x", Over: []string{text}})
		_, _ = NewDensity(DensitySpec{Formula: "x*y", Log: true, Init: []string{text}})
		_, _ = NewConditionals(ConditionalSpec{Conditionals: []string{text}})
		_, _ = ParseDistribution(text)
	})
}
