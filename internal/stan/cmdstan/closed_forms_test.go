package cmdstan_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/model"
)

const closedFormProgram = `
functions {
  real decay(real x, real xc, real rate) { return exp(-rate * x); }
  vector dosed(real t, vector z, real rate) { return [(t > 5 && t < 5.01) - rate * z[1]]'; }
  vector daily(real t, vector z, real rate) { return [rate * (fmod(t, 24) >= 8 && fmod(t, 24) < 8.25)]'; }
  vector dated(real t, vector z, real rate) { return [rate * (t + 1.7e9 - 1700000005 > 0) * 1e-3]'; }
  vector ramp(real t, vector z, real rate) { return [rate * fmax(0, fmin(t - 50, 52 - t))]'; }
  vector tracking(real t, vector z, real rate) { return [1e6 * (gamma_p(1, rate * t) - z[1]) + rate * exp(-rate * t)]'; }
  vector halved(real t, vector z, vector slope, real rate) { return [slope[1] + rate * z[1], 2 * z[2] - z[1]]'; }
}
data { int k; }
parameters { real a; }
model { target += %s; }`

// Where CmdStan has no answer, or a wrong one, a closed form at a = 0.5 stands in.
func TestClosedForms(t *testing.T) {
	e, f := math.Exp(-0.5), math.Exp(-0.495)
	for expression, want := range map[string][2]float64{
		"integrate_1d_double_exponential(decay, 0, positive_infinity(), a)":            {2, -4},
		"integrate_1d_gauss_kronrod_tol(decay, 0, 1, 1e-8, 0, 15, a)":                  {2 - 2*e, 6*e - 4},
		"dae(halved, [2, 1]', [0, 0]', 0, {1}, a)[1, 2]":                               {e, -e},
		"a + bernoulli_logit_lpmf({0, 1} | {negative_infinity(), 1 / 0.0})":            {0.5, 1},
		"a + poisson_log_lpmf(0 | negative_infinity())":                                {0.5, 1},
		"poisson_log_lpmf({0, 1} | a + log([0, 1]))":                                   {0.5 - 1/e, 1 - 1/e},
		"inc_beta(0, 2, a) + inc_beta(2, 0, a) + inc_beta(2, 1, a)":                    {1.25, 1},
		"log_modified_bessel_first_kind(-1, a) - log_modified_bessel_first_kind(1, a)": {0, 0},
		// Short pulses, which long steps would pass over.
		"ode_rk45_tol(dosed, [0]', 0, {6}, 1e-10, 1e-12, 1000, a)[1, 1]": {2 * (f - e), 2*(e-0.99*f) - 4*(f-e)},
		"ode_bdf(daily, [0]', 0, {8, 240}, a)[2, 1]":                     {1.25, 2.5},
		"ode_rk45(ramp, [0]', 0, {100}, a)[1, 1]":                        {0.5, 1},
		// A clock that is coarser than the time.
		"ode_rk45_tol(dated, [0]', 0, {7}, 1e-9, 1e-9, 1000, a)[1, 1]": {1e-3, 2e-3},
		// A stiff problem that needs the second derivatives of a special function.
		"ode_bdf(tracking, [0]', 0, {1}, a)[1, 1]": {1 - e, e},
		// With no drift, the chance of the upper boundary is the bias.
		"exp(wiener_lcdf_unnorm(0.4, 1, 0.2, a, 0, 0, 0.2, 0.3)) + exp(wiener_lccdf_unnorm(0.4, 1, 0.2, a, 0, 0, 0.2, 0.3))": {0.5, 1},
	} {
		got, err := evaluate(t, compile(t, expression), "0", [][]float64{{0.5}})
		if err != nil {
			t.Errorf("%s: %v", expression, err)
		} else if _, _, ok := agree(got, [][]float64{want[:]}, 1e-8); !ok {
			t.Errorf("%s and its slope are %v, want %v", expression, got[0], want)
		}
	}
}

func TestABrokenConstraintIsNamed(t *testing.T) {
	_, err := evaluate(t, compile(t, "dae(halved, [2, 2]', [0, 0]', 0, {1}, 1.0)[1, 2]"), "0", [][]float64{{0.5}})
	if want := "residual 2 at the start is 2, but must be 0"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func compile(t *testing.T, expression string) *model.Program {
	t.Helper()
	program, err := model.Compile("test.stan", fmt.Sprintf(closedFormProgram, expression))
	if err != nil {
		t.Fatal(err)
	}
	return program
}
