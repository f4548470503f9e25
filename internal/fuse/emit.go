package fuse

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A goal is what a program does with the outputs of its function.
type goal int

const (
	storeOutputs goal = iota
	addOutputs
	sumOnly
	sumAndGradient
)

func (g goal) sums() bool { return g >= sumOnly }

// An emitter adds the loops for a function to a program.
type emitter struct {
	*partition
	goal    goal
	program *kernel.Program
	// The frame holds each value that passes between stages, and frameRows further on its adjoint.
	x, out, gradient, frame kernel.Buffer
	frameRows               int32
	inputRows, outputRows   []int32 // in x and out, unless they count from 0
	direct                  bool    // the program is one stretch of straight-line code, so it stores what others accumulate
	rows                    []int32 // for each node, its row in x or in the frame
	required                []bool  // for each node, whether it is never on a side not taken
}

const noRow = -1

func newProgram(f *graph.Function, goal goal) *kernel.Program {
	p := kernel.NewProgram()
	e := &emitter{goal: goal, program: p, x: p.Argument(), out: p.Argument()}
	if goal == sumAndGradient {
		e.gradient, e.required = p.Argument(), f.Graph().Required(f.Outputs()...)
	}
	e.emit(f)
	return p
}

func (e *emitter) emit(f *graph.Function) {
	e.partition = newPartition(f)
	stages := e.schedule()
	e.assignRows(stages)
	if e.goal == sumAndGradient {
		e.frame = e.program.Scratch(2 * int(e.frameRows))
	} else {
		e.frame = e.program.Scratch(int(e.frameRows))
	}
	e.direct = e.goal.sums() && len(stages) == 1 && stages[0].turns == 1
	if e.goal.sums() && !e.direct {
		e.clear()
	}
	var reverse []func()
	for _, s := range stages {
		if root := e.clusters[s.clusters[0]].root; isLargeCall(e.g, root) {
			reverse = append(reverse, e.emitCall(root))
		} else {
			reverse = append(reverse, e.newBody(s).emit())
		}
	}
	for _, emitReverse := range slices.Backward(reverse) {
		if emitReverse != nil {
			emitReverse()
		}
	}
}

// emit adds the body's forward pass, and returns the function that adds its reverse pass, if any.
func (b *body) emit() (emitReverse func()) {
	forward, after := b.forward(), func() {}
	if b.goal.sums() && len(b.sinks) > 0 {
		after = forward.total()
	}
	if b.goal == sumAndGradient {
		emitReverse = b.differentiate(forward)
	}
	forward.finish()
	after()
	return emitReverse
}

// assignRows gives a row of the frame to each value that leaves its turn.
func (e *emitter) assignRows(stages []*stage) {
	e.rows = slices.Repeat([]int32{noRow}, e.g.Len())
	for i, input := range e.g.Inputs() {
		e.rows[e.g.Node(input)] = rowOf(e.inputRows, int32(i))
	}
	for _, s := range stages {
		if root := e.clusters[s.clusters[0]].root; isLargeCall(e.g, root) {
			e.reserveCall(root)
		}
	}
	assign := func(id graph.ID) {
		if e.rows[id] == noRow {
			e.rows[id] = e.frameRows
			e.frameRows++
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
}

func rowOf(rows []int32, i int32) int32 {
	if rows == nil {
		return i
	}
	return rows[i]
}

// placeOfOutputs returns where a column of sinks goes.
func (e *emitter) placeOfOutputs(sinks []int32) place {
	if e.goal.sums() {
		return place{buffer: e.out}
	}
	rows := make([]int32, len(sinks))
	for turn, c := range sinks {
		rows[turn] = rowOf(e.outputRows, c)
	}
	return placeAt(e.out, rows)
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
	p.first, p.rows = p.first+int(e.frameRows), slices.Clone(p.rows)
	for i := range p.rows {
		p.rows[i] += e.frameRows
	}
	return p
}
