package dist_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

var (
	covariance = [][]float64{{9, 3, -1}, {3, 4, 0.5}, {-1, 0.5, 2}}
	singular   = [][]float64{{1, 2, 0}, {2, 4, 0}, {0, 0, 1e-20}}
	centre     = []float64{1, 2, -3}
)

// Each mean and covariance must lie within five standard errors of its estimate.
func TestMultivariateMoments(t *testing.T) {
	for name, d := range map[string]*dist.Multivariate{
		"dirichlet":        must(dist.NewDirichlet([]float64{2, 0.3, 5, 1, 1, 7})),
		"multinomial":      must(dist.NewMultinomial([]float64{0.2, 0, 0.5, 0.05, 0.25, 0}, 90)),
		"many trials":      must(dist.NewMultinomial([]float64{0.2, 0, 0.5, 0.005, 0.25, 0}, 900)),
		"huge multinomial": must(dist.NewMultinomial([]float64{1, 2, 1e-14}, 1e15)),
		"normal":           must(dist.NewMultiNormal(centre, covariance)),
		"singular normal":  must(dist.NewMultiNormal([]float64{1, 2, 0}, singular)),
		"constant normal":  must(dist.NewMultiNormal([]float64{4}, [][]float64{{0}})),
		"t":                must(dist.NewMultiStudentT(12, centre, covariance)),
		"wishart":          must(dist.NewWishart(4.5, covariance)),
		"inverse wishart":  must(dist.NewInvWishart(25, covariance)),
		"lkj":              must(dist.NewLKJCorr(4, 1.5)),
	} {
		dim, r := d.Dim(), rng.New(3)
		var single []float64
		for range sampleSize() / 10 {
			single = append(single, d.Draw(r)...)
		}
		mean, covariance := d.Mean(), d.Covariance()
		for _, draws := range [][]float64{fill(d, sampleSize()*dim), single} {
			check := func(what string, want float64, of func(x []float64) float64) {
				var values []float64
				for x := range slices.Chunk(draws, dim) {
					values = append(values, of(x))
				}
				if got, sd := stat.MeanStdDev(values, nil); !(math.Abs(got-want) <= 5*sd/math.Sqrt(float64(len(values)))+1e-9*math.Abs(want)) {
					t.Errorf("%s: %s is %v, want %v", name, what, got, want)
				}
			}
			for i := range dim {
				check(fmt.Sprint("mean ", i), mean[i], func(x []float64) float64 { return x[i] })
				for j := range i + 1 {
					check(fmt.Sprint("covariance ", i, j), covariance[i][j], func(x []float64) float64 { return (x[i] - mean[i]) * (x[j] - mean[j]) })
				}
			}
			for x := range slices.Chunk(draws[:200*dim], dim) {
				if !(d.LogProb(x) > -inf) {
					t.Fatalf("%s: drew %v, whose log density is %v", name, x, d.LogProb(x))
				}
			}
		}
	}
}

func TestSparseDirichlet(t *testing.T) {
	const n = 10_000
	mean := make([]float64, 3)
	for x := range slices.Chunk(fill(must(dist.NewDirichlet([]float64{1e-5, 2e-5, 1e-5})), 3*n), 3) {
		if !near(floats.Sum(x), 1, 1e-15) {
			t.Fatalf("drew %v", x)
		}
		floats.AddScaled(mean, 1.0/n, x)
	}
	if floats.Distance(mean, []float64{0.25, 0.5, 0.25}, inf) > 4*0.5/math.Sqrt(n) {
		t.Errorf("the means are %v", mean)
	}
}

func TestLongDirichlet(t *testing.T) {
	const dim, n = 101, 4000
	alpha := slices.Repeat([]float64{2}, dim)
	alpha[0], alpha[dim-1] = 0.1, 30
	var first, final []float64
	for x := range slices.Chunk(fill(must(dist.NewDirichlet(alpha)), n*dim), dim) {
		first, final = append(first, x[0]), append(final, x[dim-1])
	}
	checkCells(t, must(dist.NewBeta(0.1, 228)), "first of a simplex", first)
	checkCells(t, must(dist.NewBeta(30, 198.1)), "last of a simplex", final)
}

// Brownian motion has independent steps, here of mean 2 and sd 1, also when its start is fixed.
func TestLongNormal(t *testing.T) {
	const dim, n = 61, 300
	for _, start := range []float64{1, 0} {
		mu, covariance := make([]float64, dim), make([][]float64, dim)
		for i := range dim {
			mu[i] = 2 * float64(i)
			for j := range dim {
				covariance[i] = append(covariance[i], start+float64(min(i, j)))
			}
		}
		var steps []float64
		for x := range slices.Chunk(fill(must(dist.NewMultiNormal(mu, covariance)), n*dim), dim) {
			steps = append(steps, floats.SubTo(make([]float64, dim-1), x[1:], x[:dim-1])...)
		}
		checkCells(t, must(dist.NewNormal(2, 1)), "steps of a path", steps)
	}
}

func TestLongDraws(t *testing.T) {
	const rows, dim = 70, 70 * 70
	d := must(dist.NewLKJCorr(rows, 2))
	x, s := fill(d, 3*dim), d.Sampler(rng.New(7))
	for i := range x {
		if got := s.Rand(); got != x[i] {
			t.Fatalf("number %d is %v alone and %v in bulk", i, got, x[i])
		}
	}
	if !(d.LogProb(x[dim:2*dim]) > -inf) || x[1] == x[dim+1] {
		t.Errorf("the second draw starts with %v, and the first with %v", x[dim:][:2], x[:2])
	}
}

// The figures are SciPy's, but for the last few, which follow from univariate laws.
func TestMultivariateDensities(t *testing.T) {
	point, matrix := []float64{0.5, 1, -2}, []float64{5, 1, 0, 1, 3, -1, 0, -1, 4}
	normal := must(dist.NewNormal(0, math.Sqrt(5)))
	for name, c := range map[string][2]float64{
		"normal":           {must(dist.NewMultiNormal(centre, covariance)).LogProb(point), -5.204149031471657},
		"t":                {must(dist.NewMultiStudentT(4, centre, covariance)).LogProb(point), -5.342008310015798},
		"wishart":          {must(dist.NewWishart(4.5, covariance)).LogProb(matrix), -16.139379972863686},
		"inverse wishart":  {must(dist.NewInvWishart(4.5, covariance)).LogProb(matrix), -16.358585341499484},
		"dirichlet":        {must(dist.NewDirichlet([]float64{2, 0.3, 5})).LogProb([]float64{0.2, 0.1, 0.7}), 1.4497125747630295},
		"multinomial":      {must(dist.NewMultinomial([]float64{0.2, 0.1, 0.7}, 9)).LogProb([]float64{3, 0, 6}), -2.537546602091382},
		"large dirichlet":  {must(dist.NewDirichlet([]float64{1e12, 3e12})).LogProb([]float64{0.25, 0.75}), must(dist.NewBeta(1e12, 3e12)).LogProb(0.25)},
		"huge multinomial": {must(dist.NewMultinomial([]float64{1, 3}, 4e12)).LogProb([]float64{1e12 + 1e6, 3e12 - 1e6}), must(dist.NewBinomial(4e12, 0.25)).LogProb(1e12 + 1e6)},
		"singular normal":  {must(dist.NewMultiNormal([]float64{0, 0}, [][]float64{{1, 2}, {2, 4}})).LogProb([]float64{1, 2}), normal.LogProb(math.Sqrt(5))},
		"off the subspace": {must(dist.NewMultiNormal([]float64{0, 0}, [][]float64{{1, 2}, {2, 4}})).LogProb([]float64{1, 2.001}), -inf},
		"lkj":              {must(dist.NewLKJCorr(2, 3)).LogProb([]float64{1, 0.4, 0.4, 1}), must(dist.NewBeta(3, 3)).LogProb(0.7) - math.Ln2},
		"uniform lkj":      {must(dist.NewLKJCorr(3, 1)).Prob([]float64{1, 0, 0, 0, 1, 0, 0, 0, 1}), 2 / (math.Pi * math.Pi)},
		"off the simplex":  {must(dist.NewDirichlet([]float64{2, 2})).LogProb([]float64{0.5, 0.6}), -inf},
		"not definite":     {must(dist.NewWishart(3, [][]float64{{1, 0}, {0, 1}})).LogProb([]float64{-1, 0, 0, 1}), -inf},
	} {
		if !near(c[0], c[1], 1e-12) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}
