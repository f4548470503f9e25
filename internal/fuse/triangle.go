package fuse

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A block is a matrix whose rows are forms in the same nodes, with the constants as last column.
// Orthogonal steps keep it short without changing its sum of squares, or losing accuracy as the
// normal equations would.
type block struct {
	nodes   []graph.ID
	entries []float64
}

func newBlock(f form) *block {
	b := &block{nodes: make([]graph.ID, len(f.parts))}
	for i, p := range f.parts {
		b.nodes[i] = p.id
	}
	return b
}

func (b *block) columns() int { return len(b.nodes) + 1 }

func (b *block) height() int { return len(b.entries) / b.columns() }

func (b *block) row(i int) []float64 { return b.entries[i*b.columns() : (i+1)*b.columns()] }

// nextRow adds a row of zeros, for the caller to fill.
func (b *block) nextRow() []float64 {
	if b.height() >= max(4*b.columns(), 128) {
		b.factorise()
	}
	b.entries = append(b.entries, make([]float64, b.columns())...)
	return b.row(b.height() - 1)
}

// factorise replaces the block by the R of its QR decomposition, by Householder reflections.
// Explicit fused multiply-adds keep the bits the same on every processor.
func (b *block) factorise() {
	height, columns := b.height(), b.columns()
	dots := make([]float64, columns)
	for j := range min(height-1, columns) {
		dots := dots[j:]
		clear(dots)
		for i := j + 1; i < height; i++ {
			row := b.row(i)[j:]
			addMultiple(dots, row[0], row)
		}
		top := b.row(j)[j:]
		if dots[0] > 0 {
			diagonal := -math.Copysign(math.Sqrt(math.FMA(top[0], top[0], dots[0])), top[0])
			head := top[0] - diagonal
			for k := 1; k < len(top); k++ {
				dots[k] = math.FMA(head, top[k], dots[k]) / diagonal / head
			}
			addMultiple(top[1:], head, dots[1:])
			top[0] = diagonal
		} else {
			clear(dots)
		}
		for i := j + 1; i < height; i++ {
			row := b.row(i)[j:]
			addMultiple(row[1:], row[0], dots[1:])
			row[0] = 0
		}
	}
	b.entries = b.entries[:min(height, columns)*columns]
}

func addMultiple(y []float64, a float64, x []float64) {
	x = x[:len(y)]
	for i := range y {
		y[i] = math.FMA(a, x[i], y[i])
	}
}

// triangle appends the rows of the factorised block. Given uses, it puts the most used nodes
// last, so that the last rows of many blocks are in the same nodes.
func (b *block) triangle(rows []form, uses counts) []form {
	if uses != nil && b.height() > 1 {
		b.sortColumns(uses)
	}
	b.factorise()
	for i := range b.height() {
		entries := b.row(i)
		row := form{constant: entries[len(b.nodes)]}
		for j := i; j < len(b.nodes); j++ {
			row.parts = append(row.parts, weighted{b.nodes[j], entries[j]})
		}
		rows = append(rows, row)
	}
	return rows
}

func (b *block) sortColumns(uses counts) {
	order := make([]int, len(b.nodes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(uses[b.nodes[i]], uses[b.nodes[j]]) })
	permute(b.nodes, order)
	for i := range b.height() {
		permute(b.row(i), order)
	}
}

func permute[T float64 | graph.ID](values []T, order []int) {
	old := slices.Clone(values)
	for i, from := range order {
		values[i] = old[from]
	}
}

// A blockSet sorts forms into blocks by their nodes.
type blockSet struct {
	blocks []*block
	byKey  map[string]*block
	key    []byte
}

func (s *blockSet) add(f form) {
	s.key = s.key[:0]
	for _, p := range f.parts {
		s.key = binary.LittleEndian.AppendUint32(s.key, uint32(p.id))
	}
	b := s.byKey[string(s.key)]
	if b == nil {
		if s.byKey == nil {
			s.byKey = map[string]*block{}
		}
		b = newBlock(f)
		s.byKey[string(s.key)], s.blocks = b, append(s.blocks, b)
	}
	row := b.nextRow()
	for i, p := range f.parts {
		row[i] = p.weight
	}
	row[len(f.parts)] = f.constant
}

func (s *blockSet) rows(uses counts) []form {
	var rows []form
	for _, b := range s.blocks {
		rows = b.triangle(rows, uses)
	}
	return rows
}
