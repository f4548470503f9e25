package density

import (
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

const testLanes = 16

// run evaluates f of each x in a kernel, whose lanes have streams of their own.
func run(x []float64, f func(x value, src *random.Source) value) []float64 {
	p := kernel.NewProgram()
	state, data := p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	l.Store(data.Each(0, 1), f(l.Load(data.Each(0, 1)), random.In(l, state, 0)))
	streams, y := make([]float64, random.StateRows*testLanes), slices.Clone(x)
	for lane := range testLanes {
		random.Seed(streams, testLanes, lane, rng.New(3, uint64(lane)))
	}
	p.Compile(testLanes).NewMachine().Run(len(y)/testLanes, streams, y)
	return y
}

// Neighbouring lanes have different parameters, and each must follow its own.
func TestDrawsWithParametersByLane(t *testing.T) {
	const n = 8192
	for _, f := range Families() {
		p := ordinary(f)
		varied := slices.IndexFunc(f.Params, func(p Param) bool { return !slices.Contains([]Domain{Real, Whole, LogOdds, LogRate}, p.Domain) })
		if varied < 0 {
			continue
		}
		choices := []float64{p[varied], 0.6}
		if f.Params[varied].Integer() {
			choices[1] = 2 * p[varied]
		} else if f.Params[varied].Domain.Holds(40) {
			choices = []float64{40, 0.6}
		}
		draws := run(slices.Repeat(choices, n/2), func(v value, src *random.Source) value {
			values := Numbers(p)
			values[varied] = v
			return f.Draw(src, values...)
		})
		for side, choice := range choices {
			p[varied] = choice
			for _, u := range []float64{0.1, 0.5, 0.9} {
				edge, count := f.Quantile(number(u), Numbers(p)...), 0.0
				for i := side; i < n; i += 2 {
					count += number(draws[i]).LessEq(edge).Indicator().Float()
				}
				if share := f.CDF(edge, Numbers(p)...).Float(); math.Abs(count-share*n/2) > 4.5*math.Sqrt(share*(1-share)*n/2) {
					t.Errorf("%s: %v of %d draws are at most %v, want a share of %v", f.Format(p...), count, n/2, edge.Float(), share)
				}
			}
		}
	}
}

func TestTabulatedQuantiles(t *testing.T) {
	z := make([]float64, 8*testLanes)
	for i := range z {
		u := 2*(float64(i)+0.3)/float64(len(z)) - 1
		z[i] = 37 * u * math.Abs(u)
	}
	check := func(f *Family, p ...float64) {
		var callsGo bool
		got := run(z, func(z value, _ *random.Source) value {
			x := f.FromNormal(z, Numbers(p)...)
			g := z.Graph()
			for id, live := range g.Live(x) {
				callsGo = callsGo || live && g.Op(graph.ID(id)) == graph.OpCall
			}
			return x
		})
		if callsGo && !f.Discrete {
			t.Errorf("%s has no table", f.Format(p...))
		}
		spread := f.FromNormal(half, Numbers(p)...).Sub(f.FromNormal(half.Neg(), Numbers(p)...)).Float()
		if low, _ := Lookup(f.Name).Support(Numbers(p)...); low == zero {
			spread = 1e-289
		}
		for i := range z {
			want := f.FromNormal(number(z[i]), Numbers(p)...).Float()
			if !near(got[i], want, 1e-10) && !(math.Abs(got[i]-want) < 1e-11*spread) && !(math.Abs(want) > 1e300 && math.IsInf(got[i], 0)) {
				t.Errorf("%s at z = %v is %v, want %v", f.Format(p...), z[i], got[i], want)
			}
		}
	}
	for _, f := range Families() {
		if f.Name != "beta_neg_binomial" && f.Name != "yule_simon" { // their far quantiles pass 2⁵³
			check(f, ordinary(f)...)
		}
	}
	check(Lookup("gamma"), 0.01, 1)
	check(Lookup("gamma"), 1e8, 3)
	check(Lookup("beta"), 0.1, 0.2)
	check(Lookup("beta"), 1e5, 2)
	check(Lookup("inv_gamma"), 0.001, 0.001)
	check(Lookup("student_t"), 0.3, 5, 2)
	check(Lookup("student_t"), 100, 1e6, 1e-3)
	check(Lookup("poisson"), 500)
	check(Lookup("poisson"), 1e9)
	check(Lookup("binomial"), 9, 1)
	check(Lookup("gamma").Truncated(), 2.5, 1, 5000, math.Inf(1))
	check(Lookup("student_t").Truncated(), 3, 0, 1, 0, math.Inf(1))
}

func TestTablesServeAnyScale(t *testing.T) {
	scales := slices.Repeat([]float64{0.1, 2, 30, 4000}, testLanes/4)
	for name, p := range map[string][]value{"gamma": {number(2.5)}, "scaled_inv_chi_square": {number(3)}, "student_t": {number(4), one}} {
		f := Lookup(name)
		at := func(scale value) value { return f.FromNormal(vmath.Log(scale), append(p, scale)...) }
		for i, got := range run(scales, func(scale value, _ *random.Source) value { return at(scale) }) {
			if want := at(number(scales[i])).Float(); !near(got, want, 1e-10) {
				t.Errorf("%s at scale %v is %v, want %v", name, scales[i], got, want)
			}
		}
	}
}
