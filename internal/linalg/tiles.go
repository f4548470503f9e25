package linalg

import (
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// tile is the side of the blocks that kernels work on: 16 sums stay in registers.
const tile = 4

type routineKey struct {
	name    string
	m, k, n int
}

var routines sync.Map

// shared returns one routine for each name and sizes, so that equal calls are one node and
// share their working memory.
func shared(name string, m, k, n int, build func() *graph.Routine) *graph.Routine {
	key := routineKey{name, m, k, n}
	r, ok := routines.Load(key)
	if !ok {
		built := build()
		built.Name = name
		r, _ = routines.LoadOrStore(key, built)
	}
	return r.(*graph.Routine)
}

// A panel is a matrix for each lane, padded to whole tiles.
type panel struct {
	data                      []float64
	rows, cols, stride, lanes int
}

func wholeTiles(n int) int { return (n + tile - 1) / tile * tile }

func newPanel(rows, cols, lanes int) panel {
	stride := wholeTiles(cols) + 1 // odd, so that the rows of a tile fall in different cache sets
	return panel{kernel.Aligned(wholeTiles(rows) * stride * lanes), rows, cols, stride, lanes}
}

// from returns the memory from an element on.
func (p panel) from(i, j int) []float64 { return p.data[(i*p.stride+j)*p.lanes:] }

// A layout says which elements of a panel a routine's list holds, and what the padding is.
type layout uint8

const (
	full         layout = iota // padded with zeros
	lower                      // a packed triangle, padded with the identity
	lowerAdjoint               // a packed triangle, padded with zeros
)

// widths returns how many numbers of row i are listed, and how many its tiles hold.
func (p panel) widths(i int, shape layout) (listed, held int) {
	listed = p.cols
	if shape != full {
		listed = i + 1
	}
	if held = wholeTiles(listed) * p.lanes; i >= p.rows {
		return 0, held
	}
	return listed * p.lanes, held
}

// fill copies a list into the panel and returns the rest of it.
func (p panel) fill(list []float64, shape layout) []float64 {
	for i := range wholeTiles(p.rows) {
		listed, held := p.widths(i, shape)
		copy(p.from(i, 0), list[:listed])
		clear(p.from(i, 0)[listed:held])
		if list = list[listed:]; shape == lower && i >= p.rows {
			for lane := range p.lanes {
				p.from(i, i)[lane] = 1
			}
		}
	}
	return list
}

func (p panel) drain(list []float64, shape layout) {
	for i := range p.rows {
		listed, _ := p.widths(i, shape)
		list = list[copy(list, p.from(i, 0)[:listed]):]
	}
}

// A corner is a kernel's argument: a panel from some element on.
type corner struct {
	kernel.Buffer
	stride int
}

func (c corner) at(i, j int) kernel.Address { return c.At(i*c.stride + j) }

// along addresses row i, a column further on each turn.
func (c corner) along(i int) kernel.Address { return c.Each(i*c.stride, 1) }

func (c corner) load(l *kernel.Loop) Matrix {
	return Build(tile, tile, func(i, j int) graph.Value { return l.Load(c.at(i, j)) })
}

func (c corner) store(l *kernel.Loop, m Matrix) {
	for i, x := range m.Elems {
		l.Store(c.at(i/tile, i%tile), x)
	}
}

// addProducts appends the loop c += sign·a·bᵀ.
func addProducts(p *kernel.Program, c, a, b corner, sign float64) {
	l := p.Loop(kernel.Given)
	for i := range tile {
		for j := range tile {
			l.Accumulate(c.at(i, j), l.Load(a.along(i)).Scale(sign), l.Load(b.along(j)))
		}
	}
}

// productKernel does c += a·bᵀ for one tile of c.
func productKernel(productStride, stride, lanes int) *kernel.Machine {
	p := kernel.NewProgram()
	addProducts(p, corner{p.Argument(), productStride}, corner{p.Argument(), stride}, corner{p.Argument(), stride}, 1)
	return p.Compile(lanes).NewMachine()
}

// eliminationKernel does c = finish(c − a·bᵀ, d) for one tile of c.
func eliminationKernel(stride, lanes int, finish func(l *kernel.Loop, c, d corner) Matrix) *kernel.Machine {
	p := kernel.NewProgram()
	next := func() corner { return corner{p.Argument(), stride} }
	c, a, b, d := next(), next(), next(), next()
	addProducts(p, c, a, b, -1)
	l := p.Loop(1)
	c.store(l, finish(l, c, d))
	return p.Compile(lanes).NewMachine()
}

func solveTile(l *kernel.Loop, c, d corner) Matrix { return SolveLower(d.load(l), c.load(l).T()).T() }

func factorTile(l *kernel.Loop, c, _ corner) Matrix { return cholesky(c.load(l)) }

// reverseKernel is the pullback of an [eliminationKernel]. It takes the same arguments, with c as
// the kernel left it, and then their adjoints.
func reverseKernel(stride, lanes int, diagonal bool) *kernel.Machine {
	p := kernel.NewProgram()
	next := func() corner { return corner{p.Argument(), stride} }
	c, a, b, d := next(), next(), next(), next()
	cBar, aBar, bBar, dBar := next(), next(), next(), next()

	l := p.Loop(1)
	x, bar := c.load(l), cBar.load(l)
	if diagonal {
		bar = factorAdjoint(x.Lower(), bar.Lower())
	} else {
		bar = SolveLowerT(d.load(l), bar.T()).T()
		change := Mul(bar.T(), x)
		for i := range tile {
			for j := range i + 1 {
				l.Accumulate(dBar.at(i, j), change.At(i, j), one.Neg())
			}
		}
	}
	cBar.store(l, bar)

	for _, side := range []struct {
		target, other corner
		at            func(i, j int) kernel.Address
	}{{aBar, b, cBar.at}, {bBar, a, func(i, j int) kernel.Address { return cBar.at(j, i) }}} {
		l = p.Loop(kernel.Given)
		for i := range tile {
			for j := range tile {
				l.Accumulate(side.target.along(i), l.Load(side.at(i, j)).Neg(), l.Load(side.other.along(j)))
			}
		}
	}
	return p.Compile(lanes).NewMachine()
}

// factorAdjoint returns the adjoint of the lower triangle of l·lᵀ, given that of l
// (Murray 2016, arXiv 1602.07527).
func factorAdjoint(l, bar Matrix) Matrix {
	inner := Symmetric(l.Rows, Mul(l.T(), bar).At)
	both := SolveLowerT(l, SolveLowerT(l, inner).T()).Lower()
	for i := range l.Rows {
		both.Set(i, i, both.At(i, i).Scale(0.5))
	}
	return both
}
