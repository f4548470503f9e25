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

// A group is the lanes that a routine works on at a time.
type group struct {
	lanes, width int
	// gather copies the group's lanes from a routine's list to a panel, and scatter back.
	gather, scatter *kernel.Machine
}

// inGroups returns the New of a routine whose largest matrix has the given number of elements. If
// that is large, it takes one vector of lanes at a time, to stay in the cache. The evaluator that
// build returns gets lists that start at the first lane of a group.
func inGroups(elements int, build func(g *group) func(in, out []float64)) func(lanes int) func(in, out []float64) {
	const vector, large = 8, 64 * 64
	return func(lanes int) func(in, out []float64) {
		g := &group{lanes: lanes, width: lanes}
		if lanes%vector == 0 && elements > large {
			g.width = vector
		}
		g.gather, g.scatter = g.copier(1, lanes/g.width), g.copier(lanes/g.width, 1)
		evaluate := build(g)
		return func(in, out []float64) {
			for first := 0; first < lanes; first += g.width {
				evaluate(in[first:], out[first:])
			}
		}
	}
}

func (g *group) copier(toStride, fromStride int) *kernel.Machine {
	p := kernel.NewProgram()
	to, from, l := p.Argument(), p.Argument(), p.Loop(kernel.Given)
	l.Store(to.Each(0, toStride), l.Load(from.Each(0, fromStride)))
	return p.Compile(g.width).NewMachine()
}

// A panel is a matrix for each lane of a group, padded to whole tiles.
type panel struct {
	*group
	data               []float64
	rows, cols, stride int
}

func wholeTiles(n int) int { return (n + tile - 1) / tile * tile }

func (g *group) panel(rows, cols int) *panel {
	stride := wholeTiles(cols) + 1 // odd, so that the rows of a tile fall in different cache sets
	return &panel{g, kernel.Aligned(wholeTiles(rows) * stride * g.width), rows, cols, stride}
}

// from returns the memory from an element on.
func (p *panel) from(i, j int) []float64 { return p.data[(i*p.stride+j)*p.width:] }

// A layout says which elements of a panel a routine's list holds, and what the padding is.
type layout uint8

const (
	full         layout = iota // padded with zeros
	square                     // padded with the identity
	lower                      // a packed triangle, padded with the identity
	lowerAdjoint               // a packed triangle, padded with zeros
)

// listed returns how many elements of row i a list holds, or would if the row were not padding.
func (p *panel) listed(i int, shape layout) int {
	if shape == full || shape == square {
		return p.cols
	}
	return i + 1
}

// fill copies a list, from its element first on, into the panel.
func (p *panel) fill(list []float64, first int, shape layout) {
	for i := range wholeTiles(p.rows) {
		n := p.listed(i, shape)
		held := p.from(i, 0)[:wholeTiles(n)*p.width]
		if i < p.rows {
			p.gather.Run(n, held, list[first*p.lanes:])
			held, first = held[n*p.width:], first+n
		}
		clear(held)
		for lane := 0; (shape == lower || shape == square) && i >= p.rows && lane < p.width; lane++ {
			p.from(i, i)[lane] = 1
		}
	}
}

func (p *panel) drain(list []float64, shape layout) {
	first := 0
	for i := range p.rows {
		p.scatter.Run(p.listed(i, shape), list[first*p.lanes:], p.from(i, 0))
		first += p.listed(i, shape)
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

// eliminationKernel does c = finish(c − a·bᵀ, d) for one tile of c. If it mirrors, it also stores
// the transpose at a last argument.
func (p *panel) eliminationKernel(finish func(c, d Matrix) Matrix, mirrors bool) *kernel.Machine {
	program := kernel.NewProgram()
	next := func() corner { return corner{program.Argument(), p.stride} }
	c, a, b, d := next(), next(), next(), next()
	addProducts(program, c, a, b, -1)
	l := program.Loop(1)
	result := finish(c.load(l), d.load(l))
	c.store(l, result)
	if mirrors {
		next().store(l, result.T())
	}
	return program.Compile(p.width).NewMachine()
}

// transposingKernel copies a column of tiles, transposed, to a row of tiles.
func (p *panel) transposingKernel() *kernel.Machine {
	program := kernel.NewProgram()
	row, column, l := corner{program.Argument(), p.stride}, program.Argument(), program.Loop(kernel.Given)
	for i := range tile {
		l.Store(row.along(i), l.Load(column.Each(i, p.stride)))
	}
	return program.Compile(p.width).NewMachine()
}
