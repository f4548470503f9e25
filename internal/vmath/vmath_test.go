package vmath

import (
	"math"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

var inf = math.Inf(1)

var edges = []float64{0, math.Copysign(0, -1), 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1e-300, -1e-300, 800, -800, math.MaxFloat64, -math.MaxFloat64, inf, -inf, math.NaN()}

func same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

// agree reports whether two results are the same special value, or ordinary and close.
func agree(x, y float64) bool { return same(x, y) || math.Abs(x/y-1) < 1e-12 }

func TestEdgesFollowTheStandardLibrary(t *testing.T) {
	lgamma := func(x float64) float64 {
		y, _ := math.Lgamma(x)
		if math.IsInf(x, 0) {
			return inf
		}
		return y
	}
	for name, f := range map[string]func(float64) float64{
		"Exp": math.Exp, "Exp2": math.Exp2, "Expm1": math.Expm1, "Sinh": math.Sinh, "Cosh": math.Cosh, "Tanh": math.Tanh,
		"Log": math.Log, "Log2": math.Log2, "Log10": math.Log10, "Log1p": math.Log1p, "Asinh": math.Asinh, "Acosh": math.Acosh,
		"Atanh": math.Atanh, "Cbrt": math.Cbrt, "Sin": math.Sin, "Cos": math.Cos, "Tan": math.Tan, "Asin": math.Asin,
		"Acos": math.Acos, "Atan": math.Atan, "Erf": math.Erf, "Erfc": math.Erfc, "Tgamma": math.Gamma, "Lgamma": lgamma,
	} {
		for _, x := range edges {
			if got, want := subjects[name].eval(x), f(x); !agree(got, want) {
				t.Errorf("%s(%v) = %v, want %v", name, x, got, want)
			}
		}
	}
	for name, f := range map[string]func(x, y float64) float64{"Pow": math.Pow, "Hypot": math.Hypot, "Atan2": math.Atan2} {
		for _, x := range edges {
			for _, y := range edges {
				if math.Abs(x) == 1e-300 && y == -math.MaxFloat64 {
					continue // math.Atan2 loses the sign when the ratio underflows
				}
				traced := subjects[name].function().Expand().Apply(num(x), num(y))[0].Float()
				if got, want := subjects[name].eval(x, y), f(x, y); !agree(got, want) || !agree(traced, want) {
					t.Errorf("%s(%v, %v) = %v, and %v in a graph, want %v", name, x, y, got, traced, want)
				}
			}
		}
	}
}

func TestExactValues(t *testing.T) {
	nan := math.NaN()
	for name, rows := range map[string][][]float64{
		"Exp": {{0, 1}}, "Exp2": {{10, 1024}, {-1074, 5e-324}}, "Log2": {{8, 3}}, "Cbrt": {{27, 3}, {-1e9, -1000}},
		"Log10": {{10, 1}, {100, 2}, {1000, 3}, {1e15, 15}, {1e22, 22}}, "Pow": {{2, 10, 1024}, {10, 15, 1e15}, {-3, 5, -243}, {7, 9, 40353607}},
		"Tgamma": {{1, 1}, {5, 24}, {17, 20922789888000}}, "Lgamma": {{1, 0}, {2, 0}}, "LgammaPositive": {{0, inf}, {-1.5, nan}, {inf, inf}},
		"Log1pmx": {{0, 0}, {-1, -inf}, {inf, -inf}}, "Logit": {{0, -inf}, {1, inf}, {0.5, 0}, {-1, nan}, {2, nan}},
		"InvLogit": {{-inf, 0}, {inf, 1}, {0, 0.5}}, "Log1pExp": {{-inf, 0}, {inf, inf}}, "Log1mExp": {{0, -inf}, {-inf, 0}, {1, nan}},
		"LogSumExp":  {{-inf, -inf, -inf}, {inf, inf, inf}, {-inf, 2, 2}, {nan, 1, nan}, {1, nan, nan}},
		"LogDiffExp": {{-inf, -inf, -inf}, {1, 1, -inf}, {2, -inf, 2}, {1, 2, nan}, {inf, inf, nan}},
		"Erfcx":      {{inf, 0}, {-inf, inf}, {0, 1}}, "Phi": {{-inf, 0}, {inf, 1}, {0, 0.5}}, "LogPhi": {{-inf, -inf}, {inf, 0}},
		"InvPhi": {{0, -inf}, {1, inf}, {0.5, 0}, {-1, nan}, {2, nan}}, "InvPhiLog": {{-inf, -inf}, {0, inf}, {1, nan}, {inf, nan}},
		"Digamma": {{inf, inf}, {-2, nan}, {0, -inf}}, "Trigamma": {{inf, 0}, {0, inf}}, "StirlingRemainder": {{inf, 0}, {0, inf}, {-1, nan}},
		"Lbeta": {{0, 1, inf}, {inf, 1, -inf}, {-1, 2, nan}, {1, nan, nan}}, "SinPi": {{1e300, 0}, {2.5, 1}, {inf, nan}}, "CosPi": {{1e300, 1}, {3, -1}},
	} {
		for _, row := range rows {
			x, want := row[:len(row)-1], row[len(row)-1]
			if got := subjects[name].eval(x...); got != want && !same(got, want) {
				t.Errorf("%s%v = %v, want %v", name, x, got, want)
			}
		}
	}
	for name, s := range subjects {
		if got := s.eval(nan); !math.IsNaN(got) && name != "LogPositive" && name != "InvPhiUniform" {
			t.Errorf("%s(NaN) = %v", name, got)
		}
	}
}

func TestWholePowersAreExact(t *testing.T) {
	for base := 2.0; base < 300; base++ {
		for n, want := 1.0, base; want < 1<<53; n, want = n+1, want*base {
			if got := Pow(num(base), num(n)).Float(); got != want {
				t.Errorf("Pow(%v, %v) = %v, want %v", base, n, got, want)
			}
		}
	}
}

// compile returns f as a kernel that is run at one point.
func compile(arity int, f func(x []value) value) func(x []float64) float64 {
	const lanes = 16
	p := kernel.NewProgram()
	inputs, output, l, args := p.Argument(), p.Argument(), p.Loop(1), make([]value, arity)
	for i := range args {
		args[i] = l.Load(inputs.At(i))
	}
	l.Store(output.At(0), f(args))
	machine, in, out := p.Compile(lanes).NewMachine(), make([]float64, arity*lanes), make([]float64, lanes)
	return func(x []float64) float64 {
		for i := range arity {
			in[i*lanes] = x[i]
		}
		machine.Run(1, in, out)
		return out[0]
	}
}

func TestKernelsGiveTheBitsOfNumbers(t *testing.T) {
	rows := references(t)
	for name, s := range subjects {
		points := rows[name]
		for i, x := range edges {
			points = append(points, []float64{x, edges[i*7%len(edges)]})
		}
		inKernel := compile(s.arity(), s.apply)
		for _, x := range points {
			got := inKernel(x)
			// Constant exponents are simplified, so Pow goes through its graph.
			if want := s.function().Expand().Apply(num(x[0]), num(x[1]))[0].Float(); !same(got, want) {
				t.Errorf("%s%v = %v in a kernel and %v on numbers", name, x[:s.arity()], got, want)
			}
			if folded := s.eval(x[:s.arity()]...); !same(got, folded) && name != "Pow" {
				t.Errorf("%s%v = %v in a kernel and %v when folded", name, x[:s.arity()], got, folded)
			}
		}
	}
}

func gradientAt(f func(x []value) value, x ...float64) []float64 {
	args := make([]value, len(x))
	for i := range x {
		args[i] = num(x[i])
	}
	gradient := make([]float64, len(x))
	for i, v := range graph.Trace(len(x), func(x []value) []value { return graph.Gradient(f(x), x) }).Apply(args...) {
		gradient[i] = v.Float()
	}
	return gradient
}

// checkGradient compares the derivatives of f with central differences.
func checkGradient(t *testing.T, name string, f func(x []value) value, x ...float64) {
	t.Helper()
	for i, got := range gradientAt(f, x...) {
		at := func(step float64) float64 {
			args := make([]value, len(x))
			for j := range x {
				args[j] = num(x[j])
			}
			args[i] = args[i].Shift(step)
			return f(args).Float()
		}
		h := 1e-6 * math.Abs(x[i])
		want := (at(h) - at(-h)) / (2 * h)
		if rounding := 1e-14 * (math.Abs(at(0)) + 0.1) / h; !(math.Abs(got-want) <= 1e-7*math.Abs(want)+rounding) {
			t.Errorf("%s%v: derivative %d is %v, want %v", name, x, i, got, want)
		}
	}
}

func TestDerivatives(t *testing.T) {
	for name, s := range subjects {
		for i, x := range s.at[1:] {
			checkGradient(t, name, s.apply, []float64{x, s.at[i]}[:s.arity()]...)
		}
		checkGradient(t, name, s.apply, []float64{s.at[0], s.at[0] / 2 * math.Copysign(1, s.at[0]) * (1 + 2*s.at[0])}[:s.arity()]...)
	}
}

func TestDerivativesAtZero(t *testing.T) {
	xLogY := func(x []value) value { return XLogY(x[0], x[1]) }
	for _, c := range []struct {
		name      string
		f         func(x []value) value
		at, slope [2]float64
	}{
		{"XLogY", xLogY, [2]float64{0, 0}, [2]float64{0, 0}},
		{"XLogY", xLogY, [2]float64{0, 2}, [2]float64{math.Ln2, 0}},
		{"Pow", subjects["Pow"].apply, [2]float64{0, 2.5}, [2]float64{0, 0}},
		{"Pow", subjects["Pow"].apply, [2]float64{0, 1}, [2]float64{1, 0}},
		{"LogSumExp", subjects["LogSumExp"].apply, [2]float64{-inf, 3}, [2]float64{0, 1}},
		{"LogSumExp", subjects["LogSumExp"].apply, [2]float64{-inf, -inf}, [2]float64{0.5, 0.5}},
		{"LogDiffExp", subjects["LogDiffExp"].apply, [2]float64{3, -inf}, [2]float64{1, 0}},
	} {
		if got := gradientAt(c.f, c.at[:]...); [2]float64(got) != c.slope {
			t.Errorf("%s%v has gradient %v, want %v", c.name, c.at, got, c.slope)
		}
	}
}

func TestSimplifications(t *testing.T) {
	x := graph.New().Input()
	if Log(Exp(x)) != x || Pow(x, num(2)) != x.Square() || Lgamma(Exp(x).Shift(3)).Func() != &lgammaPositiveFunc {
		t.Error("a simplification was missed")
	}
}

func BenchmarkKernels(b *testing.B) {
	const lanes, rows = 32, 64
	for _, name := range []string{"Exp", "Log", "LogPositive", "Log1p", "Log1pExp", "LogSumExp", "LgammaPositive", "Lgamma", "InvPhiUniform", "LogPhi", "Pow", "Sin", "SinPi"} {
		p := kernel.NewProgram()
		in, out := p.Argument(), p.Argument()
		l := p.Loop(rows)
		l.Store(out.Each(0, 1), subjects[name].apply([]value{l.Load(in.Each(0, 1)), l.Load(in.Each(1, 1))}))
		machine := p.Compile(lanes).NewMachine()
		x, y := kernel.Aligned(lanes*(rows+1)), kernel.Aligned(lanes*rows)
		for i := range x {
			x[i] = float64(i+1) / float64(len(x)+1)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				machine.Run(0, x, y)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(y)), "ns/value")
		})
	}
}
