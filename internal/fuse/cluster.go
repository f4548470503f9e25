package fuse

import (
	"encoding/binary"
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A cluster is a root with the nodes that serve it alone. The first clusters are the sinks, one
// for each output; the others give values that several clusters read.
type cluster struct {
	root  graph.ID // absent for a sink that is a plain number
	shape *shape
	place int32 // among the clusters of its shape
}

// A shape is what clusters have in common when they differ only in their numbers and in the
// values that they read.
type shape struct {
	sink    bool
	size    int  // an estimate, in instructions
	widest  int  // the most operands of an affine node
	unique  bool // never rolled
	count   int32
	numbers []float64  // a row for each cluster
	reads   []graph.ID // likewise

	waiting int32   // clusters not yet scheduled
	ready   []int32 // those of them whose operands are
}

func rowOf[T float64 | graph.ID](table []T, c cluster) []T {
	width := len(table) / int(c.shape.count)
	return table[int(c.place)*width:][:width]
}

// A partition divides the live nodes of a function into clusters.
type partition struct {
	g        *graph.Graph
	outputs  []graph.Value
	clusters []cluster
	owners   []int32 // for each node, its cluster, or one of the values below

	stamps  []int32 // the walk that last met each node
	locals  []int32 // and the number that it gave the node
	stamp   int32
	members []graph.ID
}

const (
	unowned   int32 = -1
	contested int32 = -2
)

// maxDepth cuts a long chain into pieces, which have one shape if its period divides 60.
const maxDepth = 60

func newPartition(f *graph.Function) *partition {
	g := f.Graph()
	n := g.Len()
	p := &partition{g: g, outputs: f.Outputs(), owners: make([]int32, n), stamps: make([]int32, n), locals: make([]int32, n)}
	for i := range p.owners {
		p.owners[i] = unowned
	}
	uses, depths := make(counts, n), make(counts, n)
	for i, v := range p.outputs {
		p.clusters = append(p.clusters, cluster{root: absent})
		if v.Graph() != nil {
			p.clusters[i].root = g.Node(v)
			p.claim(g.Node(v), int32(i))
			uses.add(g.Node(v), 1)
		}
	}
	uses.spread(g)
	for id := graph.ID(n) - 1; id >= 0; id-- {
		if p.owners[id] == unowned {
			continue
		}
		if p.isOneOfManyResults(id) {
			p.owners[g.Operands(id)[0]] = contested
			continue
		}
		if p.owners[id] == contested || depths[id] >= maxDepth && g.Op(id) != graph.OpCall {
			p.startCluster(id)
			depths[id] = 0
		}
		operands := g.Operands(id)
		for _, operand := range operands {
			p.claim(operand, p.owners[id])
			depths[operand] = max(depths[operand], depths[id]+1)
			if len(operands) > wide && p.isHeavy(operand, uses) {
				p.owners[operand] = contested // so that the operands of a long sum can roll
			}
		}
	}
	p.describe()
	return p
}

func (p *partition) isLeaf(id graph.ID) bool {
	return p.g.Op(id) == graph.OpConst || p.g.Op(id) == graph.OpInput
}

func (p *partition) isOneOfManyResults(id graph.ID) bool {
	return p.g.Op(id) == graph.OpResult && p.g.Routine(p.g.Operands(id)[0]).Outputs > 1
}

// isHeavy reports whether a node is more than one instruction on values that are stored anyway.
func (p *partition) isHeavy(id graph.ID, uses counts) bool {
	operands := p.g.Operands(id)
	heavy := p.g.Op(id) == graph.OpApply || len(operands) > 3
	for _, operand := range operands {
		heavy = heavy || uses[operand] == 1 && !p.isLeaf(operand)
	}
	return heavy
}

func (p *partition) claim(id graph.ID, owner int32) {
	switch {
	case p.isLeaf(id):
	case p.owners[id] == unowned:
		p.owners[id] = owner
	case p.owners[id] != owner:
		p.owners[id] = contested
	}
}

func (p *partition) startCluster(root graph.ID) {
	p.owners[root] = int32(len(p.clusters))
	p.clusters = append(p.clusters, cluster{root: root})
	if p.g.Op(root) == graph.OpCall {
		for i := range graph.ID(p.g.Routine(root).Outputs) {
			p.owners[root+1+i] = p.owners[root]
		}
	}
}

// walk returns the nodes of a cluster, operands first. They are valid until the next walk.
func (p *partition) walk(c int32) []graph.ID {
	p.stamp++
	p.members = p.members[:0]
	if root := p.clusters[c].root; root != absent {
		p.visit(root, c)
	}
	return p.members
}

func (p *partition) visit(id graph.ID, c int32) {
	if p.owners[id] != c || p.stamps[id] == p.stamp {
		return
	}
	p.stamps[id] = p.stamp
	for _, operand := range p.g.Operands(id) {
		p.visit(operand, c)
	}
	p.locals[id], p.members = int32(len(p.members)), append(p.members, id)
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
		s.numbers, s.reads = append(s.numbers, d.numbers...), append(s.reads, d.reads...)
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

func (p *partition) newShape(members []graph.ID, sink bool) *shape {
	s := &shape{sink: sink, size: 1}
	for _, id := range members {
		switch p.g.Op(id) {
		case graph.OpApply:
			s.size += funcSize
		case graph.OpAffine:
			s.size += len(p.g.Operands(id))
			s.widest = max(s.widest, len(p.g.Operands(id)))
		case graph.OpCall:
			s.size += funcSize
			s.unique = s.unique || p.g.Routine(id).Outputs != 1
		default:
			s.size++
		}
	}
	return s
}
