package fuse

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A large call, such as the factorisation of a matrix, is a stage of its own. Its routine works in
// place, on a stretch of the frame that has a row for each operand and then one for each result.

// minLargeCall is the number of operands and results that makes a call large.
const minLargeCall = 512

func isLargeCall(g *graph.Graph, id graph.ID) bool {
	return id != absent && g.Op(id) == graph.OpCall && g.Routine(id).Inputs+g.Routine(id).Outputs >= minLargeCall
}

// reserveCall gives a large call its stretch of the frame. An operand that has no row yet is
// computed straight into its place there.
func (e *emitter) reserveCall(call graph.ID) {
	e.rows[call] = e.frameRows
	for _, id := range e.g.Operands(call) {
		if e.rows[id] == noRow && !isLeaf(e.g, id) {
			e.rows[id] = e.frameRows
		}
		e.frameRows++
	}
	for i := range graph.ID(e.g.Routine(call).Outputs) {
		e.rows[call+1+i] = e.frameRows
		e.frameRows++
	}
}

// A move takes operands of a call that are not in their places yet from one buffer.
type move struct{ from, to place }

// emitCall adds a large call, and returns the function that adds its share of the gradient.
func (e *emitter) emitCall(call graph.ID) (emitReverse func()) {
	r, first := e.g.Routine(call), int(e.rows[call])
	moves := e.gatherOperands(call)
	e.program.Call(r, e.frame, first)
	if e.goal != sumAndGradient {
		return nil
	}
	e.program.Loop(r.Outputs).Store(e.frame.Each(first+r.Inputs+int(e.frameRows), 1), graph.Const(0))
	for _, m := range moves {
		e.program.Loop(len(m.to.rows)).Store(e.adjointOf(m.to).indexed(), graph.Const(0))
	}
	return func() {
		e.emitPullback(call)
		for _, m := range moves {
			l := e.program.Loop(len(m.to.rows))
			l.Accumulate(e.adjointOf(m.from).indexed(), l.Load(e.adjointOf(m.to).indexed()), graph.Const(1))
		}
	}
}

func (e *emitter) gatherOperands(call graph.ID) []move {
	moves := []move{{place{buffer: e.x}, place{buffer: e.frame}}, {place{buffer: e.frame}, place{buffer: e.frame}}}
	var numbers []float64
	var numberRows []int32
	for i, id := range e.g.Operands(call) {
		row, m := e.rows[call]+int32(i), &moves[1]
		switch {
		case e.g.Op(id) == graph.OpConst:
			numbers, numberRows = append(numbers, e.g.Value(id).Float()), append(numberRows, row)
			continue
		case e.g.Op(id) == graph.OpInput:
			m = &moves[0]
		case e.rows[id] == row:
			continue
		}
		m.from.rows, m.to.rows = append(m.from.rows, e.rows[id]), append(m.to.rows, row)
	}
	l := e.program.Loop(len(numbers))
	l.Store(e.frame.Indexed(numberRows), l.Broadcast(e.program.Data(numbers).Each(0, 1)))
	for _, m := range moves {
		l := e.program.Loop(len(m.to.rows))
		l.Store(m.to.indexed(), l.Load(m.from.indexed()))
	}
	return moves
}

func (p place) indexed() kernel.Address { return p.buffer.Indexed(p.rows) }

// emitPullback traces the pullback of a large call as a function of the call's rows, and rolls
// that like any other.
func (e *emitter) emitPullback(call graph.ID) {
	r, first, g := e.g.Routine(call), e.rows[call], graph.New()
	inner := &emitter{goal: addOutputs, program: e.program, x: e.frame, out: e.frame}
	input := func(row int32) graph.Value {
		inner.inputRows = append(inner.inputRows, row)
		return g.Input()
	}
	in, out, adjoints := make([]graph.Value, r.Inputs), make([]graph.Value, r.Outputs), make([]graph.Value, r.Outputs)
	for i, id := range e.g.Operands(call) {
		if in[i] = e.g.Value(id); in[i].Graph() != nil {
			in[i] = input(first + int32(i))
		}
	}
	for i := range out {
		result := call + 1 + graph.ID(i)
		if out[i] = input(e.rows[result]); e.uses[result] > 0 {
			adjoints[i] = input(e.rows[result] + e.frameRows)
		}
	}
	var outputs []graph.Value
	for i, v := range r.Backward(in, out, adjoints, !e.required[call]) {
		if in[i].Graph() != nil && v != graph.Const(0) {
			outputs, inner.outputRows = append(outputs, v), append(inner.outputRows, first+int32(i)+e.frameRows)
		}
	}
	inner.emit(g.Function(outputs...))
}
