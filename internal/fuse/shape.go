package fuse

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A shape is what clusters have in common when they differ only in their numbers and in the
// values that they read.
type shape struct {
	sink    bool
	size    int  // an estimate, in instructions
	widest  int  // the most operands of an affine node
	unique  bool // never rolled
	count   int32
	numbers table[float64]  // a row for each cluster
	reads   table[graph.ID] // likewise
	repeats int32           // the clusters that follow the first and share its reads, as the rows of a regression do

	waiting int32   // clusters not yet scheduled
	ready   []int32 // those of them whose operands are
}

// A description is the shape of one cluster, as a key, with its own numbers and reads.
type description struct {
	*partition
	key     []byte
	numbers []float64
	reads   []graph.ID
}

// Tokens of a key beside the operations.
const (
	tokenNumber = 128 + iota
	tokenInput
	tokenValue
	tokenMember
	tokenSink
	tokenUnit
)

func (p *partition) describe() {
	shapes := map[string]*shape{}
	d := description{partition: p}
	for i := range p.clusters {
		c := int32(i)
		d.key, d.numbers, d.reads = d.key[:0], d.numbers[:0], d.reads[:0]
		members := p.walk(c)
		for _, id := range members {
			d.node(id, c)
		}
		if i < len(p.outputs) {
			d.sink(c)
		}
		s := shapes[string(d.key)]
		if s == nil {
			s = p.newShape(members, i < len(p.outputs))
			shapes[string(d.key)] = s
		}
		p.clusters[c].shape, p.clusters[c].place = s, s.count
		s.count++
		s.numbers.add(d.numbers)
		if s.reads.rows == 1 && slices.Equal(s.reads.row(0), d.reads) {
			s.repeats++
		} else {
			s.reads.add(d.reads)
		}
	}
}

func (d *description) token(kind byte, n int) {
	d.key = binary.AppendUvarint(append(d.key, kind), uint64(n))
}

func (d *description) node(id graph.ID, c int32) {
	d.token(byte(d.g.Op(id)), d.g.Literal(id))
	for _, operand := range d.g.Operands(id) {
		d.operand(operand, c)
	}
	if d.g.Op(id) == graph.OpAffine {
		weights, constant := d.g.Weights(id)
		d.numbers = append(append(d.numbers, weights...), constant)
		if int(c) < len(d.outputs) && id == d.clusters[c].root {
			d.unitFactors(id, weights)
		}
	}
}

// unitFactors sets apart terms whose logarithms have weight ±1 from those that merged with a repeat,
// since only a loop with one weight can multiply its factors.
func (d *description) unitFactors(id graph.ID, weights []float64) {
	for i, operand := range d.g.Operands(id) {
		if f := d.g.Value(operand).Func(); f != nil && f.Factor != nil && math.Abs(weights[i]) == 1 {
			d.token(tokenUnit, 2*i+int(max(weights[i], 0)))
		}
	}
}

func (d *description) sink(c int32) {
	d.token(tokenSink, 0)
	if root := d.clusters[c].root; root != absent {
		d.operand(root, c)
	} else {
		d.numbers = append(d.numbers, d.outputs[c].Float())
	}
}

func (d *description) operand(id graph.ID, c int32) {
	op := d.g.Op(id)
	switch {
	case op == graph.OpConst:
		d.token(tokenNumber, 0)
		d.numbers = append(d.numbers, d.g.Value(id).Float())
	case d.owners[id] == c:
		d.token(tokenMember, int(d.locals[id]))
	default:
		if d.stamps[id] != d.stamp {
			d.stamps[id], d.locals[id], d.reads = d.stamp, int32(len(d.reads)), append(d.reads, id)
		}
		if op == graph.OpInput {
			d.token(tokenInput, int(d.locals[id]))
		} else {
			d.token(tokenValue, int(d.locals[id]))
		}
	}
}

// funcSize is the number of instructions that a typical function expands to.
const funcSize = 25

// sizeOf estimates the instructions of a node.
func sizeOf(g *graph.Graph, id graph.ID) int {
	switch g.Op(id) {
	case graph.OpApply, graph.OpCall:
		return funcSize
	case graph.OpAffine:
		return len(g.Operands(id))
	default:
		return 1
	}
}

func (p *partition) newShape(members []graph.ID, sink bool) *shape {
	s := &shape{sink: sink, size: 1}
	for _, id := range members {
		s.size += sizeOf(p.g, id)
		switch p.g.Op(id) {
		case graph.OpAffine:
			s.widest = max(s.widest, len(p.g.Operands(id)))
		case graph.OpCall:
			s.unique = s.unique || p.g.Routine(id).Outputs != 1 || isLargeCall(p.g, id)
		}
	}
	return s
}
