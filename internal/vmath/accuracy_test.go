package vmath

import (
	"flag"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
)

var referenceFile = flag.String("reference", "testdata/reference.txt", "the output of testdata/reference.py")

// A subject is a function under test, with its promised error in ulp and a typical argument.
type subject struct {
	one func(x value) value
	two func(x, y value) value
	ulp float64
	at  []float64
}

func (s subject) apply(x []value) value {
	if s.one != nil {
		return s.one(x[0])
	}
	return s.two(x[0], x[1])
}

func (s subject) arity() int {
	if s.one != nil {
		return 1
	}
	return 2
}

func (s subject) eval(x ...float64) float64 {
	return s.apply([]value{num(x[0]), num(x[len(x)-1])}).Float()
}

func (s subject) function() *graph.Function {
	return graph.Trace(s.arity(), func(x []value) []value { return []value{s.apply(x)} })
}

var (
	anywhere = []float64{-7.3, -1.2, -0.3, 0.2, 0.9, 2.5, 11}
	positive = []float64{0.01, 0.7, 1.3, 2.5, 3.5, 40}
	unit     = []float64{0.01, 0.3, 0.55, 0.97}
	negative = []float64{-900, -5, -0.8, -0.1}
)

var subjects = map[string]subject{
	"Exp": {Exp, nil, 2, anywhere}, "Exp2": {Exp2, nil, 2, anywhere}, "Expm1": {Expm1, nil, 2, anywhere},
	"Sinh": {Sinh, nil, 2, anywhere}, "Cosh": {Cosh, nil, 2, anywhere}, "Tanh": {Tanh, nil, 2, anywhere},
	"Log": {Log, nil, 2, positive}, "LogPositive": {LogPositive, nil, 2, positive}, "Log2": {Log2, nil, 2, positive},
	"Log10": {Log10, nil, 2, positive}, "Log1p": {Log1p, nil, 2, positive}, "Log1pmx": {Log1pmx, nil, 6, positive},
	"Asinh": {Asinh, nil, 2, anywhere}, "Acosh": {Acosh, nil, 2, positive[2:]}, "Atanh": {Atanh, nil, 2, unit},
	"Cbrt": {Cbrt, nil, 2, anywhere}, "Hypot": {nil, Hypot, 2, anywhere}, "Pow": {nil, Pow, 2, positive},
	"Sin": {Sin, nil, 2, anywhere}, "Cos": {Cos, nil, 2, anywhere}, "Tan": {Tan, nil, 2, anywhere[:6]},
	"SinPi": {SinPi, nil, 2, anywhere}, "CosPi": {CosPi, nil, 2, anywhere},
	"Asin": {Asin, nil, 2, unit}, "Acos": {Acos, nil, 2, unit}, "Atan": {Atan, nil, 2, anywhere}, "Atan2": {nil, Atan2, 2, anywhere},
	"Logit": {Logit, nil, 3, unit}, "InvLogit": {InvLogit, nil, 3, anywhere}, "Log1pExp": {Log1pExp, nil, 3, anywhere},
	"Log1mExp": {Log1mExp, nil, 3, negative}, "LogSumExp": {nil, LogSumExp, 3, anywhere}, "LogDiffExp": {nil, LogDiffExp, 3, anywhere},
	"Erf": {Erf, nil, 2, anywhere}, "Erfc": {Erfc, nil, 10, anywhere}, "Erfcx": {Erfcx, nil, 10, append(anywhere, 50)},
	"Phi": {Phi, nil, 10, anywhere}, "LogPhi": {LogPhi, nil, 10, append(anywhere, -50)}, "InvPhi": {InvPhi, nil, 10, unit},
	"InvPhiUniform": {InvPhiUniform, nil, 10, unit}, "InvPhiLog": {InvPhiLog, nil, 10, negative},
	"Lgamma": {Lgamma, nil, 10, anywhere}, "LgammaPositive": {LgammaPositive, nil, 10, positive}, "Tgamma": {Tgamma, nil, 10, anywhere},
	"Digamma": {Digamma, nil, 10, anywhere}, "Trigamma": {Trigamma, nil, 10, anywhere}, "Lbeta": {nil, Lbeta, 10, positive},
	"StirlingRemainder": {StirlingRemainder, nil, 10, positive}, "StirlingSlope": {StirlingSlope, nil, 10, positive},
}

// references returns, for each function, rows of arguments, the rounded value and its error in ulp.
func references(t *testing.T) map[string][][]float64 {
	t.Helper()
	text, err := os.ReadFile(*referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string][][]float64{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		row := make([]float64, len(fields)-1)
		for i := range row {
			if row[i], err = strconv.ParseFloat(fields[i+1], 64); err != nil {
				t.Fatal(err)
			}
		}
		rows[fields[0]] = append(rows[fields[0]], row)
	}
	return rows
}

func TestAccuracy(t *testing.T) {
	rows := references(t)
	for name, s := range subjects {
		if len(rows[name]) == 0 {
			t.Errorf("%s has no reference values", name)
		}
		worst, where := 0.0, []float64(nil)
		for _, row := range rows[name] {
			x, want, excess := row[:s.arity()], row[s.arity()], row[s.arity()+1]
			ulp := math.Nextafter(math.Abs(want), math.Inf(1)) - math.Abs(want)
			if err := math.Abs((s.eval(x...)-want)/ulp - excess); !(err <= worst) && !math.IsNaN(worst) {
				worst, where = err, x
			}
		}
		t.Logf("%-17s %.2f ulp at %v", name, worst, where)
		if !(worst <= s.ulp) {
			t.Errorf("%s%v is %.2f ulp off, more than %v", name, where, worst, s.ulp)
		}
	}
}

func TestSinCosTurnIsSinPiAndCosPi(t *testing.T) {
	for u := -1.0; u < 1; u += 0.0137 {
		if sin, cos := SinCosTurn(num(u)); sin != SinPi(num(2*u)) || cos != CosPi(num(2*u)) {
			t.Errorf("SinCosTurn(%v) = %v, %v", u, sin.Float(), cos.Float())
		}
	}
}
