package model

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/stan/trace"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/rng"
)

const lanes = 16

func bindText(t *testing.T, source string) *Posterior {
	t.Helper()
	program, err := Compile("m.stan", source)
	if err != nil {
		t.Fatal(err)
	}
	p, err := program.Bind(t.Context(), Data{}, Settings{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func closeTo(got, want, tolerance float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func randomLanes(dim int, reach float64) (x []float64, keys []uint64) {
	stream := rng.New(7)
	for range dim * lanes {
		x = append(x, reach*(2*stream.Float64()-1))
	}
	for range lanes {
		keys = append(keys, stream.Uint64())
	}
	return x, keys
}

// compareWithNumbers holds the kernels against runs of the program on plain numbers.
func compareWithNumbers(t *testing.T, p *Posterior, reach float64) {
	t.Helper()
	dim := p.model.Dim
	x, keys := randomLanes(dim, reach)
	logDensity, alone, gradient := make([]float64, lanes), make([]float64, lanes), make([]float64, dim*lanes)
	values := make([]float64, len(p.variables)*lanes)
	for _, err := range []error{
		p.NewGradient(lanes)(x, logDensity, gradient), p.NewDensity(lanes)(x, alone, nil), p.NewOutput(lanes)(x, keys, values),
	} {
		if _, complete := errors.AsType[mcmc.DrawErrors](err); err != nil && !complete {
			t.Fatal(err)
		}
	}
	point, partials, row, finite := make([]float64, dim), make([]float64, dim), make([]float64, len(p.variables)+len(p.copies)), false
	for lane := range lanes {
		readLane(point, x, lanes, lane)
		want, err := p.model.DensityAt(point, nil)
		if err != nil || math.IsInf(want, -1) {
			if logDensity[lane] > math.Inf(-1) || p.Explain(point) == nil {
				t.Errorf("lane %d: the log density is %v, but on numbers %v", lane, logDensity[lane], err)
			}
			continue
		}
		finite = true
		if !closeTo(logDensity[lane], want, 1e-8) || !closeTo(alone[lane], logDensity[lane], 1e-8) {
			t.Errorf("lane %d: the log density is %v, %v without its gradient, but %v on numbers", lane, logDensity[lane], alone[lane], want)
		}
		if _, err := p.model.DensityAt(point, partials); err != nil {
			t.Fatal(err)
		}
		for i, want := range partials {
			if got := gradient[i*lanes+lane]; math.IsNaN(got) || !closeTo(got, want, 1e-6) {
				t.Fatalf("lane %d: derivative %d is %v, want %v", lane, i, got, want)
			}
		}
		if err := p.model.OutputsAt(point, keys[lane], false, row); err != nil && !errors.As(err, new(*trace.Rejection)) {
			t.Fatal(err)
		}
		for _, c := range p.copies {
			if !closeTo(row[c.At], row[p.places[c.Of]], 1e-7) {
				t.Fatalf("lane %d: %s is no copy of %s", lane, c.Name, p.variables[c.Of].Name)
			}
		}
		for i, place := range p.places {
			if got, want := values[i*lanes+lane], row[place]; !closeTo(got, want, 1e-7) {
				t.Fatalf("lane %d: %s is %v, want %v", lane, p.variables[i].Name, got, want)
			}
		}
	}
	if !finite {
		t.Error("no lane has a finite log density")
	}
}

func TestProgramsAgreeWithRunsOnNumbers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.stan")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".stan"), func(t *testing.T) {
			program, err := CompileFile(path)
			if err != nil {
				t.Fatal(err)
			}
			p, err := program.Bind(t.Context(), Data{}, Settings{})
			if err != nil {
				t.Fatal(err)
			}
			if p.density.kernels == nil || p.outputs.kernels == nil {
				t.Error("it runs a point at a time")
			}
			compareWithNumbers(t, p, 1)
		})
	}
}

const controlPreamble = `functions {
  real clamp(real x) { if (x < -1) return -1; if (x > 1) return 1; return x^3; }
  real root(real x) { if (x >= 0) return sqrt(x); reject("negative: ", x); }
  real halve(real x) { return abs(x) < 0.01 ? x : 3 * halve(x / 2); }
  int bin(real x, vector edges) { for (i in 1:size(edges)) if (x < edges[i]) return i; return size(edges) + 1; }
  vector swap(vector v) { vector[2] w = v; if (v[1] < v[2]) return w; w[1] = v[2]; w[2] = v[1]; return w; }
  void penalise_lp(real x) { if (x < 0) return; target += -x^2; }
  real newton(real a) { real x = 1; while (abs(x^2 - a) > 1e-13 * a) x = (x + a / x) / 2; return x; }
  real positive_rng(real mu) { real y = -1; while (y < 0) y = normal_rng(mu, 1); return y; }
  vector stepped(real t, vector y, real rate, vector steps) { int i = 1; while (t > steps[i]) i += 1; return -rate * i * y; }
  vector rooted(real t, vector y, real rate) { return -newton(square(rate)) * y; }
  vector above(real x, vector v) { int k = bin(x, v); vector[size(v) - k + 1] w = v[k:]; return w; }
  real tail_lp(real x, vector v) { target += x; target += 1; return sum(v[bin(x, v):]); }
  int search(real x, vector v, int low, int high) {
    if (low == high) return low;
    int middle = (low + high) %/% 2;
    if (x < v[middle]) return search(x, v, low, middle);
    return search(x, v, middle + 1, high);
  }
}
transformed data { vector[6] d = [-1.5, -1, 0, 0.5, 1, 1.5]'; matrix[2, 2] M = [[1, 2], [3, 4]]; }
parameters { real a; real b; vector[3] v; }
`

func TestControlFlowOnParameters(t *testing.T) {
	const whole, partial = false, true
	for code, wantPartial := range map[string]bool{
		`target += a > 0 ? sqrt(a) : -a^2;`: whole,
		`real y; if (a > 0) y = log(a); else if (b > 0) y = log(b); else y = a * b; target += y;`:     whole,
		`target += clamp(a) + clamp(b); penalise_lp(a); target += dot_product(swap(v[1:2]), [1, 5]);`: whole,
		`target += root(a + 1);`:                                                                                                                whole,
		`if (a > 1) reject("a is ", a); target += b;`:                                                                                           whole,
		`if (a > 0 && log(a) < 0 || b < 0 && sqrt(-b) > 1) target += a * b;`:                                                                    whole,
		`for (i in 1:6) { if (d[i] > a) break; if (d[i] < b) continue; target += d[i] * a; } target += b;`:                                      whole,
		`for (i in 1:3) { for (j in 1:3) { if (v[j] > v[i]) break; target += v[j] * i; } if (v[i] > 1) continue; target += a; }`:                whole,
		`target += d[min(bin(a, d), 6)] * b + v[1 + (a > 0) + (b > 0)] + sum(M[1 + (a > b)]) * a + M[:, 1 + (a > 0)][2];`:                       whole,
		`vector[3] w = v; w[1 + (a > 0)] = b^2; if (b > 0) w[{3, 1}] = w[1:2]; target += dot_product(w, d[1:3]);`:                               whole,
		`int k = 0; if (a > 0) { k = 2; vector[k] w = v[1:k]; while (k < 5) k += 1; target += sum(w); } target += k * b;`:                       whole,
		`int i = 1; while (i <= 6 && d[i] < a) i += 1; target += i * b;`:                                                                        partial,
		`target += d[search(a, d, 1, 6)] * b;`:                                                                                                  whole,
		`if (a > 0) b ~ normal(0, 1); else { real s = 2; 1 ~ normal(0, s); }`:                                                                   whole,
		`if (a > 100) target += v[7]; target += a;`:                                                                                             whole,
		`a ~ normal(b, 2) T[-1, 1.5]; v ~ normal(d[1:3], 1) T[, 1.9]; 2 ~ poisson(exp(a)) T[0, 5]; 2 ~ poisson(exp(b)) T[1, ];`:                 whole,
		`target += ode_bdf(stepped, v, 0.1, {0.2}, exp(a), d)[1, 2] + ode_bdf(rooted, v, 0, {0.1}, exp(b))[1, 1];`:                              whole,
		`target += a; target += target() * b;`:                                                                                                  whole,
		`int k = 1 + (a > 0) + (b > 0); target += log_sum_exp(v[:k]) + normal_lpdf(v[k:3] | d[k:3], exp(a));`:                                   whole,
		`target += newton(exp(2 * a));`:                                                                                                         partial,
		`for (i in 1:300) { if (i > exp(a)) break; target += sin(i * b); }`:                                                                     partial,
		`for (i in 1:2000000000) { if (i > square(a)) break; target += sin(i * b); }`:                                                           partial,
		`target += halve(exp(3 * a));`:                                                                                                          partial,
		`for (i in 1:bin(a, d)) target += i * b;`:                                                                                               partial,
		`target += sum(v[1:1 + (a > 0)]) + sum(rep_vector(b, bin(a, d)));`:                                                                      partial,
		`if (a > 0) { vector[bin(b, d)] w = rep_vector(a, bin(b, d)); target += sum(w); } target += b;`:                                         partial,
		`int k = bin(a, d) - 1; d[1:k] ~ normal(b, 1); d[k + 1:] ~ normal(v[1], exp(v[2]));`:                                                    whole,
		`int k = bin(a, d) - 1; d[:k] ~ normal(d[:k] * b, 1);`:                                                                                  partial,
		`int k = bin(a, d) - 1; vector[6] w = d * b; target += log_sum_exp(w[:min(k + 1, 6)]) + dot_product(w[2:k], d[2:k]) + prod(w[k + 1:]);`: partial,
		`int k = 1 + (a > 0); vector[2] w = v[k:k + 1]; real s = dot_self(segment(d, bin(b, d) %/% 2 + 1, 3)); target += s * w[1] + w[2];`:      partial,
		`target += sum(above(a, d)) * b + (b > 0 && sum(above(b, d)) > 1 ? sum(above(v[1], d)) * a : a);`:                                       partial,
		`vector[3] w = v; int n = 0; (n, w[1:1 + (a > 0)]) = (n + 1, rep_vector(b, 1 + (a > 0))); target += n * sum(w);`:                        partial,
		`int i = 1; while (i < 5 && sum(d[i:bin(a, d[2:])]) < b) i += 1; target += i * a;`:                                                      partial,
		`target += tail_lp(a, d) + sum(d[1:bin(b, d[2:])]) * target();`:                                                                         partial,
		`for (i in 1:3) { vector[bin(v[i], d)] w; if (size(w) > 5) break; if (size(w) < 2) continue; target += size(w) * a; } target += b;`:     partial,
		`int n = 0; real t = exp(a); while (t > 1) { t /= 3; n += 1; } target += log_sum_exp(linspaced_vector(n + 2, 0, 1) * b);`:               partial,
	} {
		t.Run(code, func(t *testing.T) {
			p := bindText(t, controlPreamble+"model { "+code+" }")
			checkCompiled(t, p)
			if p.density.Partial != wantPartial {
				t.Errorf("partial is %v", p.density.Partial)
			}
			compareWithNumbers(t, p, 2)
			if wantPartial { // past what was unrolled
				compareWithNumbers(t, p, 12)
			}
		})
	}
}

// checkCompiled sees that the kernels alone serve ordinary points.
func checkCompiled(t *testing.T, p *Posterior) {
	t.Helper()
	if p.density.Deeper == nil && p.density.kernels != nil {
		return
	}
	x, _ := randomLanes(p.model.Dim, 1)
	logDensity := make([]float64, lanes)
	if err := p.newLadder(lanes)(x, logDensity, nil); err != nil || slices.ContainsFunc(logDensity, math.IsNaN) {
		t.Errorf("some points run on their own: %v, %v", logDensity, err)
	}
}

func TestControlFlowOnDraws(t *testing.T) {
	for _, code := range []string{
		`vector[4] y; for (i in 1:4) if (bernoulli_rng(0.5)) y[i] = normal_rng(a, 1); else y[i] = uniform_rng(0, 1) + uniform_rng(0, 1);`,
		`int z = categorical_rng(softmax(v)); real y = normal_rng(v[z], 1); array[3] int n = {0, 0, 0}; n[z] += 1;`,
		`array[3] real y; for (i in 1:3) y[i] = positive_rng(a - 0.5);`,
		`int n = poisson_rng(3); real s = 0; for (i in 1:n) s += exponential_rng(1);`,
		`int n = 1 + binomial_rng(5, 0.5); real s = sum(d[1:n]) + sum(normal_rng(rep_vector(0, n), 1));`,
		`real y = a; real<lower=0> z = normal_rng(0, 1);`,
		`real y = normal_rng(0, a);`,
		`real y = 10; for (t in 1:300) { y += normal_rng(0, 1); if (y < 0) break; }`,
	} {
		t.Run(code, func(t *testing.T) {
			compareWithNumbers(t, bindText(t, controlPreamble+"generated quantities { "+code+" }"), 2)
		})
	}
}

func TestALoopThatIsEndlessInOneRegionEndsTheRun(t *testing.T) {
	p := bindText(t, `parameters { real x; } model { vector[10000] w; while (x > 2.5) w[:] = w; }`)
	evaluate, err := p.NewDensity(1), error(nil)
	for i := 0; i < 100 && err == nil; i++ {
		err = evaluate([]float64{float64(i) / 25}, make([]float64, 1), nil)
	}
	if err == nil || !strings.Contains(err.Error(), "takes too long") {
		t.Errorf("got %v", err)
	}
}
