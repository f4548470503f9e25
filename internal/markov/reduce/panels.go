package reduce

import (
	"sync"

	"github.com/carlo-mc/carlo/internal/kernel"
)

// The sizes of blocks: a tile of the product stays in registers, depth rows of a panel in the first
// cache, and a strip of the left factor in the second.
const (
	lanes     = 32
	tileRows  = 6
	depth     = 128
	stripRows = 40 * tileRows
)

// A Dense is a square matrix stored as panels of so many lanes of columns, which is the form that
// the vector kernels read and write.
type Dense struct {
	n     int
	panel int // the distance between panels, which have spare rows for a last tile to overhang
	data  []float64
}

// Pack returns a square table as a Dense.
func Pack(rows [][]float64) *Dense {
	d := new(Dense)
	d.reset(len(rows))
	for i, row := range rows {
		d.SetRow(i, row)
	}
	return d
}

// reset makes d an n×n matrix of zeros.
func (d *Dense) reset(n int) {
	d.n, d.panel = n, (n+tileRows)*lanes
	size := panelsOf(n) * d.panel
	if size > cap(d.data) {
		d.data = kernel.Aligned(max(size, cap(d.data)*2))
	}
	d.data = d.data[:size]
	clear(d.data) // even if new: a page that is read before it is written faults twice
}

func panelsOf(columns int) int { return (columns + lanes - 1) / lanes }

// offset returns where column j begins; its rows lie lanes apart.
func (d *Dense) offset(j int) int { return int(uint(j)/lanes)*d.panel + int(uint(j)%lanes) }

func (d *Dense) at(i, j int) *float64 { return &d.data[d.offset(j)+i*lanes] }

// from returns a panel from row i on.
func (d *Dense) from(i, panel int) []float64 { return d.data[panel*d.panel+i*lanes:] }

// GetRow copies part of row i, from column j on.
func (d *Dense) GetRow(row []float64, i, j int) {
	for len(row) > 0 {
		n := copy(row, d.from(i, j/lanes)[j%lanes:lanes])
		row, j = row[n:], j+n
	}
}

// SetRow sets row i.
func (d *Dense) SetRow(i int, row []float64) {
	for p := range panelsOf(len(row)) {
		copy(d.from(i, p)[:lanes], row[p*lanes:])
	}
}

// Mul returns the product d·e.
func (d *Dense) Mul(e *Dense) *Dense {
	product := new(Dense)
	product.reset(d.n)
	newWorker().addProduct(product, d, e, span{0, d.n}, span{0, d.n}, span{0, panelsOf(d.n)})
	return product
}

type span struct{ low, high int }

// A worker holds the kernels and their working memory.
type worker struct {
	tile, row *kernel.Machine
	strip     []float64 // rows of the left factor, depth apart
	carry     []float64 // a panel of lanes rows
	scale     [1]float64
}

var kernels = sync.OnceValues(func() (tile, row *kernel.Kernel) {
	return productKernel(tileRows, false), productKernel(1, true)
})

// productKernel adds a·b to so many rows of a panel, c, and may then scale them.
func productKernel(rows int, scaled bool) *kernel.Kernel {
	p := kernel.NewProgram()
	a, b, c := p.Argument(), p.Argument(), p.Argument()
	loop := p.Loop(kernel.Given)
	right := loop.Load(b.Each(0, 1))
	for i := range rows {
		loop.Accumulate(c.At(i), loop.Broadcast(a.Each(i*depth, 1)), right)
	}
	if scaled {
		last := p.Loop(1)
		last.Store(c.At(0), last.Load(c.At(0)).Mul(last.Broadcast(p.Argument().At(0))))
	}
	return p.Compile(lanes)
}

func newWorker() *worker {
	tile, row := kernels()
	return &worker{tile: tile.NewMachine(), row: row.NewMachine(), carry: kernel.Aligned(lanes * lanes)}
}

// addProduct adds a[rows, inner]·b[inner, panels] to c[rows, panels].
func (w *worker) addProduct(c, a, b *Dense, rows, inner, panels span) {
	for k := inner.low; k < inner.high && panels.low < panels.high; k += depth {
		turns := min(depth, inner.high-k)
		for i := rows.low; i < rows.high; i += stripRows {
			count := min(stripRows, rows.high-i)
			w.pack(a, i, count, k, turns)
			for p := panels.low; p < panels.high; p++ {
				w.addStrip(c.from(i, p), b.from(k, p), count, turns)
			}
		}
	}
}

// pack copies a block of a, from row i and column k, to the strip, with zeros to fill the last tile.
func (w *worker) pack(a *Dense, i, rows, k, columns int) {
	if size := (rows + tileRows) * depth; len(w.strip) < size {
		w.strip = make([]float64, 2*size)
	}
	for r := range rows {
		a.GetRow(w.strip[r*depth:][:columns], i+r, k)
	}
	for r := rows; r%tileRows != 0; r++ {
		clear(w.strip[r*depth:][:columns])
	}
}

func (w *worker) addStrip(c, b []float64, rows, turns int) {
	for r := 0; r < rows; r += tileRows {
		w.tile.Run(turns, w.strip[r*depth:], b, c[r*lanes:])
	}
}

// addRow sets a row of a panel, c, to (c + a·b)·scale.
func (w *worker) addRow(c, a, b []float64, scale float64) {
	w.scale[0] = scale
	w.row.Run(len(a), a, b, c, w.scale[:])
}
