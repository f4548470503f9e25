package linalg

import (
	"cmp"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// maxSweeps bounds the QL sweeps for one eigenvalue, which takes two or three.
const maxSweeps = 40

// An eigensolver decomposes a symmetric matrix in each lane. Householder reflections make it
// tridiagonal, and shifted QL sweeps diagonal. A lane that has converged sweeps with the identity.
type eigensolver struct {
	n, lanes       int
	reflect, sweep *kernel.Machine

	a, basis      []float64 // the rows of basis become the eigenvectors
	bands         []float64 // each diagonal element, followed by the one below it
	scale, active []float64 // a row each
	step, spike   []float64 // n zeros, then ones or a single one; a slice of these masks a row
	order         []int
}

func newEigensolver(n, lanes int) *eigensolver {
	e := &eigensolver{
		n: n, lanes: lanes, order: make([]int, n),
		reflect: reflectionProgram(n).Compile(lanes).NewMachine(), sweep: sweepProgram(n).Compile(lanes).NewMachine(),
		a: kernel.Aligned(n * n * lanes), basis: kernel.Aligned(n * n * lanes), bands: kernel.Aligned(2 * n * lanes),
		scale: make([]float64, lanes), active: kernel.Aligned(lanes),
		step: slices.Concat(make([]float64, n), slices.Repeat([]float64{1}, n)), spike: make([]float64, 2*n),
	}
	e.spike[n] = 1
	return e
}

// from returns a list from row i on.
func (e *eigensolver) from(list []float64, i int) []float64 { return list[i*e.lanes:] }

func (e *eigensolver) row(list []float64, i int) []float64 { return e.from(list, i)[:e.lanes] }

// solve takes a packed triangle, and gives the eigenvalues and then a matrix of the eigenvectors.
func (e *eigensolver) solve(in, out []float64) {
	n := e.n
	e.start(in)
	for k := range n {
		if k < n-2 {
			e.reflect.Run(0, e.a, e.basis, e.from(e.a, k*n), e.step[n-k-1:], e.spike[n-k-1:])
		}
		copy(e.from(e.bands, 2*k), e.from(e.a, k*n+k)[:min(2, n-k)*e.lanes])
	}
	for k := range n - 1 {
		for sweeps := 0; e.unsettled(k, sweeps); sweeps++ {
			e.sweep.Run(n-1-k, e.bands, e.from(e.bands, 2*k), e.basis, e.active)
		}
	}
	e.finish(out)
}

// start scales the matrix so that its largest element is near 1, which keeps squares in range.
func (e *eigensolver) start(in []float64) {
	clear(e.scale)
	for row := range slices.Chunk(in, e.lanes) {
		for lane, x := range row {
			if x = math.Abs(x); x > e.scale[lane] || x != x {
				e.scale[lane] = x
			}
		}
	}
	for lane, largest := range e.scale {
		e.scale[lane] = 1 / max(largest, 0x1p-1000) // NaN or 0 if an element is not finite
	}
	clear(e.basis)
	for i := range e.n {
		for j := range i + 1 {
			row := e.row(e.a, i*e.n+j)
			for lane, x := range e.row(in, triangle(i)+j) {
				row[lane] = x * e.scale[lane]
			}
			copy(e.row(e.a, j*e.n+i), row)
		}
		for lane := range e.lanes {
			e.from(e.basis, i*e.n+i)[lane] = 1
		}
	}
}

// unsettled marks the lanes whose eigenvalue k needs another sweep, and reports whether there are any.
func (e *eigensolver) unsettled(k, sweeps int) bool {
	for lane, below := range e.row(e.bands, 2*k+1) {
		e.active[lane] = 0
		if math.Abs(below) > 0x1p-53 {
			if e.active[lane] = 1; sweeps == maxSweeps {
				e.active[lane], e.scale[lane] = 0, math.NaN()
			}
		}
	}
	return slices.Contains(e.active, 1)
}

func (e *eigensolver) finish(out []float64) {
	n, lanes := e.n, e.lanes
	for lane, scale := range e.scale {
		for i := range e.order {
			e.order[i] = i
		}
		value := func(i int) float64 { return e.bands[2*i*lanes+lane] }
		slices.SortFunc(e.order, func(i, j int) int { return cmp.Compare(value(i), value(j)) })
		spoil := scale / scale
		for column, k := range e.order {
			out[column*lanes+lane] = value(k) / scale * spoil
			for i := range n {
				out[(n+i*n+column)*lanes+lane] = e.basis[(k*n+i)*lanes+lane] * spoil
			}
		}
	}
}

// list returns n values of a loop.
func list(n int, value func(i int) graph.Value) []graph.Value {
	return Build(1, n, func(_, i int) graph.Value { return value(i) }).Elems
}

// reflectionProgram clears one row and column of a past the subdiagonal. Its arguments are a, the
// basis, that row, a mask of the places past the diagonal and a mask of the first of them.
func reflectionProgram(n int) *kernel.Program {
	p := kernel.NewProgram()
	a, basis, row, step, spike := p.Argument(), p.Argument(), p.Argument(), p.Argument(), p.Argument()
	v, w, u := p.Scratch(n), p.Scratch(n), p.Scratch(n)
	whole := func(l *kernel.Loop, b kernel.Buffer) []graph.Value {
		return list(n, func(i int) graph.Value { return l.Load(b.At(i)) })
	}
	each := func(l *kernel.Loop, b kernel.Buffer) []graph.Value {
		return list(n, func(i int) graph.Value { return l.Load(b.Each(i, n)) })
	}

	l := p.Loop(1) // the reflection is I − v·vᵀ
	x := list(n, func(i int) graph.Value { return l.Load(row.At(i)).Mul(l.Broadcast(step.At(i))) })
	first := list(n, func(i int) graph.Value { return l.Broadcast(spike.At(i)) })
	norm, lead := Dot(x, x).Sqrt(), Dot(x, first)
	push := lead.Less(zero).Select(norm.Neg(), norm)
	weight := norm.Less(graph.Const(1e-100)).Select(zero, push.Mul(push.Add(lead)).Sqrt().Inverse())
	for i := range n {
		l.Store(v.At(i), first[i].FMA(push, x[i]).Mul(weight))
		l.Store(u.At(i), zero)
	}

	l = p.Loop(n) // w = a·v and u = basisᵀ·v
	l.Store(w.Each(0, 1), Dot(each(l, a), whole(l, v)))
	l = p.Loop(n)
	for i, x := range each(l, basis) {
		l.Accumulate(u.At(i), x, l.Load(v.Each(0, 1)))
	}
	l = p.Loop(1) // w = (vᵀ·w/2)·v − w
	half := Dot(whole(l, v), whole(l, w)).Scale(0.5)
	for i := range n {
		l.Store(w.At(i), half.FMA(l.Load(v.At(i)), l.Load(w.At(i)).Neg()))
	}
	l = p.Loop(n) // a += v·wᵀ + w·vᵀ and basis −= v·uᵀ
	vj, wj := l.Load(v.Each(0, 1)), l.Load(w.Each(0, 1))
	for i := range n {
		l.Accumulate(a.Each(i, n), vj, l.Load(w.At(i)))
		l.Accumulate(a.Each(i, n), wj, l.Load(v.At(i)))
		l.Accumulate(basis.Each(i, n), vj.Neg(), l.Load(u.At(i)))
	}
	return p
}

// sweepProgram takes one QL step, with Wilkinson's shift, from the last row up to a given one. Its
// arguments are the bands, the bands from that row on, the basis, and 1 for each lane that moves.
func sweepProgram(n int) *kernel.Program {
	p := kernel.NewProgram()
	bands, top, basis, moving, carried := p.Argument(), p.Argument(), p.Argument(), p.Argument(), p.Scratch(4)
	shift, pivot, cosine, sine := carried.At(0), carried.At(1), carried.At(2), carried.At(3)
	active := func(l *kernel.Loop) graph.Cond { return l.Load(moving.At(0)).Equal(one) }

	l := p.Loop(1)
	d, below := l.Load(top.At(0)), l.Load(top.At(1))
	gap := l.Load(top.At(2)).Sub(d).Scale(0.5)
	radius := gap.FMA(gap, below.Square()).Sqrt()
	nearer := active(l).Select(d.Sub(below.Square().Div(gap.Add(gap.Less(zero).Select(radius.Neg(), radius)))), zero)
	l.Store(shift, nearer)
	l.Store(pivot, l.Load(bands.At(2*n-2)).Sub(nearer))
	l.Store(cosine, one)
	l.Store(sine, zero)

	l = p.Loop(kernel.Given)
	band := func(i int) kernel.Address { return bands.Each(2*(n-2)+i, -2) }
	d, below = l.Load(band(0)).Sub(l.Load(shift)), l.Load(band(1))
	q, lastCosine := l.Load(pivot), l.Load(cosine)
	radius = q.FMA(q, below.Square()).Sqrt()
	turns := active(l).And(radius.Greater(graph.Const(1e-150)))
	c, s := turns.Select(q.Mul(radius.Inverse()), one), turns.Select(below.Mul(radius.Inverse()), zero)
	g := lastCosine.Mul(below)
	l.Store(band(3), active(l).Select(l.Load(sine).Mul(radius), l.Load(band(3))))
	l.Store(band(2), s.FMA(c.FMA(g, s.Mul(d)), lastCosine.Mul(q)).Add(l.Load(shift)))
	l.Store(pivot, c.FMA(d, s.Mul(g).Neg()))
	l.Store(cosine, c)
	l.Store(sine, s)
	for i := range n {
		upper, lower := basis.Each((n-2)*n+i, -n), basis.Each((n-1)*n+i, -n)
		x, y := l.Load(upper), l.Load(lower)
		l.Store(upper, c.FMA(x, s.Neg().Mul(y)))
		l.Store(lower, s.FMA(x, c.Mul(y)))
	}

	l = p.Loop(1)
	l.Store(top.At(0), l.Load(cosine).FMA(l.Load(pivot), l.Load(shift)))
	l.Store(top.At(1), active(l).Select(l.Load(sine).Mul(l.Load(pivot)), l.Load(top.At(1))))
	return p
}
