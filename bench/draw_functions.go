package main

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/rng"
)

func init() {
	suites["inversion"] = inversionSuite
	suites["rejection"] = rejectionSuite
}

// A userDensity is a formula that Python can read too, once ^ is **, and the same in plain Go.
type userDensity struct {
	Formula string
	Range   [2]string
	Centre  float64 // a point of high density, which SciPy is told
	plain   func(x float64) float64
}

func userDensities() []userDensity {
	line := [2]string{"-inf", "inf"}
	return []userDensity{
		{"exp(-x^2/2)", line, 0, func(x float64) float64 { return math.Exp(-x * x / 2) }},
		{"x^1.5*exp(-x)", [2]string{"0", "inf"}, 1.5, func(x float64) float64 { return x * math.Sqrt(x) * math.Exp(-x) }},
		{"1/(1 + x^2)", line, 0, func(x float64) float64 { return 1 / (1 + x*x) }},
		{"x*(1 - x)^4", [2]string{"0", "1"}, 0.2, func(x float64) float64 { y := (1 - x) * (1 - x); return x * y * y }},
		{"exp(-(x^2 - 4)^2/4)", line, 2, func(x float64) float64 { return math.Exp(-(x*x - 4) * (x*x - 4) / 4) }},
		{"exp(2*cos(x))", [2]string{"-3", "3"}, 0, func(x float64) float64 { return math.Exp(2 * math.Cos(x)) }},
	}
}

// function reads the formula, or wraps the plain function.
func (d userDensity) function(plain bool) dist.Function {
	if plain {
		return dist.Func(d.plain)
	}
	formula, err := model.NewFormula(d.Formula)
	if err != nil {
		panic(err)
	}
	return dist.Formula(formula)
}

func (d userDensity) label() string { return "`" + d.Formula + "`" }

func kindOf(plain bool) string {
	if plain {
		return "a plain Go function"
	}
	return "a formula"
}

// invert does all that precedes the first draw.
func (d userDensity) invert(plain bool) *dist.Sampler {
	low, _ := strconv.ParseFloat(d.Range[0], 64)
	high, _ := strconv.ParseFloat(d.Range[1], 64)
	return valid(dist.InvertDensity(d.function(plain), low, high)).Sampler(rng.New(1))
}

// inversionSuite times densities, from text or a Go function to draws, beside SciPy's polynomial inversion.
func inversionSuite(b *bench, _ []string) error {
	densities := userDensities()
	list, _ := json.Marshal(densities) // plain strings and numbers cannot fail
	peer, err := b.figures("inversion_scipy.py", string(list))
	if err != nil {
		return err
	}
	for _, plain := range []bool{false, true} {
		b.costs("ms to set up the inversion of "+kindOf(plain), "SciPy")
		for _, d := range densities {
			b.row(d.label(), 1e3*seconds(func() { d.invert(plain) }), 1e3*peer["set-up "+d.Formula])
		}
	}
	b.costs("ns a draw by inversion", "SciPy")
	draws := make([]float64, 100_000)
	for _, d := range densities {
		sampler := d.invert(true)
		b.row(d.label(), nanoseconds(len(draws), func() { sampler.Fill(draws) }), 1e9*peer["draw "+d.Formula])
	}
	return nil
}

// LogProb makes the plain function a target for gonum.
func (d userDensity) LogProb(x float64) float64 { return math.Log(d.plain(x)) }

// rejectionSuite times accept–reject sampling with one proposal and bound, beside gonum's and a
// vectorised one in NumPy. The peers are given the bound, which Carlo finds in its set-up.
func rejectionSuite(b *bench, _ []string) error {
	type job struct {
		Formula, Proposal string
		Bound             float64
		target            userDensity
		carlo             *dist.Univariate
		gonum             distuv.RandLogProber
	}
	all, src := userDensities(), rand.NewPCG(1, 2)
	jobs := []*job{
		{Proposal: "laplace", target: all[0], carlo: valid(dist.NewDoubleExponential(0, 1)), gonum: distuv.Laplace{Scale: 1, Src: src}},
		{Proposal: "exponential", target: all[1], carlo: valid(dist.NewExponential(0.4)), gonum: distuv.Exponential{Rate: 0.4, Src: src}},
		{Proposal: "uniform", target: all[3], carlo: valid(dist.NewUniform(0, 1)), gonum: distuv.Uniform{Max: 1, Src: src}},
		{Proposal: "normal", target: all[4], carlo: valid(dist.NewNormal(0, 2)), gonum: distuv.Normal{Sigma: 2, Src: src}},
	}
	setUp := func(j *job, plain bool) *dist.Rejection {
		return valid(dist.NewRejection(j.target.function(plain), dist.RejectionSettings{Proposal: []dist.Distribution{j.carlo}}))
	}
	for _, j := range jobs {
		j.Formula, j.Bound = j.target.Formula, setUp(j, true).Bound()
	}
	list, _ := json.Marshal(jobs)
	peer, err := b.figures("rejection_numpy.py", string(list))
	if err != nil {
		return err
	}
	draws, gonum := make([]float64, 100_000), make([]float64, len(jobs))
	for i, j := range jobs {
		scale := max(1, 1/j.Bound) // gonum takes no bound below 1
		target := userDensity{plain: j.target.plain}
		if scale > 1 {
			target.plain = func(x float64) float64 { return scale * j.target.plain(x) }
		}
		r := &sampleuv.Rejection{C: max(1, j.Bound), Target: target, Proposal: j.gonum, Src: src}
		gonum[i] = nanoseconds(len(draws), func() { r.Sample(draws) })
		if r.Err() != nil {
			return r.Err()
		}
	}
	for _, plain := range []bool{false, true} {
		b.costs("ns a draw by rejection from "+kindOf(plain), "NumPy", "gonum")
		for i, j := range jobs {
			s := setUp(j, plain).Sampler(rng.New(1))
			took := nanoseconds(len(draws), func() { err = s.Fill(context.Background(), draws) })
			if err != nil {
				return err
			}
			b.row(j.target.label(), took, 1e9*peer[j.Formula], gonum[i])
		}
	}
	b.costs("ms to set up rejection, with the search for the bound")
	for _, plain := range []bool{false, true} {
		for _, j := range jobs {
			b.row(j.target.label()+" as "+kindOf(plain), 1e3*seconds(func() { setUp(j, plain).Sampler(rng.New(1)) }))
		}
	}
	return nil
}
