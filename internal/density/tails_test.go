package density

import (
	"math"
	"testing"

	"github.com/carlo-mc/carlo/internal/random"
)

// Several families find their tails in one way on numbers, and in a quicker way in a kernel.
func TestKernelsGiveTheTailsOfNumbers(t *testing.T) {
	check := func(f *Family, p ...float64) {
		x := make([]float64, testLanes)
		for i := range x {
			x[i] = f.FromNormal(number(0.9*float64(i)-7), Numbers(p)...).Float()
		}
		for name, tail := range map[string]function{"log CDF": f.LogCDF, "log survival": f.LogSurvival} {
			for i, got := range run(x, func(x value, _ *random.Source) value { return tail(x, Numbers(p)...) }) {
				if want := tail(number(x[i]), Numbers(p)...).Float(); got != want && !(math.Abs(got-want) <= 1e-11*max(1, -want)) {
					t.Errorf("%s: the %s at %v is %v, want %v", f.Format(p...), name, x[i], got, want)
				}
			}
		}
	}
	for _, f := range Families() {
		check(f, ordinary(f)...)
	}
	for _, alpha := range []float64{-300, -8, 0, 0.2} {
		check(Lookup("skew_normal"), 0, 1, alpha)
	}
	check(Lookup("von_mises"), 0, 500)
	check(Lookup("student_t"), 1e6, 0, 1)
	check(Lookup("poisson"), 1e7)
	check(Lookup("neg_binomial_2"), 300, 0.01)
}
