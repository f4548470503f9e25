package reduce

import "github.com/carlo-mc/carlo/internal/markov/vector"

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
	if size <= cap(d.data) {
		d.data = d.data[:size]
		clear(d.data)
		return
	}
	d.data = vector.Large[float64](max(size, cap(d.data)*2))[:size]
	const page = 4096 / 8
	for k := 0; k < size; k += page {
		d.data[k] = 0 // a page that is read before it is written faults twice
	}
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
	w := workers.Get().(*worker)
	defer workers.Put(w)
	w.addProduct(product, d, e, span{0, d.n}, span{0, d.n}, span{0, panelsOf(d.n)})
	return product
}
