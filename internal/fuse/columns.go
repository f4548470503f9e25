package fuse

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A place is where each turn of a stage finds something: at one of rows, or else at
// first + turn·stride.
type place struct {
	buffer        kernel.Buffer
	rows          []int32
	first, stride int
}

// placeAt returns the place that has the given row on each turn.
func placeAt(buffer kernel.Buffer, rows []int32) place {
	if !slices.ContainsFunc(rows, func(row int32) bool { return row != rows[0] }) {
		return place{buffer: buffer, first: int(rows[0])}
	}
	return place{buffer: buffer, rows: rows}
}

func (p place) fixed() bool { return p.rows == nil && p.stride == 0 }

// A source is an input of a body.
type source struct {
	place
	number bool // one number for all lanes, from the data
}

func (b *body) input(s source) graph.Value {
	b.sources = append(b.sources, s)
	return b.g.Input()
}

// read returns what stands for the k-th read of a column of clusters, one for each turn.
func (b *body) read(column []int32, k int) graph.Value {
	node := func(turn int) graph.ID {
		c := b.clusters[column[turn]]
		return c.reads()[k]
	}
	if v, ok := b.computed[node(0)]; ok {
		return v
	}
	turns := 1
	for turn := range column {
		if node(turn) != node(0) {
			turns = len(column)
			break
		}
	}
	b.key = b.key[:0]
	for turn := range turns {
		b.key = binary.LittleEndian.AppendUint32(b.key, uint32(node(turn)))
	}
	v, ok := b.loaded[string(b.key)]
	if !ok {
		rows := make([]int32, turns)
		for turn := range rows {
			rows[turn] = b.rows[node(turn)]
		}
		v = b.input(source{place: placeAt(b.bufferOf(node(0)), rows)})
		b.loaded[string(b.key)] = v
	}
	return v
}

// A dataColumn is a number that differs between turns: the k-th of a column of clusters.
type dataColumn struct {
	clusters  []int32
	k, source int
}

// readNumbers returns what stands for the numbers of a column of clusters.
func (b *body) readNumbers(column []int32) []graph.Value {
	first := b.clusters[column[0]]
	numbers := first.numbers()
	differs := make([]bool, len(numbers))
	for _, c := range column[1:] {
		for k, x := range b.clusters[c].numbers() {
			differs[k] = differs[k] || math.Float64bits(x) != math.Float64bits(numbers[k])
		}
	}
	values := make([]graph.Value, len(numbers))
	for k, x := range numbers {
		if values[k] = graph.Const(x); differs[k] {
			b.data = append(b.data, dataColumn{column, k, len(b.sources)})
			values[k] = b.input(source{number: true})
		}
	}
	return values
}

// packData lays out the numbers that differ between turns, a row for each turn.
func (b *body) packData() {
	if len(b.data) == 0 {
		return
	}
	table := make([]float64, 0, b.turns*len(b.data))
	for turn := range b.turns {
		var row []float64
		for i, d := range b.data {
			if i == 0 || &d.clusters[0] != &b.data[i-1].clusters[0] {
				c := b.clusters[d.clusters[turn]]
				row = c.numbers()
			}
			table = append(table, row[d.k])
		}
	}
	buffer := b.program.Data(table)
	for i, d := range b.data {
		b.sources[d.source].place = place{buffer: buffer, first: i, stride: len(b.data)}
	}
}

// separate makes an indexed place of each fixed one that an indexed place sometimes reaches,
// since the adjoint of a fixed place is kept in a register.
func (b *body) separate() {
	type cell struct {
		buffer kernel.Buffer
		row    int32
	}
	fixed := map[cell]*source{}
	for i := range b.sources {
		if s := &b.sources[i]; s.fixed() && !s.number {
			fixed[cell{s.buffer, int32(s.first)}] = s
		}
	}
	for _, s := range b.sources {
		for _, row := range s.rows {
			if other := fixed[cell{s.buffer, row}]; other != nil && other.fixed() {
				other.rows = slices.Repeat([]int32{row}, b.turns)
			}
		}
	}
}
