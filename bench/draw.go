package main

import (
	"encoding/json"
	"math"
	"os"
	"strconv"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/rng"
)

func init() {
	suites["draw"] = drawSuite
	suites["inversion"] = inversionSuite
}

// drawSuite times whole processes that write ten million numbers to a .npy file.
func drawSuite(b *bench, _ []string) error {
	b.costs("CPU ms for 1e7 numbers as .npy", "NumPy")
	for _, c := range []struct {
		carlo, method, arguments string
		dim                      int
	}{
		{"normal(3, 2)", "normal", "[3, 2]", 1},
		{"exponential(4)", "exponential", "[0.25]", 1},
		{"gamma(0.4, 1)", "gamma", "[0.4]", 1},
		{"beta(30, 0.7)", "beta", "[30, 0.7]", 1},
		{"student_t(2.5, 0, 1)", "standard_t", "[2.5]", 1},
		{"lognormal(0, 1)", "lognormal", "[0, 1]", 1},
		{"weibull(1.7, 1)", "weibull", "[1.7]", 1},
		{"poisson(37)", "poisson", "[37]", 1},
		{"binomial(1e6, 0.2)", "binomial", "[1000000, 0.2]", 1},
		{"dirichlet([1, 2, 3, 4])", "dirichlet", "[[1, 2, 3, 4]]", 4},
		{"multi_normal([1, 2], [[9, 3], [3, 4]])", "multivariate_normal", "[[1, 2], [[9, 3], [3, 4]]]", 2},
	} {
		if !b.wants(c.carlo) {
			continue
		}
		n, file := strconv.Itoa(1e7/c.dim), b.path("draws.npy")
		least := [2]float64{math.Inf(1), math.Inf(1)}
		for range 3 {
			for i, run := range []func() (process, error){
				func() (process, error) { return b.carlo("draw", c.carlo, "-n", n, "-o", file) },
				func() (process, error) { return b.python("draw_numpy.py", c.method, c.arguments, n, file) },
			} {
				p, err := run()
				if err == nil {
					err = os.Remove(file)
				}
				if err != nil {
					return err
				}
				least[i] = min(least[i], 1e3*p.seconds)
			}
		}
		b.row(c.carlo, least[0], least[1])
	}
	return nil
}

// A typedDensity is a formula that Python can read too, once ^ is **.
type typedDensity struct {
	Formula string
	Range   [2]string
	Centre  float64 // a point of high density, which SciPy is told
}

// inversionSuite times typed densities, from text to draws, beside SciPy's polynomial inversion.
func inversionSuite(b *bench, _ []string) error {
	densities := []typedDensity{
		{"exp(-x^2/2)", [2]string{"-inf", "inf"}, 0},
		{"x^1.5*exp(-x)", [2]string{"0", "inf"}, 1.5},
		{"1/(1 + x^2)", [2]string{"-inf", "inf"}, 0},
		{"x*(1 - x)^4", [2]string{"0", "1"}, 0.2},
		{"exp(-(x^2 - 4)^2/4)", [2]string{"-inf", "inf"}, 2},
		{"exp(2*cos(x))", [2]string{"-3", "3"}, 0},
	}
	list, _ := json.Marshal(densities) // plain strings and numbers cannot fail
	peer, err := b.figures("inversion_scipy.py", string(list))
	if err != nil {
		return err
	}
	inverses := make([]*dist.Inverse, len(densities))
	b.costs("ms to set up", "SciPy")
	for i, d := range densities {
		took := seconds(func() { inverses[i], err = d.invert() })
		if err != nil {
			return err
		}
		b.row("`"+d.Formula+"`", 1e3*took, 1e3*peer["set-up "+d.Formula])
	}
	b.costs("ns a draw", "SciPy")
	draws := make([]float64, 100_000)
	for i, d := range densities {
		sampler := inverses[i].Sampler(rng.New(1))
		b.row("`"+d.Formula+"`", 1e9*seconds(func() { sampler.Fill(draws) })/float64(len(draws)), 1e9*peer["draw "+d.Formula])
	}
	return nil
}

// invert does all that precedes the first draw.
func (d typedDensity) invert() (*dist.Inverse, error) {
	formula, err := model.NewFormula(d.Formula)
	if err != nil {
		return nil, err
	}
	region, err := model.NewRegion("x=" + d.Range[0] + ":" + d.Range[1])
	if err != nil {
		return nil, err
	}
	low, high, _ := region.Bounds(0)
	inverse, err := dist.InvertDensity(dist.Formula(formula), low, high)
	if err == nil {
		inverse.Sampler(rng.New(1))
	}
	return inverse, err
}
