package fuse

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A goal is what a program does with the outputs of its function.
type goal int

const (
	eachOutput goal = iota
	sumOnly
	sumAndGradient
)

// An emitter writes the program for a schedule.
type emitter struct {
	*partition
	goal    goal
	program *kernel.Program
	// The frame holds each value that passes between stages, with its adjoint in the next row.
	x, out, gradient, frame kernel.Buffer
	rows                    []int32 // for each node, its row in x or in the frame
	required                []bool  // for each node, whether it is never on a side not taken
}

const noRow = -1

func emit(f *graph.Function, goal goal) *kernel.Program {
	p := kernel.NewProgram()
	e := &emitter{partition: newPartition(f), goal: goal, program: p, x: p.Argument(), out: p.Argument()}
	if goal == sumAndGradient {
		e.gradient, e.required = p.Argument(), e.g.Required(e.outputs...)
	}
	stages := e.schedule()
	e.frame = p.Scratch(e.assignRows(stages))
	if goal != eachOutput {
		e.clear()
	}
	var reverse []func()
	for _, s := range stages {
		b := e.newBody(s)
		forward := b.newPass(false)
		if goal == sumAndGradient {
			reverse = append(reverse, b.differentiate(forward))
		}
		forward.finish()
	}
	for _, emitPass := range slices.Backward(reverse) {
		emitPass()
	}
	return p
}

// assignRows gives a row of the frame to each value that leaves its turn,
// and returns the size of the frame.
func (e *emitter) assignRows(stages []*stage) int {
	e.rows = slices.Repeat([]int32{noRow}, e.g.Len())
	for i, input := range e.g.Inputs() {
		e.rows[e.g.Node(input)] = int32(i)
	}
	step, size := int32(1), int32(0)
	if e.goal == sumAndGradient {
		step = 2
	}
	assign := func(id graph.ID) {
		if e.rows[id] == noRow {
			e.rows[id], size = size, size+step
		}
	}
	turnOf, turn := make([]int32, len(e.clusters)), int32(0)
	for _, s := range stages {
		for clusters := range slices.Chunk(s.clusters, s.period()) {
			turn++
			for _, c := range clusters {
				turnOf[c] = turn
				e.producers(c, func(producer int32, id graph.ID) {
					if turnOf[producer] != turn {
						assign(id)
					}
				})
			}
		}
	}
	// A loop stores a value on every turn or on none.
	stored := func(c int32) bool { return int(c) >= len(e.outputs) && e.rows[e.clusters[c].root] != noRow }
	for _, s := range stages {
		for i := range s.period() {
			if column := s.column(i); s.turns > 1 && slices.ContainsFunc(column, stored) {
				for _, c := range column {
					assign(e.clusters[c].root)
				}
			}
		}
	}
	return int(size)
}

func (e *emitter) bufferOf(id graph.ID) kernel.Buffer {
	if e.g.Op(id) == graph.OpInput {
		return e.x
	}
	return e.frame
}

// clear zeroes the sum and the gradient.
func (e *emitter) clear() {
	turns := 1
	if e.goal == sumAndGradient {
		turns = max(turns, len(e.g.Inputs()))
	}
	l := e.program.Loop(turns)
	l.Store(e.out.At(0), graph.Const(0))
	if e.goal == sumAndGradient && len(e.g.Inputs()) > 0 {
		l.Store(e.gradient.Each(0, 1), graph.Const(0))
	}
}

// adjointOf returns where the adjoint of what is at a place accumulates.
func (e *emitter) adjointOf(p place) place {
	if p.buffer == e.x {
		p.buffer = e.gradient
		return p
	}
	p.first, p.rows = p.first+1, slices.Clone(p.rows)
	for i := range p.rows {
		p.rows[i]++
	}
	return p
}

// A pass is a loop of the program that computes part of a body.
type pass struct {
	*body
	loop     *kernel.Loop
	reversed bool
	loads    map[graph.ID]source // nodes that are read, not computed
	wanted   []graph.Value
	writes   []func(image func(graph.Value) graph.Value)
}

func (b *body) newPass(reversed bool) *pass {
	p := &pass{body: b, loop: b.program.Loop(b.turns), reversed: reversed}
	p.loop.Unroll(b.unroll)
	if reversed {
		return p
	}
	for _, r := range b.results {
		p.store(r.place, r.value)
		if b.goal == sumAndGradient {
			p.store(b.adjointOf(r.place), graph.Const(0))
		}
	}
	terms := make([]graph.Value, len(b.sinks))
	for i, sink := range b.sinks {
		if terms[i] = sink.value; b.goal == eachOutput {
			p.store(sink.place, sink.value)
		}
	}
	if b.goal != eachOutput && len(terms) > 0 {
		p.accumulate(place{buffer: b.out}, graph.Dot(graph.Const(0), len(terms), func(i int) (x, y graph.Value) {
			return factors(terms[i])
		}))
	}
	return p
}

// factors returns two values whose product is v.
func factors(v graph.Value) (x, y graph.Value) {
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
		return at.buffer.Indexed(at.rows)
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
	x, y := factors(v)
	p.wanted = append(p.wanted, x, y)
	p.writes = append(p.writes, func(image func(graph.Value) graph.Value) {
		p.loop.Accumulate(p.address(at), image(x), image(y))
	})
}

// finish copies to the loop what its writes need.
func (p *pass) finish() {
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
