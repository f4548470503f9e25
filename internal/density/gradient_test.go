package density

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// ordinary returns typical parameters, which include the value 1, where powers drop out.
func ordinary(f *Family) []float64 {
	special := map[string][]float64{"uniform": {-1, 3}, "triangular": {-1, 0.5, 3}, "discrete_range": {2, 9}, "hypergeometric": {6, 7, 9}}
	if p := special[f.Name]; p != nil {
		return p
	}
	p := make([]float64, len(f.Params))
	for i, param := range f.Params {
		switch param.Domain {
		case Count:
			p[i] = 12
		case Probability, OpenProbability, PositiveProbability:
			p[i] = 0.35
		default:
			p[i] = []float64{1, 1.7, 2.6}[i]
		}
	}
	return p
}

type function func(x value, p ...value) value

func functionsOf(f *Family) map[string]function {
	return map[string]function{"log density": f.LogDensity, "CDF": f.CDF, "log CDF": f.LogCDF, "log survival": f.LogSurvival}
}

// checkSlopes compares the function of nodes with that of numbers, and its gradient with differences.
func checkSlopes(t *testing.T, name string, f function, point []float64, varies func(i int) bool) {
	t.Helper()
	direct := func(x []float64) float64 { return f(number(x[0]), Numbers(x[1:])...).Float() }
	traced := graph.Trace(len(point), func(inputs []value) []value {
		x := Numbers(point)
		for i := range x {
			if varies(i) {
				x[i] = inputs[i]
			}
		}
		y := f(x[0], x[1:]...)
		return append(graph.Gradient(y, inputs), y)
	}).Apply(Numbers(point)...)
	y := direct(point)
	if got := traced[len(point)].Float(); !(math.Abs(got-y) <= 1e-9*(1+math.Abs(y))) && got != y {
		t.Errorf("%s at %v is %v on nodes and %v on numbers", name, point, got, y)
	}
	for i := range point {
		if !varies(i) || math.IsInf(y, 0) {
			continue
		}
		step := cmp.Or(1e-6*math.Abs(point[i]), 1e-8)
		up, down := slices.Clone(point), slices.Clone(point)
		up[i], down[i] = point[i]+step, point[i]-step
		want := (direct(up) - direct(down)) / (2 * step)
		if got := traced[i].Float(); !(math.Abs(got-want) <= 1e-5*math.Abs(want)+1e-13*(1+math.Abs(y))/step) {
			t.Errorf("%s at %v: slope %d is %v, want %v", name, point, i, got, want)
		}
	}
}

func TestGradients(t *testing.T) {
	for _, whole := range Families() {
		for _, scale := range []float64{1, 3000, 1e6} {
			p := ordinary(whole)
			for i, param := range whole.Params {
				if _, ok := whole.law(Numbers(p)).(carefulLaw); ok && (param.Domain == Count || param.Domain == Positive || param.Domain == NonNegative) {
					p[i] *= scale
				}
			}
			if scale == 1 || !slices.Equal(p, ordinary(whole)) {
				checkFamilySlopes(t, whole, p, scale == 1)
			}
		}
		p := ordinary(whole)
		bounds := []float64{whole.Quantile(number(0.1), Numbers(p)...).Float(), whole.Quantile(number(0.97), Numbers(p)...).Float()}
		checkFamilySlopes(t, whole.Truncated(), append(p, bounds...), false)
	}
}

func checkFamilySlopes(t *testing.T, f *Family, p []float64, thorough bool) {
	levels := []float64{0.41}
	if thorough {
		levels = append(levels, 1e-3, 0.93)
	}
	for _, u := range levels {
		point := append([]float64{f.Quantile(number(u), Numbers(p)...).Float()}, p...)
		isReal := func(i int) bool {
			return i > 0 && !f.Params[i-1].Integer() && (!f.Discrete || f.Params[i-1].Domain != Bound)
		}
		for name, function := range functionsOf(f) {
			if !thorough && !f.isTruncated() && name != "log density" {
				continue
			}
			checkSlopes(t, f.Name+" "+name, function, point, isReal)
			if !f.Discrete && (thorough || f.isTruncated()) {
				checkSlopes(t, f.Name+" "+name, function, point, func(int) bool { return true })
				checkSlopes(t, f.Name+" "+name, function, point, func(i int) bool { return i == 0 })
			}
		}
		if !f.Discrete && thorough {
			checkSlopes(t, f.Name+" quantile", f.Quantile, append([]float64{u}, p...), func(int) bool { return true })
		}
	}
}

func TestSlopesAtTheCentre(t *testing.T) {
	for _, name := range []string{"cauchy", "student_t", "logistic", "double_exponential", "von_mises", "skew_normal"} {
		f := Lookup(name)
		p := ordinary(f)
		centre := f.law(Numbers(p)).(interface{ placed() placement }).placed().mu.Float()
		for what, function := range functionsOf(f) {
			checkSlopes(t, name+" "+what, function, append([]float64{centre}, p...), func(int) bool { return true })
		}
	}
}

func TestKnownGradients(t *testing.T) {
	check := func(name string, f func(x value) value, at, want, wantSlope float64) {
		got := graph.Trace(1, func(x []value) []value { return append(graph.Gradient(f(x[0]), x), f(x[0])) }).Apply(number(at))
		if !near(got[1].Float(), want, 1e-12) || !near(got[0].Float(), wantSlope, 1e-10) {
			t.Errorf("%s is %v with slope %v, want %v and %v", name, got[1].Float(), got[0].Float(), want, wantSlope)
		}
	}
	check("neg_binomial_lcdf({0, 1} | a, 1)", func(a value) value {
		return Lookup("neg_binomial").LogCDF(zero, a, one).Add(Lookup("neg_binomial").LogCDF(one, a, one))
	}, 2, -3*math.Ln2, 0.25-2*math.Ln2)
	check("poisson_lpmf(0 | r)", func(r value) value { return Lookup("poisson").LogDensity(zero, r) }, 0, 0, -1)
	check("binomial_lpmf(0 | 5, p)", func(p value) value { return Lookup("binomial").LogDensity(zero, number(5), p) }, 0, 0, -5)
	check("bernoulli_lpmf(1 | p)", func(p value) value { return Lookup("bernoulli").LogDensity(one, p) }, 1, 0, 1)
}

// A sampler must reject every point whose parameters are invalid, whatever the variate.
func TestInvalidNodesGiveNoDensity(t *testing.T) {
	for _, f := range Families() {
		for i, param := range f.Params {
			for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -2.5, 0, 1.5} {
				for _, u := range []float64{0.01, 0.9} {
					p := ordinary(f)
					x := f.Quantile(number(u), Numbers(p)...)
					if p[i] = bad; f.Check(p...) == nil {
						continue
					}
					y := graph.Trace(1, func(node []value) []value {
						values := Numbers(p)
						values[i] = node[0]
						return []value{f.LogDensity(x, values...), f.LogCDF(x, values...), f.Draw(random.Numbers(rng.New(1)), values...)}
					}).Apply(number(bad))
					// A rate or log rate may run off to where the variate is certain, as in Stan.
					certain := param.Domain == Real && math.IsInf(bad, 0) && (f.Discrete || f.Name == "skew_normal")
					if y[0].Float() > math.Inf(-1) && !certain || !math.IsNaN(y[1].Float()) || !math.IsNaN(y[2].Float()) {
						t.Errorf("%s at %v: log density %v, log CDF %v, draw %v", f.Format(p...), x.Float(), y[0].Float(), y[1].Float(), y[2].Float())
					}
				}
			}
		}
	}
}
