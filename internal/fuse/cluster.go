package fuse

import (
	"maps"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A cluster is a root with the nodes that serve it alone. The first clusters are the sinks, one
// for each output; the others give values that several clusters read.
type cluster struct {
	root  graph.ID // absent for a sink that is a plain number
	shape *shape
	place int32 // among the clusters of its shape
}

func (c cluster) numbers() []float64 { return c.shape.numbers.row(c.place) }

func (c cluster) reads() []graph.ID { return c.shape.reads.row(max(0, c.place-c.shape.repeats)) }

// A partition divides the live nodes of a function into clusters.
type partition struct {
	g        *graph.Graph
	outputs  []graph.Value
	clusters []cluster
	uses     counts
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

// A sum of up to maxRowWidth parts is taken for part of a row if minRows sums have that width, as
// the sums over the classes of a mixture do. The loop is then over the rows, not the parts.
const maxRowWidth, minRows = 128, 256

func newPartition(f *graph.Function) *partition {
	g := f.Graph()
	p := &partition{g: g, outputs: f.Outputs(), uses: countUses(g, f.Outputs()), stamps: make([]int32, g.Len()), locals: make([]int32, g.Len())}
	sums := map[int]int{} // by width
	for id := range graph.ID(g.Len()) {
		if width := len(g.Operands(id)); width > wide && width <= maxRowWidth && p.uses[id] > 0 && g.Op(id) == graph.OpAffine {
			sums[width]++
		}
	}
	maps.DeleteFunc(sums, func(_, count int) bool { return count < minRows })
	if p.cut(sums); len(sums) > 0 && p.wideCode() > 2*maxStraightSize { // the rows are not alike after all
		p.cut(nil)
	}
	return p
}

// cut finds the clusters and their shapes. The operands of a long sum get clusters of their own, so
// that they can roll, unless its width is among those of rows.
func (p *partition) cut(rowWidths map[int]int) {
	g := p.g
	p.owners = slices.Repeat([]int32{unowned}, g.Len())
	p.clusters = make([]cluster, 0, len(p.outputs)+len(p.outputs)/8+16)
	for i, v := range p.outputs {
		p.clusters = append(p.clusters, cluster{root: absent})
		if v.Graph() != nil {
			p.clusters[i].root = g.Node(v)
			p.claim(g.Node(v), int32(i))
		}
	}
	depths := make(counts, g.Len())
	for id := graph.ID(g.Len()) - 1; id >= 0; id-- {
		if p.owners[id] == unowned {
			continue
		}
		operands := g.Operands(id)
		if p.isSharedResult(id) {
			p.owners[operands[0]] = contested
			continue
		}
		if p.owners[id] == contested || depths[id] >= maxDepth && g.Op(id) != graph.OpCall {
			p.startCluster(id)
			depths[id] = 0
		}
		apart := isLargeCall(g, id) || len(operands) > wide && rowWidths[len(operands)] == 0 && slices.ContainsFunc(operands, p.isHeavy)
		for _, operand := range operands {
			p.claim(operand, p.owners[id])
			depths[operand] = max(depths[operand], depths[id]+1)
			if apart && !isLeaf(g, operand) {
				p.owners[operand] = contested
			}
		}
	}
	p.describe()
}

// wideCode estimates the instructions that the shapes with long sums take to write.
func (p *partition) wideCode() (size int) {
	for _, c := range p.clusters {
		if c.shape.widest > wide && (c.place == 0 || !c.shape.worthRolling(int(c.shape.count))) {
			size += c.shape.size
		}
	}
	return size
}

func isLeaf(g *graph.Graph, id graph.ID) bool {
	return g.Op(id) == graph.OpConst || g.Op(id) == graph.OpInput
}

// isSharedResult reports whether a node is a result of a call that is a cluster of its own.
func (p *partition) isSharedResult(id graph.ID) bool {
	if p.g.Op(id) != graph.OpResult {
		return false
	}
	call := p.g.Operands(id)[0]
	return p.g.Routine(call).Outputs > 1 || isLargeCall(p.g, call)
}

// isHeavy reports whether a node is more than one instruction on values that are stored anyway.
func (p *partition) isHeavy(id graph.ID) bool {
	operands, ownUses := p.g.Operands(id), uint8(1)
	if isSquare(p.g, id) {
		ownUses = 2
	}
	heavy := p.g.Op(id) == graph.OpApply || len(operands) > 3
	for _, operand := range operands {
		heavy = heavy || p.uses[operand] == ownUses && !isLeaf(p.g, operand)
	}
	return heavy
}

func (p *partition) claim(id graph.ID, owner int32) {
	switch {
	case isLeaf(p.g, id):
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
