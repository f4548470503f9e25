package fuse

import (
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

	known   map[graph.ID]graph.Value // what the body has read or computed, of the nodes that clusters share
	numbers []graph.Value            // of a rolled stage: those that the cluster being built has yet to use
	members []graph.Value
	args    []graph.Value
}

func (e *emitter) newBody(s *stage) *body {
	b := &body{emitter: e, g: graph.New(), turns: 1, unroll: 1, known: map[graph.ID]graph.Value{}}
	if !s.rolled {
		for i := range s.clusters {
			b.build(s.clusters[i : i+1])
		}
		return b
	}
	b.turns = len(s.clusters)
	if !s.sequential {
		b.unroll = unrolling(e.clusters[s.clusters[0]].shape, b.turns)
	}
	b.readColumns(s.clusters)
	b.build(s.clusters)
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

func (b *body) input(s source) graph.Value {
	b.sources = append(b.sources, s)
	return b.g.Input()
}

// readColumns makes inputs of what the clusters read, and of the numbers that differ between them.
func (b *body) readColumns(clusters []int32) {
	first := b.clusters[clusters[0]]
	shape := first.shape
	for column, id := range rowOf(shape.reads, first) {
		rows := make([]int32, len(clusters))
		for turn, c := range clusters {
			rows[turn] = b.rows[rowOf(shape.reads, b.clusters[c])[column]]
		}
		b.known[id] = b.input(source{place: placeAt(b.bufferOf(id), rows)})
	}

	numbers := rowOf(shape.numbers, first)
	differs := make([]bool, len(numbers))
	for _, c := range clusters {
		for column, x := range rowOf(shape.numbers, b.clusters[c]) {
			differs[column] = differs[column] || math.Float64bits(x) != math.Float64bits(numbers[column])
		}
	}
	var columns []int
	for column, x := range numbers {
		b.numbers = append(b.numbers, graph.Const(x))
		if differs[column] {
			columns = append(columns, column)
		}
	}
	data := make([]float64, 0, len(clusters)*len(columns))
	for _, c := range clusters {
		row := rowOf(shape.numbers, b.clusters[c])
		for _, column := range columns {
			data = append(data, row[column])
		}
	}
	buffer := b.program.Data(data)
	for i, column := range columns {
		b.numbers[column] = b.input(source{place{buffer: buffer, first: i, stride: len(columns)}, true})
	}
}

// number returns what stands for the next number of the cluster, in the order of its description.
func (b *body) number(x float64) graph.Value {
	if len(b.numbers) == 0 {
		return graph.Const(x)
	}
	v := b.numbers[0]
	b.numbers = b.numbers[1:]
	return v
}

func (b *body) operand(id graph.ID, c int32) graph.Value {
	from := b.partition.g
	if from.Op(id) == graph.OpConst {
		return b.number(from.Value(id).Float())
	}
	if b.owners[id] == c {
		return b.members[b.locals[id]]
	}
	v, ok := b.known[id]
	if !ok {
		v = b.input(source{place: place{buffer: b.bufferOf(id), first: int(b.rows[id])}})
		b.known[id] = v
	}
	return v
}

// build adds the first of the clusters to the body, to stand for all of them.
func (b *body) build(clusters []int32) {
	from, c := b.partition.g, clusters[0]
	root := b.clusters[c].root
	var results []graph.Value
	b.members = b.members[:0]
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
			v = b.affine(id)
		default:
			v = from.Rebuild(id, b.args)
		}
		b.members = append(b.members, v)
	}
	switch {
	case root == absent:
		b.sinks = append(b.sinks, result{value: b.number(b.outputs[c].Float()), place: placeAt(b.out, clusters)})
	case int(c) < len(b.outputs):
		b.sinks = append(b.sinks, result{value: b.operand(root, c), place: placeAt(b.out, clusters)})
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
	b.known[nodes[0]] = v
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
func (b *body) affine(id graph.ID) graph.Value {
	weights, constant := b.partition.g.Weights(id)
	factors := make([]graph.Value, len(weights))
	for i, w := range weights {
		factors[i] = b.number(w)
	}
	pair := func(i int) (x, y graph.Value) {
		x, y = b.args[i], factors[i]
		if b.goal != eachOutput && x.Op() == graph.OpMul && math.Abs(y.Float()) == 1 {
			return x.Operand(0).Mul(y), x.Operand(1)
		}
		return x, y
	}
	sum := b.number(constant)
	if b.unroll == 1 {
		return graph.Dot(sum, len(weights), pair)
	}
	for i := range weights { // the unrolled turns are chains enough
		x, y := pair(i)
		sum = x.FMA(y, sum)
	}
	return sum
}
