package special

import (
	"flag"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

var referenceFile = flag.String("reference", "testdata/reference.txt", "the output of testdata/reference.py")

// references returns the arguments, then the true values, of each row of one function.
func references(t *testing.T, name string) [][]float64 {
	t.Helper()
	text, err := os.ReadFile(*referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]float64
	for line := range strings.Lines(string(text)) {
		if numbers, found := strings.CutPrefix(line, name+" "); found {
			var row []float64
			for field := range strings.FieldsSeq(numbers) {
				x, err := strconv.ParseFloat(field, 64)
				if err != nil {
					t.Fatal(err)
				}
				row = append(row, x)
			}
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		t.Fatal("no reference values for", name)
	}
	return rows
}

func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*math.Abs(want)+1e-320
}

// checkTails compares both tails with the logarithms of the true tails.
func checkTails(t *testing.T, row []float64, tails Tails) {
	t.Helper()
	logs := row[len(row)-2:]
	tolerance := 2e-14 * max(1, min(-min(logs[0], logs[1]), 750))
	for i, side := range []Side{Lower, Upper} {
		if got := tails.Log(side); !near(got, logs[i], tolerance) {
			t.Errorf("%v: log of tail %d is %v", row, i, got)
		}
		if got := tails.Probability(side); !near(got, math.Exp(logs[i]), tolerance) {
			t.Errorf("%v: tail %d is %v", row, i, got)
		}
	}
}

func TestGamma(t *testing.T) {
	for _, r := range references(t, "Gamma") {
		checkTails(t, r, Gamma(r[0], r[1]))
	}
}

func TestBeta(t *testing.T) {
	for _, r := range references(t, "Beta") {
		a, b, x, log := r[0], r[1], r[2], r[3]
		checkTails(t, r, Beta(a, b, x))
		if a+b < 1e3 && !near(BetaOfLogit(a, b, math.Log(x)-math.Log1p(-x)).Log(Lower), log, 1e-11) {
			t.Errorf("%v: the tail at the logit differs", r)
		}
		// Where the tail hardly depends on x, any point with the right tail will do.
		if p := math.Exp(log); 1e-300 < p && p < 0.999 {
			if got := InvBeta(a, b, p); !near(got, x, 1e-13) && !near(Beta(a, b, got).Probability(Lower), p, 2e-14*max(1, -log)) {
				t.Errorf("%v: the inverse is %v", r, got)
			}
		}
	}
}

func TestOthers(t *testing.T) {
	for name, f := range map[string]func(x []float64) (value, tolerance float64){
		"LogBesselI": func(x []float64) (float64, float64) {
			return LogBesselI(x[0], x[1]), 1e-14 * max(1, x[0]/math.Abs(x[2]))
		},
		"LambertW0":  func(x []float64) (float64, float64) { return LambertW0(x[0]), 1e-15 },
		"LambertWm1": func(x []float64) (float64, float64) { return LambertWm1(x[0]), 1e-15 },
	} {
		for _, row := range references(t, name) {
			if got, tolerance := f(row); !near(got, row[len(row)-1], tolerance) {
				t.Errorf("%s%v: got %v", name, row, got)
			}
		}
	}
}

func TestKnownValues(t *testing.T) {
	x := InvBeta(150, 2, 1e-70)
	for name, c := range map[string][2]float64{
		"beta quantile":        {math.Pow(x, 150) * (151 - 150*x), 1e-70},
		"tiny shapes":          {Beta(1e-60, 3e-60, 0.5).Probability(Upper), 0.25},
		"derivative by shape":  {BetaForm(Beta).ByShape(Lower, 2, 1, 0.5) + BetaForm(Beta).ByShape(Lower, 2, 2, 0.5), 0.25 - 2*math.Ln2},
		"exponential hazard":   {GammaByPoint(Upper, 1, 1e15), -1},
		"exponential at zero":  {GammaByPoint(Upper, 1, 0), -1},
		"huge shape, by shape": {GammaByShape(Upper, 1e14, 1e14), 2e-7 / math.Sqrt(2*math.Pi) * (1 + 1e-7/3*math.Sqrt(2/math.Pi))},
	} {
		if !near(c[0], c[1], 1e-10) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

// Idle lanes hand a routine anything.
func TestAnyArgumentsGiveProbabilities(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(-1), -1, 0, 5e-324, 1e-300, 1e-9, 0.5, 1, 3, 250, 1e9, 1e150, 1e300, math.Inf(1)}
	for _, a := range values {
		for _, b := range values {
			if p := Gamma(a, b).Probability(Upper); (0 <= p && p <= 1) != (isShape(a) && b >= 0) {
				t.Errorf("Gamma(%v, %v) gives %v", a, b, p)
			}
			_, _, _ = LogBesselI(a, b), LambertW0(a), LambertWm1(a)
			for _, c := range values {
				if p := Beta(a, b, c).Probability(Upper); (0 <= p && p <= 1) != (isShape(a) && isShape(b) && 0 <= c && c <= 1) {
					t.Errorf("Beta(%v, %v, %v) gives %v", a, b, c, p)
				}
				if x := InvBeta(a, b, c); (0 <= x && x <= 1) != (isShape(a) && isShape(b) && 0 <= c && c <= 1) {
					t.Errorf("InvBeta(%v, %v, %v) = %v", a, b, c, x)
				}
			}
		}
	}
}
