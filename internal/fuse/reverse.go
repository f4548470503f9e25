package fuse

import "github.com/carlo-mc/carlo/internal/graph"

// differentiate adds the body's share of the gradient. A body that gives only terms of the sum
// does that in its forward pass. Any other leaves its partial derivatives on a tape, and the
// function returned emits the pass that uses them, once the adjoints of its results are known.
func (b *body) differentiate(forward *pass) (emitReverse func()) {
	var variables []graph.Value
	var adjoints []place
	for i, s := range b.sources {
		if !s.number {
			variables, adjoints = append(variables, b.g.Inputs()[i]), append(adjoints, b.adjointOf(s.place))
		}
	}
	firstSeed := len(b.sources)
	var seeds []graph.Seed
	for _, sink := range b.sinks {
		seeds = append(seeds, graph.Seed{Value: sink.value, Adjoint: graph.Const(1)})
	}
	for _, r := range b.results {
		seeds = append(seeds, graph.Seed{Value: r.value, Adjoint: b.input(source{place: b.adjointOf(r.place)}), Optional: r.optional})
	}
	gradient := graph.Backward(seeds, variables)
	accumulate := func(p *pass) {
		for i, v := range gradient {
			if v != graph.Const(0) {
				p.accumulate(adjoints[i], v)
			}
		}
	}
	if len(b.results) == 0 {
		accumulate(forward)
		return nil
	}
	loads := b.tape(forward, gradient, firstSeed)
	return func() {
		p := &pass{body: b, reversed: true, loads: loads}
		accumulate(p)
		p.finish()
	}
}

// maxRecomputed is the most instructions that the reverse pass repeats to spare a row of tape.
const maxRecomputed = 1

// tape has the forward pass store what the gradient needs and can be known before the adjoints,
// which are the inputs from firstSeed on. It returns where each such node is.
func (b *body) tape(forward *pass, gradient []graph.Value, firstSeed int) map[graph.ID]source {
	g := b.g
	loads := map[graph.ID]source{}
	for _, r := range b.results {
		if r.value.Graph() != nil {
			loads[g.Node(r.value)] = source{place: r.place}
		}
	}
	late, varies, costs := make([]bool, g.Len()), make([]bool, g.Len()), make(counts, g.Len())
	for id := range graph.ID(g.Len()) {
		op := g.Op(id)
		switch op {
		case graph.OpInput:
			late[id], varies[id] = g.Literal(id) >= firstSeed, b.turns == 1 || !b.sources[g.Literal(id)].fixed()
		case graph.OpConst, graph.OpNeg:
		case graph.OpApply, graph.OpCall, graph.OpDiv, graph.OpSqrt:
			costs[id] = funcSize
		default:
			costs[id] = 1
		}
		for _, operand := range g.Operands(id) {
			late[id], varies[id] = late[id] || late[operand], varies[id] || varies[operand]
			costs.add(id, costs[operand])
		}
		if _, stored := loads[id]; stored || !varies[id] {
			costs[id] = 0
		}
	}

	needed := make([]bool, g.Len())
	for _, v := range gradient {
		x, y := asProduct(v)
		for _, factor := range [...]graph.Value{x, y} {
			if factor.Graph() != nil {
				needed[g.Node(factor)] = true
			}
		}
	}
	var taped []graph.ID
	for id := graph.ID(len(needed)) - 1; id >= 0; id-- {
		switch {
		case !needed[id]:
		case late[id]:
			for _, operand := range g.Operands(id) {
				needed[operand] = true
			}
		case costs[id] > maxRecomputed:
			taped = append(taped, id)
		}
	}
	tape := b.program.Scratch(len(taped) * b.turns)
	for i, id := range taped {
		at := place{buffer: tape, first: i, stride: len(taped)}
		forward.store(at, g.Value(id))
		loads[id] = source{place: at}
	}
	return loads
}
