package vmath

import "testing"

func TestSpecialFunctions(t *testing.T) {
	check := func(name string, f func(x []value) value, at ...float64) {
		checkGradient(t, name, f, at...)
		args := make([]value, len(at))
		for i, x := range at {
			args[i] = num(x)
		}
		if got, want := compile(len(at), f)(at), f(args).Float(); got != want {
			t.Errorf("%s%v = %v in a kernel and %v on numbers", name, at, got, want)
		}
	}
	for name, f := range map[string]func(a, x value) value{
		"GammaP": GammaP, "GammaQ": GammaQ, "LogGammaP": LogGammaP, "LogGammaQ": LogGammaQ, "InvGammaP": InvGammaP, "InvGammaQ": InvGammaQ,
		"LogBesselI": LogBesselI, "LogBesselIScaled": LogBesselIScaled, "OwensT": OwensT,
	} {
		for _, a := range []float64{0.3, 2.5, 300} {
			check(name, func(x []value) value { return f(x[0], x[1]) }, a, 0.7)
		}
	}
	for name, f := range map[string]func(a, b, x value) value{
		"BetaI": BetaI, "BetaIC": BetaIC, "LogBetaI": LogBetaI, "LogBetaIC": LogBetaIC, "InvBetaI": InvBetaI, "InvBetaIC": InvBetaIC,
	} {
		for _, a := range []float64{0.3, 2.5, 300} {
			check(name, func(x []value) value { return f(x[0], x[1], x[2]) }, a, 1.4*a, 0.4)
		}
	}
	check("LambertW0", func(x []value) value { return LambertW0(x[0]) }, 1.5)
	check("LambertWm1", func(x []value) value { return LambertWm1(x[0]) }, -0.1)
}
