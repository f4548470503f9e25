package vspecial

import (
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/lanetest"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/rng"
)

const lanes = 8

// withGradient returns f and its gradient, on numbers and in a kernel that takes a point for each lane.
func withGradient(arity int, f func(x []value) value) (onNumbers func(x []float64) []float64, inLanes func(points [][]float64) [][]float64) {
	traced := graph.Trace(arity, func(x []value) []value { return append([]value{f(x)}, graph.Gradient(f(x), x)...) })
	machine := fuse.Values(traced).Compile(lanes).NewMachine()
	onNumbers = func(x []float64) (y []float64) {
		args := make([]value, arity)
		for i := range args {
			args[i] = graph.Const(x[i])
		}
		for _, v := range traced.Apply(args...) {
			y = append(y, v.Float())
		}
		return y
	}
	return onNumbers, func(points [][]float64) [][]float64 {
		in, out := make([]float64, arity*lanes), make([]float64, (1+arity)*lanes)
		for i := range in {
			in[i] = points[i%lanes%len(points)][i/lanes]
		}
		machine.Run(0, in, out)
		results := make([][]float64, lanes)
		for i, y := range out {
			results[i%lanes] = append(results[i%lanes], y)
		}
		return results
	}
}

// Package special is held to mpmath, and finds its derivatives by shapes in quite another way.
func TestLanesAgreeWithNumbers(t *testing.T) {
	r := rng.New(1)
	scaled := func(low, high float64) float64 { return math.Pow(10, low+(high-low)*r.Float64()) }
	shape := func() float64 {
		return []float64{scaled(-1, 1.5), math.Ceil(scaled(0, 1.5)), scaled(-6, 9), scaled(1, 5)}[r.Uint64()%4]
	}
	stray := func() float64 { return r.Normal() * scaled(-1, 1.5) }
	logitPoint := func() []float64 {
		a, b := shape(), shape()
		return []float64{a, b, math.Log(a/b) + stray()*math.Sqrt(1/a+1/b)}
	}
	check := func(name string, point func() []float64, f func(x []value) value) {
		onNumbers, inLanes := withGradient(len(point()), f)
		for range 150 {
			points := make([][]float64, lanes)
			for i := range points {
				points[i] = point()
			}
			results := inLanes(points)
			for lane, x := range points {
				want := onNumbers(x)
				for i, got := range results[lane] {
					// Far out, a tail is the exponential of a large number, with the rounding of that.
					tolerance := 1e-11 * math.Abs(want[i]) * max(1, -math.Log(math.Abs(want[0])+1e-320))
					if i > 0 {
						tolerance = 100*tolerance + (1e-10*math.Abs(want[0])+1e-300)/math.Abs(x[i-1])
					}
					if got != want[i] && !(math.Abs(got-want[i]) <= tolerance+1e-290) && !math.IsInf(want[0], 0) {
						t.Errorf("%s%v: output %d is %v, want %v", name, x, i, got, want[i])
					}
				}
			}
		}
	}
	for _, side := range []special.Side{special.Lower, special.Upper} {
		check("LogGamma", func() []float64 {
			a := shape()
			return []float64{a, (a + r.Float64()) * math.Exp(stray()/math.Sqrt(a+0.1))}
		}, func(x []value) value { return LogGamma(side, x[0], x[1]) })
		check("LogBetaOfLogit", logitPoint, func(x []value) value { return LogBetaOfLogit(side, x[0], x[1], x[2]) })
		check("LogBeta", func() []float64 {
			x := logitPoint()
			return []float64{x[0], x[1], 1 / (1 + math.Exp(-x[2]))}
		}, func(x []value) value { return LogBeta(side, x[0], x[1], x[2]) })
	}
	bessel := func() []float64 { return []float64{[]float64{0, 1, scaled(-1, 2.5)}[r.Uint64()%3], scaled(-3, 3)} }
	check("LogBesselIScaled", bessel, func(x []value) value { return LogBesselIScaled(x[0], x[1]) })
}

// Each function has a point that its lanes serve, and one that they leave to package special.
func TestLanesKeepApart(t *testing.T) {
	lanetest.Called(t, func(x []value) value { return LogGamma(special.Upper, x[0], x[1]) }, []float64{30, 29}, []float64{1e9, 1e9})
	lanetest.Called(t, func(x []value) value { return BetaI(x[0], x[1], x[2]) }, []float64{2, 40, 0.1}, []float64{1e-9, 2, 0.1})
	lanetest.Called(t, func(x []value) value { return LogBesselI(x[0], x[1]) }, []float64{0.5, 199}, []float64{1, 500})
}

func TestGradientsMatchDifferences(t *testing.T) {
	for name, c := range map[string]struct {
		f  func(x []value) value
		at []float64
	}{
		"GammaP":       {func(x []value) value { return GammaP(x[0], x[1]) }, []float64{3, 0.7}},
		"GammaQ":       {func(x []value) value { return GammaQ(x[0], x[1]) }, []float64{1, 7}},
		"BetaI":        {func(x []value) value { return BetaI(x[0], x[1], x[2]) }, []float64{2, 1, 0.4}},
		"second shape": {func(x []value) value { return BetaI(one, x[0], x[1]) }, []float64{2.5, 0.7}},
		"InvBetaI":     {func(x []value) value { return InvBetaI(x[0], x[1], x[2]) }, []float64{2.5, 0.3, 0.4}},
		"LogBesselI":   {func(x []value) value { return LogBesselI(x[0], x[1]) }, []float64{2.5, 0.7}},
		"BesselK":      {func(x []value) value { return BesselK(2, x[0]) }, []float64{0.7}},
		"OwensT":       {func(x []value) value { return OwensT(x[0], x[1]) }, []float64{2.5, 0.7}},
		"LambertW0":    {func(x []value) value { return LambertW0(x[0]) }, []float64{1.5}},
		"LambertWm1":   {func(x []value) value { return LambertWm1(x[0]) }, []float64{-0.1}},
		"a time of 0":  {func(x []value) value { return GammaP(x[0], x[1].Scale(0)) }, []float64{0.5, 2}},
	} {
		onNumbers, inLanes := withGradient(len(c.at), c.f)
		for i, got := range inLanes([][]float64{c.at})[0][1:] {
			const h = 1e-6
			up, down := slices.Clone(c.at), slices.Clone(c.at)
			up[i], down[i] = up[i]+h, down[i]-h
			if want := (onNumbers(up)[0] - onNumbers(down)[0]) / (2 * h); !(math.Abs(got-want) <= 1e-7*math.Abs(want)) {
				t.Errorf("%s%v: derivative %d is %v, want %v", name, c.at, i, got, want)
			}
		}
	}
}

func TestOwensT(t *testing.T) {
	for _, c := range [][3]float64{ // from mpmath, then closed forms
		{0.1831285419558528, 0.003665370787429589, 0.0005736589912079867},
		{0.021197521153819544, 500.55926130912616, 0.2457720229180018},
		{17.75289952321691, 0.04239093323530452, 2.249425765001564e-71},
		{0, -1, -0.125}, {0, math.Inf(1), 0.25}, {math.Inf(1), 2, 0}, {-3, math.Inf(1), math.Erfc(3/math.Sqrt2) / 4},
	} {
		if got := OwensT(graph.Const(c[0]), graph.Const(c[1])).Float(); got != c[2] && !(math.Abs(got/c[2]-1) <= 1e-14+0x1p-53*c[0]*c[0]) {
			t.Errorf("T(%v, %v) is %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestBesselK(t *testing.T) {
	for _, c := range [][3]float64{ // from mpmath
		{0, 1e-200, 460.6329501144676},
		{1, 1e-09, 999999999.9999999},
		{0, 0.3, 1.3724600605442974},
		{0, 2, 0.11389387274953344},
		{1, 2, 0.13986588181652243},
		{0, 2.001, 0.11375409873668463},
		{1, 2.001, 0.13968218830176757},
		{2, 7, 0.0005545621666934881},
		{40, 3, 8.706994065608138e+38},
		{1, 600, 1.356957918112806e-262},
	} {
		if got := BesselK(int(c[0]), graph.Const(c[1])).Float(); !(math.Abs(got/c[2]-1) <= 1e-14) {
			t.Errorf("K(%v, %v) is %v, want %v", c[0], c[1], got, c[2])
		}
	}
}
