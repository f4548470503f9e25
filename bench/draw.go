package main

import (
	"math"
	"os"
	"strconv"
)

func init() {
	suites["draw"] = drawSuite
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
