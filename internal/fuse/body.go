package fuse

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A result is a value that a body gives to later turns and stages, or to the caller.
type result struct {
	value    graph.Value
	place    place
	optional bool // as in [graph.Seed]
}

// A body is the graph of one turn of a stage.
type body struct {
	*emitter
	g       *graph.Graph
	turns   int
	unroll  int
	sources []source
	results []result
	sinks   []result

	computed map[graph.ID]graph.Value // the roots of the first turn's clusters
	loaded   map[string]graph.Value   // by the node that each turn reads
	key      []byte
	data     []dataColumn

	// Of the cluster being built, in the order of its description:
	numbers, reads, members, args []graph.Value
}

func (e *emitter) newBody(s *stage) *body {
	b := &body{
		emitter: e, g: graph.New(), turns: s.turns, unroll: 1,
		computed: map[graph.ID]graph.Value{}, loaded: map[string]graph.Value{},
	}
	if !s.sequential {
		b.unroll = unrolling(e.clusters[s.clusters[0]].shape, s.turns)
	}
	for i := range s.period() {
		b.build(s.column(i))
	}
	b.packData()
	if s.turns > 1 && s.period() > 1 {
		b.separate()
	}
	return b
}

// unrolling returns how many turns to do at once. It shortens waits on a chain of dependent steps,
// and shares the loads of a wide row, but costs compile time.
func unrolling(s *shape, turns int) int {
	switch {
	case turns < 24 || s.size > 200 && s.widest < 8:
		return 1
	case turns < 128 || s.size > 100 && s.widest < 8:
		return 2
	default:
		return 4
	}
}

func (b *body) nextNumber() graph.Value {
	v := b.numbers[0]
	b.numbers = b.numbers[1:]
	return v
}

func (b *body) operand(id graph.ID, c int32) graph.Value {
	switch {
	case b.partition.g.Op(id) == graph.OpConst:
		return b.nextNumber()
	case b.owners[id] == c:
		return b.members[b.locals[id]]
	default:
		return b.reads[b.locals[id]]
	}
}

// build adds a column of clusters, one for each turn, by following the first.
func (b *body) build(clusters []int32) {
	from, c := b.partition.g, clusters[0]
	root := b.clusters[c].root
	var results []graph.Value
	b.numbers, b.reads, b.members = b.readNumbers(clusters), b.reads[:0], b.members[:0]
	for k, id := range b.clusters[c].reads() {
		b.reads, b.locals[id] = append(b.reads, b.read(clusters, k)), int32(k)
	}
	for _, id := range b.walk(c) {
		b.args = b.args[:0]
		for _, operand := range from.Operands(id) {
			b.args = append(b.args, b.operand(operand, c))
		}
		var v graph.Value
		switch from.Op(id) {
		case graph.OpCall:
			results = from.Routine(id).Call(b.args...)
			v = results[0]
		case graph.OpResult:
			v = b.args[0]
		case graph.OpAffine:
			v = b.affine()
		default:
			v = from.Rebuild(id, b.args)
		}
		b.members = append(b.members, v)
	}
	switch {
	case root == absent:
		b.sinks = append(b.sinks, result{value: b.nextNumber(), place: b.placeOfOutputs(clusters)})
	case int(c) < len(b.outputs):
		b.sinks = append(b.sinks, result{value: b.operand(root, c), place: b.placeOfOutputs(clusters)})
	case from.Op(root) == graph.OpCall:
		for i, v := range results {
			b.share(v, []graph.ID{root + 1 + graph.ID(i)})
		}
	default:
		roots := make([]graph.ID, len(clusters))
		for turn, c := range clusters {
			roots[turn] = b.clusters[c].root
		}
		b.share(b.operand(root, c), roots)
	}
}

// share makes v known as a node, one for each turn, and stores it if it has a row.
func (b *body) share(v graph.Value, nodes []graph.ID) {
	b.computed[nodes[0]] = v
	if b.rows[nodes[0]] == noRow {
		return
	}
	r := result{value: v}
	rows := make([]int32, len(nodes))
	for turn, id := range nodes {
		rows[turn], r.optional = b.rows[id], r.optional || b.required != nil && !b.required[id]
	}
	r.place = placeAt(b.frame, rows)
	b.results = append(b.results, r)
}

// affine builds an affine node on b.args, with weights that may be data.
func (b *body) affine() graph.Value {
	weights := b.numbers[:len(b.args)]
	b.numbers = b.numbers[len(weights):]
	pair := func(i int) (x, y graph.Value) {
		x, y = b.args[i], weights[i]
		if b.goal != storeOutputs && x.Op() == graph.OpMul && math.Abs(y.Float()) == 1 {
			return x.Operand(0).Mul(y), x.Operand(1)
		}
		return x, y
	}
	sum := b.nextNumber()
	if b.unroll == 1 || b.goal == storeOutputs {
		return graph.Dot(sum, len(weights), pair)
	}
	for i := range weights { // the unrolled turns are chains enough
		x, y := pair(i)
		sum = x.FMA(y, sum)
	}
	return sum
}
