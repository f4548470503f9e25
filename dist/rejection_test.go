package dist_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/rng"
)

func proposing(texts ...string) (settings dist.RejectionSettings) {
	for _, text := range texts {
		parsed, err := model.ParseDistribution(text)
		if err != nil {
			panic(err)
		}
		var params []float64
		for _, arg := range parsed.Args {
			params = append(params, arg.Values...)
		}
		settings.Proposal = append(settings.Proposal, checked(dist.New(parsed.Family, params...)))
	}
	return settings
}

func TestRejectionFindsTheLeastBound(t *testing.T) {
	within := func(settings dist.RejectionSettings, ranges ...string) dist.RejectionSettings {
		settings.Region = checked(model.NewRegion(ranges...))
		return settings
	}
	bell := func(x []float64) float64 { return math.Exp(-(x[0]*x[0] + x[1]*x[1]) / 2) }
	wider := checked(dist.NewMultiNormal([]float64{0, 0}, [][]float64{{2, 0}, {0, 2}}))
	normal := checked(dist.NewNormal(0, 1))
	for name, c := range map[string]struct {
		target                       dist.Function
		settings                     dist.RejectionSettings
		bound, acceptance, unreached float64
		first                        *dist.Univariate // the distribution of the first variable
	}{
		"normal from uniform": {typed("exp(-x^2/2)/sqrt(2*pi)"), proposing("uniform(-3, 3)"), 2.3936537, 0.4166435, 0.0026998, checked(normal.Truncate(-3, 3))},
		"normal from Cauchy":  {typed("exp(-x^2/2)"), proposing("cauchy(0, 1)"), 2 * math.Pi * math.Exp(-0.5), math.Sqrt(math.E / (2 * math.Pi)), 0, normal},
		"itself":              {dist.Func(normal.Prob), proposing("normal(0, 1)"), 1, 1, 0, normal},
		"half of it":          {typed("exp(-x^2/2)"), proposing("exponential(1)"), math.Exp(0.5), math.Sqrt(math.Pi / 2 / math.E), 0.5, checked(normal.Truncate(0, infinity))},
		"whole numbers":       {typed("2^k/tgamma(k + 1)"), proposing("geometric(0.5)"), 64.0 / 3, math.Exp(2) * 3 / 64, 0, checked(dist.NewPoisson(2))},
		"in a corner":         {typed("x*y*z"), within(proposing("uniform(0, 1)", "uniform(0, 1)", "uniform(0, 1)"), "x=0:1", "y=0:1", "z=0:1"), 1, 0.125, 0, checked(dist.NewBeta(2, 1))},
		"along a wall":        {typed("x*exp(-y)"), within(proposing("exponential(0.3)", "exponential(0.3)"), "x=0:inf", "y=x:inf"), 2.5 / math.E / 0.09, 0.09 * math.E / 2.5, 0, checked(dist.NewGamma(2, 1))},
		"in a box":            {dist.VectorFunc(2, bell), proposing("uniform(-2, 2)", "uniform(-2, 2)"), 16, 0.911070 * math.Pi / 8, 0.088930, checked(normal.Truncate(-2, 2))},
		"multivariate":        {dist.VectorFunc(2, bell), dist.RejectionSettings{Proposal: []dist.Distribution{wider}}, 4 * math.Pi, 0.5, 0, normal},
	} {
		r, err := dist.NewRejection(c.target, c.settings)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		exact, estimated := 1e-5, 1e-5
		if r.Dim() > 1 {
			exact, estimated = 1.1e-3, 0.1
		}
		if excess := math.Exp(r.LogBound())/c.bound - 1; excess < 0 || excess > exact {
			t.Errorf("%s: the bound is %v, want %v", name, math.Exp(r.LogBound()), c.bound)
		}
		if !(math.Abs(r.Acceptance()/c.acceptance-1) < estimated && math.Abs(r.Unreached()-c.unreached) <= estimated*c.unreached) {
			t.Errorf("%s: acceptance %v and unreached mass %v, want %v and %v", name, r.Acceptance(), r.Unreached(), c.acceptance, c.unreached)
		}
		s, draws, first := r.Sampler(rng.New(1)), make([]float64, 30_000*r.Dim()), []float64{}
		if err := s.Fill(t.Context(), draws); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for draw := range slices.Chunk(draws, r.Dim()) {
			first = append(first, draw[0])
		}
		checkFit(t, name, first, c.first.CDF)
		proposed, accepted := s.Counts()
		if rate := float64(accepted) / float64(proposed); math.Abs(rate-c.acceptance) > exact+4*math.Sqrt(c.acceptance/float64(proposed)) {
			t.Errorf("%s: %v were accepted, want %v", name, rate, c.acceptance)
		}
	}
}

// Many draws of these proposals are rounded onto a pole.
func TestRejectionKeepsTheMassAtPoles(t *testing.T) {
	for _, c := range []struct {
		target, proposal string
		at, below        float64
	}{
		{"(x*(1 - x))^-0.95*(1 + x)", "beta(0.05, 0.05)", 0.5, 0.34390},
		{"x^-0.999*exp(-x)", "gamma(0.001, 0.5)", 1e-100, 0.79479},
	} {
		draws := make([]float64, 20_000)
		err := checked(dist.NewRejection(typed(c.target), proposing(c.proposal))).Sampler(rng.New(1)).Fill(t.Context(), draws)
		below := float64(floats.Count(func(x float64) bool { return x < c.at }, draws)) / float64(len(draws))
		if err != nil || math.Abs(below-c.below) > 4*0.5/math.Sqrt(float64(len(draws))) {
			t.Errorf("%s: %v are below %v, want %v (error %v)", c.target, below, c.at, c.below, err)
		}
	}
}

func TestExtent(t *testing.T) {
	region := checked(model.NewRegion("x=-1:1", "y=-sqrt(1 - x^2):3*x", "z=0:inf", "w=y:z"))
	for i, want := range [][2]float64{{-1, 1}, {-1.004, 3.004}, {0, infinity}, {-infinity, infinity}} {
		if low, high := dist.Extent(region, i); !near(low, want[0], 1e-6) || !near(high, want[1], 1e-6) {
			t.Errorf("variable %d spans %v to %v, want %v", i, low, high, want)
		}
	}
}

func TestRejectionRefusesWhatWouldBeWrongOrEndless(t *testing.T) {
	bounded := func(settings dist.RejectionSettings, bound float64) dist.RejectionSettings {
		settings.Bound = bound
		return settings
	}
	for _, c := range []struct {
		target   string
		settings dist.RejectionSettings
		kind     error
	}{
		{"exp(-x^2/2)", bounded(proposing("uniform(-3, 3)"), 5.9), dist.ErrBound},
		{"exp(-x^2/2)", bounded(proposing("uniform(-3, 3)"), 1e12), dist.ErrHopeless},
		{"1/(1 + x^2)", proposing("normal(0, 1)"), dist.ErrHopeless},
		{"1/(1 + x^2 + y^2)^2", proposing("normal(0, 1)", "normal(0, 1)"), dist.ErrHopeless},
		{"exp(-x^2) + exp(-(x - 50)^2)", proposing("normal(0, 2)"), dist.ErrHopeless},
		{"exp(-x^2 - y^2) + exp(-(x - 30)^2 - y^2)", proposing("normal(0, 2)", "normal(0, 2)"), dist.ErrHopeless},
		{"1/sqrt(x)", proposing("uniform(0, 1)"), dist.ErrHopeless},
		{"x > 2", proposing("uniform(0, 1)"), dist.ErrHopeless},
		{"x - 0.5", proposing("uniform(0, 1)"), dist.ErrInvalid},
	} {
		if _, err := dist.NewRejection(typed(c.target), c.settings); !errors.Is(err, c.kind) {
			t.Errorf("%s: got %v, want %v", c.target, err, c.kind)
		}
	}
}

func TestRejectionStopsAtAPointAboveTheBound(t *testing.T) {
	height := 1.0 // it rises after the search, as a spike that the search missed would
	r := checked(dist.NewRejection(dist.Func(func(float64) float64 { return height }), proposing("uniform(0, 1)")))
	height = 1.01
	if err := r.Sampler(rng.New(1)).Fill(t.Context(), make([]float64, 10)); !errors.Is(err, dist.ErrBound) {
		t.Errorf("got %v, want %v", err, dist.ErrBound)
	}
}

func TestRejectionDoesNotDependOnHowFillsAreCut(t *testing.T) {
	r := checked(dist.NewRejection(typed("x^2 + y^2 < 1"), proposing("uniform(-1, 1)", "uniform(-1, 1)")))
	s, whole, cut := r.Sampler(rng.New(1)), make([]float64, 5000), make([]float64, 5000)
	err := s.Fill(t.Context(), whole)
	s.Reset(rng.New(1))
	for part := range slices.Chunk(cut, 37) {
		err = errors.Join(err, s.Fill(t.Context(), part))
	}
	if err != nil || !slices.Equal(whole, cut) {
		t.Errorf("the draws differ, with error %v", err)
	}
	for _, trial := range r.Trials(rng.New(1), 200) {
		if inside := math.Hypot(trial.Point[0], trial.Point[1]) < 1; trial.Accepted && !inside || !trial.Accepted && inside && trial.Height < r.Prob(0, 0) {
			t.Errorf("wrong fate for %+v", trial)
		}
	}
}

func ExampleNewRejection() {
	normal := dist.Func(func(x float64) float64 { return math.Exp(-x*x/2) / math.Sqrt(2*math.Pi) })
	uniform, err := dist.NewUniform(-3, 3)
	if err != nil {
		panic(err)
	}
	r, err := dist.NewRejection(normal, dist.RejectionSettings{Proposal: []dist.Distribution{uniform}})
	if err != nil {
		panic(err)
	}
	draws := make([]float64, 1_000_000)
	if err := r.Sampler(rng.New(1)).Fill(context.Background(), draws); err != nil {
		panic(err)
	}
	fmt.Printf("bound %.5f, acceptance %.5f, missed %.2f%%, sd %.2f\n", math.Exp(r.LogBound()), r.Acceptance(), 100*r.Unreached(), stat.StdDev(draws, nil))
	// Output: bound 2.39365, acceptance 0.41664, missed 0.27%, sd 0.99
}

func TestRejectionNoticesLostTails(t *testing.T) {
	heavy := checked(dist.New("pareto_type_2", 0, 1, 1))
	for text, proposal := range map[string][]dist.Distribution{
		"exp(x^2/2)*(1 - Phi(x))/(1 + x)":         {heavy},
		"exp(-y)*exp(x^2/2)*(1 - Phi(x))/(1 + x)": {heavy, heavy},
	} {
		if _, err := dist.NewRejection(typed(text), dist.RejectionSettings{Proposal: proposal}); !errors.Is(err, dist.ErrInvalid) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
