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

// checkTails compares both tails and their inverses with the logarithms of the true tails.
func checkTails(t *testing.T, row []float64, at func(x float64) Tails, inverse func(side Side, logP float64) float64) {
	t.Helper()
	x, logs := row[len(row)-3], row[len(row)-2:]
	tolerance := 2e-14 * max(1, min(-min(logs[0], logs[1]), 750))
	for i, side := range []Side{Lower, Upper} {
		if got := at(x).Log(side); !near(got, logs[i], tolerance) {
			t.Errorf("%v: log of tail %d is %v", row, i, got)
		}
		if got := at(x).Probability(side); !near(got, math.Exp(logs[i]), tolerance) {
			t.Errorf("%v: tail %d is %v", row, i, got)
		}
		// Where the tail hardly depends on x, any point with the right tail will do.
		if got := inverse(side, logs[i]); logs[i] < -1e-300 && !near(got, x, 1e-13) && !near(at(got).Log(side), logs[i], tolerance) {
			t.Errorf("%v: inverse of tail %d is %v", row, i, got)
		}
	}
}

func TestGamma(t *testing.T) {
	for _, r := range references(t, "Gamma") {
		checkTails(t, r, func(x float64) Tails { return Gamma(r[0], x) }, func(s Side, logP float64) float64 { return InvGamma(s, r[0], logP) })
	}
}

func TestBeta(t *testing.T) {
	for _, r := range references(t, "Beta") {
		checkTails(t, r, func(x float64) Tails { return Beta(r[0], r[1], x) }, func(s Side, logP float64) float64 { return InvBeta(s, r[0], r[1], logP) })
	}
}

func TestOthers(t *testing.T) {
	for name, f := range map[string]func(x []float64) (value, tolerance float64){
		"LogBesselI": func(x []float64) (float64, float64) {
			return LogBesselI(x[0], x[1]), 1e-14 * max(1, x[0]/math.Abs(x[2]))
		},
		"OwensT":     func(x []float64) (float64, float64) { return OwensT(x[0], x[1]), 1e-14 + epsilon*x[0]*x[0] },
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
	x := InvBeta(Lower, 150, 2, math.Log(1e-70))
	for name, c := range map[string][2]float64{
		"beta quantile":        {math.Pow(x, 150) * (151 - 150*x), 1e-70},
		"tiny shapes":          {Beta(1e-60, 3e-60, 0.5).Probability(Upper), 0.25},
		"derivative by shape":  {BetaByShape(Lower, 2, 1, 0.5) + BetaByShape(Lower, 2, 2, 0.5), 0.25 - 2*math.Ln2},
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
			if x := InvGamma(Upper, a, -b); (x >= 0) != (isShape(a) && b >= 0) {
				t.Errorf("InvGamma(%v, %v) = %v", a, -b, x)
			}
			_, _, _, _ = LogBesselI(a, b), OwensT(a, b), LambertW0(a), LambertWm1(a)
			for _, c := range values {
				if p := Beta(a, b, c).Probability(Upper); (0 <= p && p <= 1) != (isShape(a) && isShape(b) && 0 <= c && c <= 1) {
					t.Errorf("Beta(%v, %v, %v) gives %v", a, b, c, p)
				}
				if x := InvBeta(Lower, a, b, -c); (0 <= x && x <= 1) != (isShape(a) && isShape(b) && c >= 0) {
					t.Errorf("InvBeta(%v, %v, %v) = %v", a, b, -c, x)
				}
			}
		}
	}
}
