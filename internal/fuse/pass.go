package fuse

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A pass is a loop of the program that computes part of a body.
type pass struct {
	*body
	loop     *kernel.Loop
	reversed bool
	loads    map[graph.ID]source // nodes that are read, not computed
	wanted   []graph.Value
	writes   []func(image func(graph.Value) graph.Value)
}

// forward returns the pass that stores the body's results, and its sinks if they are outputs.
func (b *body) forward() *pass {
	p := &pass{body: b}
	for _, r := range b.results {
		p.store(r.place, r.value)
		if b.goal == sumAndGradient {
			p.store(b.adjointOf(r.place), graph.Const(0))
		}
	}
	if b.direct && b.goal == sumAndGradient { // later stores replace these
		for i := range b.partition.g.Inputs() {
			p.store(place{buffer: b.gradient, first: i}, graph.Const(0))
		}
	}
	for _, sink := range b.sinks {
		switch b.goal {
		case storeOutputs:
			p.store(sink.place, sink.value)
		case addOutputs:
			p.accumulate(sink.place, sink.value)
		}
	}
	return p
}

// asProduct returns two values whose product is v.
func asProduct(v graph.Value) (x, y graph.Value) {
	if v.Op() == graph.OpMul {
		return v.Operand(0), v.Operand(1)
	}
	return v, graph.Const(1)
}

func (p *pass) address(at place) kernel.Address {
	switch {
	case at.rows != nil && p.reversed:
		rows := slices.Clone(at.rows)
		slices.Reverse(rows)
		return at.buffer.Indexed(rows)
	case at.rows != nil:
		return at.indexed()
	case p.reversed:
		return at.buffer.Each(at.first+(p.turns-1)*at.stride, -at.stride)
	default:
		return at.buffer.Each(at.first, at.stride)
	}
}

func (p *pass) store(at place, v graph.Value) {
	p.wanted = append(p.wanted, v)
	p.writes = append(p.writes, func(image func(graph.Value) graph.Value) { p.loop.Store(p.address(at), image(v)) })
}

func (p *pass) accumulate(at place, v graph.Value) {
	if p.direct {
		p.store(at, v)
		return
	}
	x, y := asProduct(v)
	p.wanted = append(p.wanted, x, y)
	p.writes = append(p.writes, func(image func(graph.Value) graph.Value) {
		p.loop.Accumulate(p.address(at), image(x), image(y))
	})
}

// finish adds the loop to the program, with what its writes need.
func (p *pass) finish() {
	p.loop = p.program.Loop(p.turns)
	p.loop.Unroll(p.unroll)
	g := p.g
	needed := make([]bool, g.Len())
	for _, v := range p.wanted {
		if v.Graph() != nil {
			needed[g.Node(v)] = true
		}
	}
	for id := graph.ID(len(needed)) - 1; id >= 0; id-- {
		if _, loaded := p.loads[id]; needed[id] && !loaded {
			for _, operand := range g.Operands(id) {
				needed[operand] = true
			}
		}
	}
	c := graph.NewCopier(g)
	for id := range graph.ID(len(needed)) {
		if !needed[id] {
			continue
		}
		s, loaded := p.loads[id]
		if g.Op(id) == graph.OpInput {
			s, loaded = p.sources[g.Literal(id)], true
		}
		switch {
		case !loaded:
			c.Copy(id)
		case s.number:
			c.Set(id, p.loop.Broadcast(p.address(s.place)))
		default:
			c.Set(id, p.loop.Load(p.address(s.place)))
		}
	}
	for _, write := range p.writes {
		write(c.Image)
	}
}
