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
	direct                  bool    // the program is one stretch of straight-line code, so it stores what others accumulate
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
	e.direct = len(stages) == 1 && stages[0].turns == 1
	if goal != eachOutput && !e.direct {
		e.clear()
	}
	var reverse []func()
	for _, s := range stages {
		b := e.newBody(s)
		forward, after := b.forward(), func() {}
		if goal != eachOutput && len(b.sinks) > 0 {
			after = forward.total()
		}
		if goal == sumAndGradient {
			reverse = append(reverse, b.differentiate(forward))
		}
		forward.finish()
		after()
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
