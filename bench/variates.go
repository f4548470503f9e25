package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

func init() {
	suites["variates"] = func(b *bench, _ []string) error {
		if err := timeFills(b, "common", commonVariates()); err != nil {
			return err
		}
		return timeFills(b, "less common", otherVariates())
	}
	suites["small"] = timeSmallFills
	suites["single"] = timeSingleCalls
}

// A variate is a row of the tables. Its name is also that of the row in peers/variates.py.
type variate struct {
	name  string
	carlo dist.Distribution
	gonum distuv.RandLogProber
}

func valid[T any](d *T, err error) *T {
	if err != nil {
		panic(err)
	}
	return d
}

func commonVariates() []variate {
	src := rand.NewPCG(1, 2)
	weights := make([]float64, 1000)
	for i := range weights {
		weights[i] = float64(i + 1)
	}
	return []variate{
		{"uniform", valid(dist.NewUniform(0, 1)), distuv.Uniform{Max: 1, Src: src}},
		{"normal", valid(dist.NewNormal(0, 1)), distuv.Normal{Sigma: 1, Src: src}},
		{"exponential", valid(dist.NewExponential(1)), distuv.Exponential{Rate: 1, Src: src}},
		{"gamma(2.5)", valid(dist.NewGamma(2.5, 1)), distuv.Gamma{Alpha: 2.5, Beta: 1, Src: src}},
		{"beta(2, 5)", valid(dist.NewBeta(2, 5)), distuv.Beta{Alpha: 2, Beta: 5, Src: src}},
		{"t(5)", valid(dist.NewStudentT(5, 0, 1)), distuv.StudentsT{Nu: 5, Sigma: 1, Src: src}},
		{"Poisson(2)", valid(dist.NewPoisson(2)), distuv.Poisson{Lambda: 2, Src: src}},
		{"Poisson(500)", valid(dist.NewPoisson(500)), distuv.Poisson{Lambda: 500, Src: src}},
		{"binomial(1000, 0.3)", valid(dist.NewBinomial(1000, 0.3)), distuv.Binomial{N: 1000, P: 0.3, Src: src}},
		{"categorical, 1,000 weights", valid(dist.NewCategorical(weights)), distuv.NewCategorical(weights, src)},
		{"10-d normal, a coordinate", valid(dist.NewMultiNormal(make([]float64, 10), evenCovariance())), nil},
	}
}

func evenCovariance() [][]float64 {
	covariance := make([][]float64, 10)
	for i := range covariance {
		covariance[i] = slices.Repeat([]float64{0.5}, 10)
		covariance[i][i] = 1
	}
	return covariance
}

func otherVariates() []variate {
	src := rand.NewPCG(1, 2)
	return []variate{
		{"gamma(2.7)", valid(dist.NewGamma(2.7, 1)), distuv.Gamma{Alpha: 2.7, Beta: 1, Src: src}},
		{"beta(2.2, 5.3)", valid(dist.NewBeta(2.2, 5.3)), distuv.Beta{Alpha: 2.2, Beta: 5.3, Src: src}},
		{"gamma(0.3)", valid(dist.NewGamma(0.3, 1)), distuv.Gamma{Alpha: 0.3, Beta: 1, Src: src}},
		{"beta(0.5, 0.5)", valid(dist.NewBeta(0.5, 0.5)), distuv.Beta{Alpha: 0.5, Beta: 0.5, Src: src}},
		{"lognormal", valid(dist.NewLogNormal(0, 1)), distuv.LogNormal{Sigma: 1, Src: src}},
		{"Weibull(1.5)", valid(dist.NewWeibull(1.5, 1)), distuv.Weibull{K: 1.5, Lambda: 1, Src: src}},
		{"Cauchy", valid(dist.NewCauchy(0, 1)), nil},
		{"von Mises(2)", valid(dist.NewVonMises(0, 2)), nil},
		{"inverse Gaussian(1, 2)", valid(dist.NewInvGaussian(1, 2)), nil},
		{"geometric(0.2)", valid(dist.NewGeometric(0.2)), nil},
		{"Poisson(1e9)", valid(dist.NewPoisson(1e9)), distuv.Poisson{Lambda: 1e9, Src: src}},
		{"binomial(1e9, 0.4)", valid(dist.NewBinomial(1e9, 0.4)), distuv.Binomial{N: 1e9, P: 0.4, Src: src}},
		{"negative binomial(5, 1/3)", valid(dist.NewNegBinomial(5, 0.5)), nil},
		{"negative binomial(2, 1e-5)", valid(dist.NewNegBinomial(2, 1e-5)), nil},
		{"negative binomial(0.05, 5e-5)", valid(dist.NewNegBinomial(0.05, 5e-5)), nil},
		{"hypergeometric(100, 500, 700)", valid(dist.NewHypergeometric(100, 500, 700)), nil},
		{"Dirichlet of 1,000, a coordinate", valid(dist.NewDirichlet(floats.Span(make([]float64, 1000), 0.5, 5))), nil},
		{"multinomial(20) of 4, a count", valid(dist.NewMultinomial([]float64{1, 2, 3, 4}, 20)), nil},
		{"multinomial(1e5) of 4, a count", valid(dist.NewMultinomial([]float64{1, 2, 3, 4}, 1e5)), nil},
	}
}

func timeFills(b *bench, kind string, variates []variate) error {
	const n = 100_000
	b.costs("ns a variate of "+kind+" distributions, in fills of 100,000", "NumPy", "MKL")
	draws := make([]float64, n)
	for _, v := range variates {
		if b.wants(v.name) {
			// A process for each row: one that had run them all crashed.
			peers, err := b.figures("variates.py", strconv.Itoa(n), v.name)
			if err != nil {
				return err
			}
			s := v.carlo.Sampler(rng.New(1))
			b.row(v.name, nanoseconds(len(draws), func() { s.Fill(draws) }), peers["NumPy "+v.name], cmp.Or(peers["MKL "+v.name], math.NaN()))
		}
	}
	return nil
}

// timeSmallFills times fills of a few numbers: by a sampler that is ready, and from the parameters
// on, with a call of Draw for each.
func timeSmallFills(b *bench, _ []string) error {
	rows := slices.DeleteFunc(commonVariates(), func(v variate) bool {
		return !slices.Contains([]string{"normal", "gamma(2.5)", "Poisson(500)"}, v.name)
	})
	r := rng.New(1)
	b.costs("ns a variate, in fills of 1 to 1,000", "NumPy", "MKL")
	for _, n := range []int{1, 10, 1000} {
		peers, err := b.figures("variates.py", strconv.Itoa(n), rows[0].name, rows[1].name, rows[2].name)
		if err != nil {
			return err
		}
		draws := make([]float64, n)
		for _, v := range rows {
			s, d := v.carlo.Sampler(r), v.carlo.(*dist.Univariate)
			name, params := d.Name(), d.Params()
			b.row(fmt.Sprint(n, " of ", v.name, " by `Sampler.Fill`"), perCall(func() { s.Fill(draws) })/float64(n), peers["NumPy "+v.name], peers["MKL "+v.name])
			b.row(fmt.Sprint(n, " of ", v.name, " by `New` and `Draw`"), perCall(func() {
				d := valid(dist.New(name, params...))
				for i := range draws {
					draws[i] = d.Draw(r)
				}
			})/float64(n), peers["NumPy "+v.name], peers["MKL "+v.name])
		}
	}
	return nil
}

// perCall returns the nanoseconds of work that is too brief to time alone.
func perCall(work func()) float64 {
	const calls = 1024
	return nanoseconds(calls, func() {
		for range calls {
			work()
		}
	})
}

func nanoseconds(calls int, work func()) float64 { return seconds(work) / float64(calls) * 1e9 }

func timeSingleCalls(b *bench, _ []string) error {
	points, results := make([]float64, 4096), make([]float64, 4096)
	timeDraws := func(draw func() float64) float64 {
		return nanoseconds(len(results), func() {
			for i := range results {
				results[i] = draw()
			}
		})
	}
	timeDensity := func(d distuv.LogProber) float64 {
		return nanoseconds(len(points), func() {
			for i, x := range points {
				results[i] = d.LogProb(x)
			}
		})
	}
	table := func(call string, measure func(v variate) float64, peer func(v variate) float64) {
		b.costs("ns a call of "+call, "gonum")
		for _, v := range append(commonVariates(), otherVariates()...) {
			if v.gonum != nil && b.wants(call+" "+v.name) {
				v.carlo.Sampler(rng.New(1)).Fill(points)
				if took := measure(v); !math.IsNaN(took) {
					b.row(v.name, took, peer(v))
				}
			}
		}
	}
	r := rng.New(1)
	gonumRand := func(v variate) float64 { return timeDraws(v.gonum.Rand) }
	table("Sampler.Rand", func(v variate) float64 { return timeDraws(v.carlo.Sampler(r).Rand) }, gonumRand)
	table("Draw", func(v variate) float64 {
		if d, ok := v.carlo.(*dist.Univariate); ok {
			return timeDraws(func() float64 { return d.Draw(r) })
		}
		c := v.carlo.(*dist.Categorical)
		return timeDraws(func() float64 { return float64(c.Draw(r)) })
	}, gonumRand)
	table("DrawWith", func(v variate) float64 {
		d, ok := v.carlo.(*dist.Univariate)
		if !ok {
			return math.NaN()
		}
		params := d.Params()
		return timeDraws(func() float64 { x, _ := d.DrawWith(r, params...); return x })
	}, gonumRand)
	table("LogProb", func(v variate) float64 { return timeDensity(v.carlo.(distuv.LogProber)) },
		func(v variate) float64 { return timeDensity(v.gonum) })
	timeSingleVectors(b)
	return nil
}

func timeSingleVectors(b *bench) {
	b.costs("ns a call on a 10-d normal", "gonum")
	x, r := make([]float64, 10), rng.New(1)
	d := valid(dist.NewMultiNormal(x, evenCovariance()))
	peer, _ := distmv.NewNormal(x, mat.NewSymDense(10, slices.Concat(evenCovariance()...)), rand.NewPCG(1, 2))
	row := func(call string, carlo, gonum func()) {
		if b.wants(call + " 10-d normal") {
			b.row(call, perCall(carlo), perCall(gonum))
		}
	}
	s := d.Sampler(r)
	row("Sampler.Fill", func() { s.Fill(x) }, func() { peer.Rand(x) })
	row("Draw", func() { d.Draw(r) }, func() { peer.Rand(nil) })
	row("LogProb", func() { d.LogProb(x) }, func() { peer.LogProb(x) })
}
