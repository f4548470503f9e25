package reduce

import (
	"runtime"
	"sync"

	"github.com/carlo-mc/carlo/internal/kernel"
)

// The sizes of blocks: a tile of the product stays in registers, and a strip of the left factor and
// depth rows of the right one in the second cache.
const (
	lanes     = 32
	tileRows  = 6
	depth     = 256
	stripRows = 40 * tileRows
)

type span struct{ low, high int }

func (s span) len() int { return s.high - s.low }

// A worker holds the vector kernels and their working memory, for one thread.
type worker struct {
	tile, row, outer *kernel.Machine
	strip            []float64 // rows of the left factor, depth apart
	square           []float64 // a panel of lanes rows
	scale            [1]float64
	helpers          []*worker
}

var kernels = sync.OnceValue(func() [3]*kernel.Kernel {
	return [...]*kernel.Kernel{productKernel(tileRows, false), productKernel(1, true), outerKernel()}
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

// outerKernel adds the product of a panel's column and one row to rows of a panel.
func outerKernel() *kernel.Kernel {
	p := kernel.NewProgram()
	column, row, c := p.Argument(), p.Argument(), p.Argument()
	loop := p.Loop(kernel.Given)
	loop.Accumulate(c.Each(0, 1), loop.Broadcast(column.Each(0, lanes)), loop.Load(row.At(0)))
	return p.Compile(lanes)
}

// workers saves small problems from spending most of their time on allocation.
var workers = sync.Pool{New: func() any { return newWorker() }}

func newWorker() *worker {
	k := kernels()
	return &worker{tile: k[0].NewMachine(), row: k[1].NewMachine(), outer: k[2].NewMachine(), square: kernel.Aligned(lanes * lanes)}
}

// share calls do on parts of a span, on as many threads as its cost in products is worth. Each part
// but the last is a multiple of the unit. No sum is split, so the threads change no bit.
func (w *worker) share(all span, unit, costOfEach int, do func(*worker, span)) {
	const worthAThread = 4 << 20
	threads := all.len() * costOfEach / worthAThread
	if threads > 1 {
		threads = min(threads, runtime.GOMAXPROCS(0))
	}
	if threads <= 1 {
		do(w, all)
		return
	}
	var group sync.WaitGroup
	size := (all.len() + threads*unit - 1) / (threads * unit) * unit
	for k := 0; all.len() > size; k++ {
		if k == len(w.helpers) {
			w.helpers = append(w.helpers, newWorker())
		}
		helper, part := w.helpers[k], span{all.low, all.low + size}
		group.Go(func() { do(helper, part) })
		all.low = part.high
	}
	do(w, all)
	group.Wait()
}

// addProduct adds a[rows, inner]·b[inner, panels] to c[rows, panels].
func (w *worker) addProduct(c, a, b *Dense, rows, inner, panels span) {
	for k := inner.low; k < inner.high && panels.len() > 0; k += depth {
		columns := span{k, min(k+depth, inner.high)}
		w.eachStrip(a, rows, columns, panels.len(), func(w *worker, rows span) {
			for p := panels.low; p < panels.high; p++ {
				w.addStrip(c.from(rows.low, p), b.from(columns.low, p), rows.len(), columns.len())
			}
		})
	}
}

// eachStrip packs one strip of a[rows, columns] after another, for use with so many panels.
func (w *worker) eachStrip(a *Dense, rows, columns span, panels int, use func(*worker, span)) {
	w.share(rows, tileRows, columns.len()*panels*lanes, func(w *worker, rows span) {
		for i := rows.low; i < rows.high; i += stripRows {
			strip := span{i, min(i+stripRows, rows.high)}
			w.pack(a, strip, columns)
			use(w, strip)
		}
	})
}

// pack copies a block of a to the strip, with zeros to fill the last tile.
func (w *worker) pack(a *Dense, rows, columns span) {
	if size := (rows.len() + tileRows) * depth; len(w.strip) < size {
		w.strip = make([]float64, min(2*size, (stripRows+tileRows)*depth))
	}
	for r := range rows.len() {
		a.GetRow(w.strip[r*depth:][:columns.len()], rows.low+r, columns.low)
	}
	for r := rows.len(); r%tileRows != 0; r++ {
		clear(w.strip[r*depth:][:columns.len()])
	}
}

// addStrip adds the product of the strip and a panel, b, to a panel, c.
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
