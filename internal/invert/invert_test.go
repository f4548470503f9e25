package invert

import (
	"math"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/special"
)

var inf = math.Inf(1)

type function = func(float64) float64

func problem(f function, low, high float64) Problem {
	return Problem{Low: low, High: high, Negative: func(float64) bool { return false }, Eval: func(xs, ys []float64) {
		for i, x := range xs {
			ys[i] = f(x)
		}
	}}
}

func density(f function, low, high float64) Problem {
	p := problem(func(x float64) float64 { return scalar.Log(f(x)) }, low, high)
	p.Negative = func(x float64) bool { return f(x) < 0 }
	return p
}

func bell(x float64) float64 { return math.Exp(-x * x / 2) }

func within(x, low, high float64) float64 {
	if low < x && x < high {
		return 1
	}
	return 0
}

func betaCDF(a, b float64) function {
	return func(x float64) float64 { return special.Beta(a, b, clip(x)).Probability(special.Lower) }
}

// levels are spread evenly, and then far into both tails.
func levels() (us []float64) {
	for i := range 4000 {
		us = append(us, (float64(i)+0.377)/4000)
	}
	for u := 1e-3; u > 1e-15; u /= 1.7 {
		us = append(us, u, 1-u)
	}
	return us
}

// checkInverse holds the table to its accuracy, given that x can be a few last places off.
func checkInverse(t *testing.T, name string, table *Table, err error, cdf function, accuracy float64) {
	t.Helper()
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	us, xs, worst := levels(), levels(), 0.0
	table.Grid().Quantiles(xs)
	for i, x := range xs {
		slack := math.Abs(x)*0x1p-50 + 1e-322
		worst = max(worst, cdf(x-slack)-us[i], us[i]-cdf(x+slack))
		if i%16 == 0 {
			own, _ := table.CDF(x)
			worst = max(worst, cdf(x-slack)-own, own-cdf(x+slack))
		}
	}
	t.Logf("%s: %d pieces, error %.2g, claimed %.2g", name, len(table.pieces), worst, table.Accuracy)
	if !(worst <= table.Accuracy && table.Accuracy <= accuracy) {
		t.Errorf("%s: the error in u is %.3g and is said to be %.3g, want %.3g", name, worst, table.Accuracy, accuracy)
	}
}

func TestDensities(t *testing.T) {
	cauchy := func(x float64) float64 { return 0.5 + math.Atan(x)/math.Pi }
	shifted := func(f function, centre, scale float64) function {
		return func(x float64) float64 { return f((x - centre) / scale) }
	}
	for name, c := range map[string]struct {
		Problem
		cdf      function
		accuracy float64
	}{
		"normal":         {density(bell, -inf, inf), scalar.Phi, Tolerance},
		"far":            {density(shifted(bell, 3e5, 2e3), -inf, inf), shifted(scalar.Phi, 3e5, 2e3), Tolerance},
		"far and narrow": {density(shifted(bell, -123456, 1), -inf, inf), shifted(scalar.Phi, -123456, 1), Tolerance},
		"only its log":   {problem(func(x float64) float64 { return -(x - 7e11) * (x - 7e11) / 2 }, -inf, inf), shifted(scalar.Phi, 7e11, 1), Tolerance},
		"tiny":           {density(shifted(bell, 0, 1e-40), -inf, inf), shifted(scalar.Phi, 0, 1e-40), Tolerance},
		"huge":           {density(shifted(bell, 0, 1e60), -inf, inf), shifted(scalar.Phi, 0, 1e60), Tolerance},
		"two modes": {density(func(x float64) float64 { return bell(x) + 3*bell(x-1000) }, -inf, inf),
			func(x float64) float64 { return (scalar.Phi(x) + 3*scalar.Phi(x-1000)) / 4 }, Tolerance},
		"spike on a slope": {density(func(x float64) float64 { return bell(x) + 10*bell((x-1.2345)*500) }, -inf, inf),
			func(x float64) float64 { return (scalar.Phi(x) + 0.02*scalar.Phi((x-1.2345)*500)) / 1.02 }, Tolerance},
		"Cauchy":        {density(func(x float64) float64 { return 1 / (1 + x*x) }, -inf, inf), cauchy, Tolerance},
		"narrow Cauchy": {density(shifted(func(x float64) float64 { return 1 / (1 + x*x) }, 1e6, 1e-4), -inf, inf), shifted(cauchy, 1e6, 1e-4), Tolerance},
		"heavy":         {density(func(x float64) float64 { return math.Pow(x, -1.1) }, 1, inf), func(x float64) float64 { return 1 - math.Pow(x, -0.1) }, Tolerance},
		"overflow":      {density(func(x float64) float64 { return math.Exp(-x) / math.Pow(1+math.Exp(-x), 2) }, -inf, inf), scalar.InvLogit, Tolerance},
		"uniform":       {density(func(float64) float64 { return 7 }, -3, 3), func(x float64) float64 { return (x + 3) / 6 }, Tolerance},
		"steps": {density(func(x float64) float64 { return within(x, 0.1, 1.1) + within(x, 5.3, 6.3) }, -inf, inf),
			func(x float64) float64 { return (clip(x-0.1) + clip(x-5.3)) / 2 }, Tolerance},
		"zero over zero":         {density(func(x float64) float64 { return x * x / x / x }, -1, 1), func(x float64) float64 { return (x + 1) / 2 }, Tolerance},
		"vanishing":              {density(func(x float64) float64 { return x * math.Pow(1-x, 4) }, 0, 1), betaCDF(2, 5), Tolerance},
		"arcsine":                {density(func(x float64) float64 { return 1 / math.Sqrt(x*(1-x)) }, 0, 1), betaCDF(0.5, 0.5), Tolerance},
		"strong poles":           {density(func(x float64) float64 { return math.Pow(x, -0.99) * math.Pow(1-x, -0.9) }, 0, 1), betaCDF(0.01, 0.1), Tolerance},
		"pole by a steep factor": {problem(func(x float64) float64 { return 9999*scalar.Log(x) - 0.7*scalar.Log(1-x) }, 0, 1), betaCDF(1e4, 0.3), Tolerance},
		"masked poles":           {density(func(x float64) float64 { return math.Pow(math.Abs(x*(1-x)), -0.8) * within(x, 0, 1) }, -inf, inf), betaCDF(0.2, 0.2), Tolerance},
		"poles between numbers": {density(func(x float64) float64 { return 1 / math.Sqrt(2-x*x) }, -math.Sqrt2, math.Sqrt2),
			func(x float64) float64 { return betaCDF(0.5, 0.5)(0.5 + x/math.Sqrt(8)) }, 1e-8},
		"two powers": {density(func(x float64) float64 { return math.Pow(x-1, -0.7) * math.Exp(-math.Pow(x-1, 0.3)) }, 1, inf),
			func(x float64) float64 { return -math.Expm1(-math.Pow(max(x-1, 0), 0.3)) }, 1e-7},
		"overflow after zeros": {density(func(x float64) float64 { return math.Pow(math.Sqrt(1+x*x)-x, 4) }, 0, inf), func(x float64) float64 {
			t := 1 / (math.Sqrt(1+x*x) + x)
			return 1 - (t*t*t/3+t*t*t*t*t/5)*15/8
		}, Tolerance},
		"comb": {density(func(x float64) float64 { return within(x-math.Floor(x), 0, 0.02) }, 0, 300),
			func(x float64) float64 { return (math.Floor(x) + clip((x-math.Floor(x))/0.02)) / 300 }, 1e-5},
		"inner pole": {density(func(x float64) float64 { return 1 / math.Sqrt(math.Abs(x-0.3)) }, -0.7, 1.3),
			func(x float64) float64 { return (1 + math.Copysign(math.Sqrt(math.Abs(x-0.3)), x-0.3)) / 2 }, Tolerance},
		"log pole": {density(func(x float64) float64 { return -scalar.Log(x) }, 0, 1), func(x float64) float64 { return x - x*scalar.Log(x) }, Tolerance},
		"waves": {density(func(x float64) float64 { return 1 + math.Cos(x) }, 0, 200*math.Pi),
			func(x float64) float64 { return (x + math.Sin(x)) / (200 * math.Pi) }, Tolerance},
	} {
		table, err := Density(c.Problem)
		checkInverse(t, name, table, err, c.cdf, c.accuracy)
	}
}

func TestHintsAndMarksFindHiddenMass(t *testing.T) {
	p := density(func(x float64) float64 { return bell(x) + bell(x-1e9) }, -inf, inf)
	cdf := func(x float64) float64 { return (scalar.Phi(x) + scalar.Phi(x-1e9)) / 2 }
	p.Hints = []float64{1e9 + 500}
	table, err := Density(p)
	checkInverse(t, "hint", table, err, cdf, Tolerance)
	p.Hints, p.Marks = nil, []float64{1e9}
	table, err = Density(p)
	checkInverse(t, "mark", table, err, cdf, Tolerance)
}

func TestEndlessWavesAreAdmitted(t *testing.T) {
	for mass, p := range map[float64]Problem{
		math.Pi:           density(func(x float64) float64 { return math.Pow(math.Sin(x)/x, 2) }, -inf, inf),
		0.673456768265772: density(func(x float64) float64 { return math.Pow(math.Sin(1/x), 2) }, 0, 1),
	} {
		table, err := Density(p)
		if err != nil {
			t.Fatal(err)
		}
		if miss := math.Abs(table.LogMass - math.Log(mass)); table.Accuracy < miss || table.Accuracy > 2e-4 {
			t.Errorf("the mass %v is %.3g off, and the accuracy is said to be %.3g", mass, miss, table.Accuracy)
		}
	}
}

func TestCDFs(t *testing.T) {
	for name, c := range map[string]struct {
		cdf       function
		low, high float64
	}{
		"exponential":        {func(x float64) float64 { return 1 - math.Exp(-2*x) }, 0, inf},
		"with no range":      {func(x float64) float64 { return 1 - math.Exp(-2*x) }, -inf, inf},
		"line":               {func(x float64) float64 { return (x + 3) / 6 }, -inf, inf},
		"far normal":         {func(x float64) float64 { return scalar.Phi(x - 1e7) }, -inf, inf},
		"overflow to NaN":    {func(x float64) float64 { return math.Exp(x) / (1 + math.Exp(x)) }, -inf, inf},
		"overflow to a half": {func(x float64) float64 { return 0.5 + x/math.Sqrt(1+x*x)/2 }, -inf, inf},
		"many jumps":         {func(x float64) float64 { return 1 - math.Pow(0.995, math.Floor(x)) }, 0, inf},
		"root":               {math.Sqrt, 0, 1},
		"jump":               {func(x float64) float64 { return (clip(x) + within(x, 0.7, inf)) / 2 }, -inf, inf},
	} {
		table, err := CDF(problem(c.cdf, c.low, c.high))
		checkInverse(t, name, table, err, func(x float64) float64 { return clip(c.cdf(x)) }, Tolerance)
	}
}

func TestCDFAboveZeroAtItsStart(t *testing.T) {
	waiting := func(x float64) float64 { return 1 - 0.7*math.Exp(-x) }
	table, err := CDF(problem(waiting, 0, inf))
	checkInverse(t, "an atom", table, err, func(x float64) float64 { return within(x, -5e-324, inf) * waiting(x) }, Tolerance)
	table, err = CDF(problem(scalar.Phi, 0, inf))
	checkInverse(t, "a truncation", table, err, func(x float64) float64 { return clip(2*scalar.Phi(x) - 1) }, Tolerance)
}

func TestMassFunctions(t *testing.T) {
	poisson := func(mean float64) (Problem, function) {
		logMass := func(k float64) float64 {
			if k == 0 {
				return -mean
			}
			return k*scalar.Log1pmx((mean-k)/k) - scalar.StirlingRemainder(k) - scalar.Log(k)/2 - math.Log(2*math.Pi)/2
		}
		return problem(logMass, 0, inf), func(k float64) float64 { return special.Gamma(k+1, mean).Probability(special.Upper) }
	}
	check := func(name string, p Problem, cdf function) {
		table, err := Mass(p)
		checkInverse(t, name, table, err, func(x float64) float64 {
			if x < p.Low {
				return 0
			}
			return cdf(math.Floor(x))
		}, Tolerance)
	}
	for _, mean := range []float64{2, 1e5, 1e11} {
		p, cdf := poisson(mean)
		check("Poisson", p, cdf)
	}
	check("one point", density(func(float64) float64 { return 1 }, 3, 3), func(float64) float64 { return 1 })
	check("die", density(func(float64) float64 { return 1 }, 1, 6), func(k float64) float64 { return k / 6 })
	check("wide die", density(func(float64) float64 { return 1 }, -1e9, 1e9), func(k float64) float64 { return (k + 1e9 + 1) / (2e9 + 1) })
	check("heavy", density(func(k float64) float64 { return 1 / (k * (k + 1)) }, 1, inf), func(k float64) float64 { return k / (k + 1) })
	check("odd", density(func(k float64) float64 { return math.Mod(k, 2) }, 0, 1e5), func(k float64) float64 { return math.Ceil(k/2) / 5e4 })
}

func TestErrorsSayWhere(t *testing.T) {
	for _, c := range []struct {
		invert func(Problem) (*Table, error)
		Problem
		want string
	}{
		{Density, density(func(x float64) float64 { return x * math.Exp(-x) }, -inf, inf), "negative at -1."},
		{Density, density(math.Sin, 0, 4), "negative at 4"},
		{Density, density(func(float64) float64 { return -1 }, -inf, inf), "negative at"},
		{Density, density(math.Sqrt, -1, 1), "undefined at -0."},
		{Density, density(func(x float64) float64 { return 1 / x }, 0, 1), "pole at 0"},
		{Density, density(func(x float64) float64 { return 1 / math.Abs(x-0.3) }, 0, 1), "pole at 0.3"},
		{Density, density(func(x float64) float64 { return 1 / (x * x) }, -1, 1), "mass is infinite"},
		{Density, density(func(x float64) float64 { return 1 / math.Sqrt(x*x) }, -1, 1), "mass is infinite"},
		{Density, density(func(x float64) float64 { return 1 / math.Sqrt(1+x*x) }, -inf, 0), "towards -Inf"},
		{Density, density(func(float64) float64 { return 1 }, 0, inf), "towards +Inf"},
		{Density, density(math.Exp, 0, inf), "mass is infinite"},
		{Density, density(func(float64) float64 { return 0 }, 0, 1), "no mass was found from 0 to 1"},
		{Mass, density(func(k float64) float64 { return 1 / k }, 1, inf), "towards +Inf"},
		{Mass, density(func(k float64) float64 { return 1 / (k * k) }, 0, inf), "infinite at 0"},
		{Mass, density(func(k float64) float64 { return 5 - k }, 0, 6), "negative at 6"},
		{CDF, problem(func(x float64) float64 { return x + math.Sin(20*x)/10*within(x, 0.2, 0.8) }, 0, 1), "CDF decreases"},
		{CDF, problem(func(x float64) float64 { return x }, 0, 2), "outside 0 to 1"},
		{CDF, problem(func(x float64) float64 { return scalar.Phi(x) / 2 }, -inf, inf), "tends to 0.5, not 1"},
		{CDF, problem(math.Sqrt, -1, 1), "undefined at -1"},
		{CDF, problem(func(float64) float64 { return math.NaN() }, 0, 1), "undefined"},
	} {
		if _, err := c.invert(c.Problem); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func BenchmarkSetUp(b *testing.B) {
	p := problem(func(x float64) float64 { return -x * x / 2 }, -inf, inf)
	for b.Loop() {
		_, _ = Density(p)
	}
}
