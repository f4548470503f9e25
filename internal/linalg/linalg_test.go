package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/lanetest"
)

const lanes = 8

func positiveDefinite(a Matrix) Matrix { return Gram(a).Add(Identity(a.Rows)) }

func dominant(a Matrix) Matrix { return a.Add(Identity(a.Rows).Map(double)) }

// crossed has a tiny first element, and is large along its other diagonal.
func crossed(a Matrix) Matrix {
	d := dominant(a)
	m := Build(a.Rows, a.Rows, func(i, j int) graph.Value { return d.At(a.Rows-1-i, j) })
	if a.Rows > 1 {
		m.Elems[0] = m.Elems[0].Scale(1e-12)
	}
	return m
}

func tall(a Matrix) Matrix { return a.Block(0, 0, a.Rows, (a.Cols+1)/2) }

func fixed(n int) Matrix { return random(rand.New(rand.NewPCG(3, 4)), n) }

func only(x graph.Value) Matrix { return Column([]graph.Value{x}) }

// Each operation takes a square matrix, and is made free of arbitrary signs.
var operations = map[string]func(a Matrix) Matrix{
	"product":  func(a Matrix) Matrix { return Mul(a, tall(a)) },
	"Cholesky": func(a Matrix) Matrix { return Cholesky(positiveDefinite(a)) },
	"scaled Cholesky": func(a Matrix) Matrix {
		return Cholesky(positiveDefinite(fixed(a.Rows)).Map(a.Elems[0].Square().Shift(1).Mul))
	},
	"data product": func(a Matrix) Matrix { // of a size that is not whole strips
		x := list(70, func(i int) graph.Value { return a.Elems[i%len(a.Elems)].Square().Shift(float64(i) / 100) })
		return Mul(fixed(70).Lower().Block(0, 0, 67, 70), Column(x))
	},
	"long triangle": func(a Matrix) Matrix {
		l := dominant(Build(50, 50, func(i, j int) graph.Value { return a.Elems[(3*i+j)%len(a.Elems)].Scale(0.1) })).Lower()
		return Mul(l, SolveLower(l, l.Block(0, 0, 50, 1).Map(one.Add)).Map(graph.Value.Square))
	},
	"lower solve":                   func(a Matrix) Matrix { return SolveLower(dominant(a), a) },
	"upper solve":                   func(a Matrix) Matrix { return SolveLowerT(dominant(a), tall(a)) },
	"solve":                         func(a Matrix) Matrix { return Solve(dominant(a).T(), tall(a)) },
	"solve that needs pivots":       func(a Matrix) Matrix { return Solve(crossed(a), tall(a)) },
	"determinant that needs pivots": func(a Matrix) Matrix { return only(Determinant(crossed(a)).Scale(math.Ldexp(1, -a.Rows))) },
	"unpivoted":                     func(a Matrix) Matrix { return Unpivoted(dominant(a))(tall(a)) },
	"determinant":                   func(a Matrix) Matrix { return only(Determinant(dominant(a)).Scale(math.Ldexp(1, -a.Rows))) },
	"log determinant":               func(a Matrix) Matrix { return only(LogDeterminant(dominant(a))) },
	"exponential":                   func(a Matrix) Matrix { return Exp(a.Map(double)) },
	"pseudo-inverse":                func(a Matrix) Matrix { return PseudoInverse(tall(dominant(a))) },
	"eigen": func(a Matrix) Matrix {
		values, vectors := EigenSym(a.Add(a.T()))
		return Mul(vectors.Map(graph.Value.Square), Diagonal(values))
	},
	"SVD": func(a Matrix) Matrix {
		u, s, v := SVD(tall(a))
		return Mul(Mul(u.Map(graph.Value.Square), Diagonal(s)), v.Map(graph.Value.Square))
	},
}

func random(r *rand.Rand, n int) Matrix {
	return Build(n, n, func(int, int) graph.Value { return graph.Const(r.NormFloat64() / 2 / math.Sqrt(float64(n))) })
}

func mix(m Matrix) graph.Value {
	return Dot(Build(m.Rows, m.Cols, func(i, j int) graph.Value { return graph.Const(math.Sin(float64(1 + i + 7*j))) }).Elems, m.Elems)
}

// The sizes reach straight-line code, whole tiles and padded tiles. Numbers take other paths.
func TestKernelsAgreeWithNumbersAndDifferences(t *testing.T) {
	for name, op := range operations {
		for _, n := range []int{1, 5, 24, 27} {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) {
				r := rand.New(rand.NewPCG(1, uint64(n)))
				f := graph.Trace(n*n, func(x []graph.Value) []graph.Value { return []graph.Value{mix(op(Matrix{n, n, x}))} })
				machine := fuse.Gradient(f).Compile(lanes).NewMachine()
				a, direction := random(r, n), random(r, n)
				x, y, gradient := make([]float64, n*n*lanes), make([]float64, lanes), make([]float64, n*n*lanes)
				for i := range x {
					x[i] = math.NaN()
				}
				machine.Run(0, x, y, gradient) // leaves NaN in all working memory
				const lane, h = 3, 1e-6
				for i, v := range a.Elems {
					x[i*lanes+lane] = v.Float()
				}
				machine.Run(0, x, y, gradient)

				at := func(step float64) float64 { return mix(op(a.Add(direction.Map(graph.Const(step).Mul)))).Float() }
				slope := 0.0
				for i, v := range direction.Elems {
					slope += v.Float() * gradient[i*lanes+lane]
				}
				if want := at(0); !(math.Abs(y[lane]-want) < 1e-10) {
					t.Errorf("the value is %v, want %v", y[lane], want)
				}
				if want := (at(h) - at(-h)) / (2 * h); !(math.Abs(slope-want) < 1e-6*max(1, math.Abs(want))) {
					t.Errorf("the slope is %v, want %v", slope, want)
				}
			})
		}
	}
}

func TestFactorsMultiplyOut(t *testing.T) {
	for _, n := range []int{1, 6, 50} {
		a := random(rand.New(rand.NewPCG(2, 2)), n)
		l := Cholesky(positiveDefinite(a))
		q, r := QR(tall(a), n)
		var exp mat.Dense
		exp.Exp(a.Map(graph.Const(20).Mul).dense())
		for name, pair := range map[string][2]Matrix{
			"Cholesky":    {Gram(l), positiveDefinite(a)},
			"inverse":     {Mul(a, Inverse(a)), Identity(n)},
			"SPD inverse": {Mul(positiveDefinite(a), InverseCholesky(l)), Identity(n)},
			"unpivoted":   {Unpivoted(dominant(a))(dominant(a)), Identity(n)},
			"QR":          {Mul(q, r), tall(a)},
			"orthogonal":  {Gram(q), Identity(n)},
			"exponential": {Exp(a.Map(graph.Const(20).Mul)), fromDense(&exp)},
		} {
			if !mat.EqualApprox(pair[0].dense(), pair[1].dense(), 1e-9) {
				t.Errorf("%s fails at size %d", name, n)
			}
		}
	}
}

func TestCholeskyShowsFailure(t *testing.T) {
	for _, n := range []int{3, 30} {
		a := Identity(n)
		a.Set(0, 0, one.Neg())
		if IsFactor(Cholesky(a)) != graph.Bool(false) {
			t.Errorf("an indefinite matrix of size %d has a factor", n)
		}
	}
}

func BenchmarkGradient(b *testing.B) {
	for _, name := range []string{"Cholesky", "eigen", "solve", "exponential"} {
		for _, n := range []int{4, 16, 30, 100} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				f := graph.Trace(n*n, func(x []graph.Value) []graph.Value { return []graph.Value{mix(operations[name](Matrix{n, n, x}))} })
				machine := fuse.Gradient(f).Compile(16).NewMachine()
				x, y, gradient := make([]float64, n*n*16), make([]float64, 16), make([]float64, n*n*16)
				for i := range x {
					x[i] = math.Sin(float64(i*i)) / math.Sqrt(float64(n))
				}
				for b.Loop() {
					machine.Run(0, x, y, gradient)
				}
			})
		}
	}
}

func TestEigenvectorsOfAwkwardMatrices(t *testing.T) {
	const n = 12
	matrices := []func(i, j float64) float64{
		func(_, _ float64) float64 { return 0 },
		func(_, _ float64) float64 { return 1e200 },
		func(i, j float64) float64 { return i * max(0, 1-math.Abs(i-j)) },                                     // diagonal
		func(i, j float64) float64 { return 1e-200 * math.Exp(-(i-j)*(i-j)/100) },                             // nearly singular
		func(i, j float64) float64 { return max(0, 1-math.Abs(math.Abs(i-j)-1)) },                             // a zero diagonal
		func(i, j float64) float64 { return max(0, 1-math.Abs(math.Floor(i/3)-math.Floor(j/3))) },             // equal blocks
		func(i, j float64) float64 { return math.Pow(0.01, i+j) * math.Cos(i*j) },                             // graded
		func(i, j float64) float64 { return math.Pow(0.01, 2*n-i-j)*math.Cos(i*j) + max(0, 1-math.Abs(i-j)) }, // clustered
	}
	machine := fuse.Values(graph.Trace(n*n, func(x []graph.Value) []graph.Value {
		values, vectors := EigenSym(Matrix{n, n, x})
		return append(Mul(Mul(vectors, Diagonal(values)), vectors.T()).Elems, Gram(vectors).Elems...)
	})).Compile(lanes).NewMachine()
	in, out := make([]float64, n*n*lanes), make([]float64, 2*n*n*lanes)
	for i := range in {
		in[i] = matrices[i%lanes](float64(i/lanes/n), float64(i/lanes%n))
	}
	machine.Run(0, in, out)
	for i, x := range in {
		size := max(in[i%lanes], in[len(in)-lanes+i%lanes], in[lanes+i%lanes])
		if !(math.Abs(out[i]-x) <= 1e-13*size && math.Abs(out[len(in)+i]-Identity(n).Elems[i/lanes].Float()) < 1e-13) {
			t.Fatalf("matrix %d, element %d: %v comes back as %v, and VᵀV has %v", i%lanes, i/lanes, x, out[i], out[len(in)+i])
		}
	}
}

// The routines of size 66 take a vector of lanes at a time.
func TestRoutinesKeepLanesApart(t *testing.T) {
	const n = 66
	a := Build(n, n, func(i, j int) graph.Value { return graph.Const(1 / float64(1+i+j)) }).Add(Identity(n))
	l, b := a.packed(), a.Elems[:3*n]
	for name, c := range map[string]struct {
		r  *graph.Routine
		at []graph.Value
	}{
		"Cholesky":          {choleskyRoutine(n), l},
		"Cholesky pullback": {choleskyPullback(n), slices.Concat(l, l)},
		"triangular solve":  {solveRoutine(n, 3), slices.Concat(l, b)},
		"product":           {productRoutine(3, n, n), slices.Concat(b, a.Elems)},
		"solve":             {largeSolve(n, 3), slices.Concat(a.Elems, b)},
		"solve with pivots": {largeSolve(18, 1), slices.Concat(crossed(fixed(18)).Elems, b[:18])},
		"pivots":            {unpivotedDiagonal(n), a.Elems},
		"data product":      {dataRoutine(n, n, appendFloats(nil, a.Elems)), b[:n]},
		"times a vector":    {vectorRoutine(n, false), slices.Concat(l, b[:n])},
		"under a vector":    {vectorRoutine(n, true), slices.Concat(l, b[:n])},
		"times, pullback":   {vectorPullback(n, false), slices.Concat(l, b[:2*n])},
		"under, pullback":   {vectorPullback(n, true), slices.Concat(l, b[:2*n])},
		"exponential":       {expRoutine(3, true), b[:18]},
	} {
		t.Run(name, func(t *testing.T) { lanetest.Routine(t, c.r, appendFloats(nil, c.at)) })
	}
	lanetest.Called(t, func(x []graph.Value) graph.Value {
		values, _ := EigenSym(Symmetric(7, unpack(7, x).At))
		return values[0]
	}, appendFloats(nil, fixed(7).packed()))
}

func TestCondenseKeepsTheProducts(t *testing.T) {
	const n = 60
	x := random(rand.New(rand.NewPCG(1, 2)), n)
	for name, c := range map[string]struct {
		mean func(i int, p []graph.Value) graph.Value
		rows int
	}{
		"shared mean": {func(_ int, p []graph.Value) graph.Value { return p[0] }, 2 + 1},
		"regression":  {func(i int, p []graph.Value) graph.Value { return Dot(x.Row(i)[2:4], p[1:]).Add(p[0]) }, 2 + 3},
		"groups":      {func(i int, p []graph.Value) graph.Value { return p[i%2].Sub(p[2].Mul(x.At(i, 2)).Neg()) }, 2 + 3},
		"not linear":  {func(i int, p []graph.Value) graph.Value { return p[0].Mul(x.At(i, 2)).Square() }, n},
	} {
		products := graph.Trace(6, func(p []graph.Value) []graph.Value {
			a := Build(n, 2, func(i, j int) graph.Value { return x.At(i, j).Sub(c.mean(i, p[3*j:3*j+3])) })
			short := Condense(a)
			if short.Rows != c.rows {
				t.Errorf("%s: there are %d rows, want %d", name, short.Rows, c.rows)
			}
			return append(Gram(short.T()).Elems, Gram(a.T()).Elems...)
		}).Apply(x.Row(0)[:6]...)
		for i, want := range products[4:] {
			if got := products[i].Float(); !(math.Abs(got-want.Float()) < 1e-13) {
				t.Errorf("%s: product %d is %v, want %v", name, i, got, want.Float())
			}
		}
	}
}
