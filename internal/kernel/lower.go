package kernel

import (
	"cmp"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

const none ref = -1

// A lowering turns the expanded graph of a loop into a block.
type lowering struct {
	*block
	stage   *stage
	loop    *Loop
	g       *graph.Graph
	outputs []graph.ID // what the writes need, in their order
	varies  []bool     // for each node, whether it changes from turn to turn
	refs    []ref      // for each node and unrolled turn
}

// A pending write can be made once its youngest operand has been computed.
type pending struct {
	*write
	operands []graph.ID
	ready    graph.ID
}

// expand returns the graph of the loop in primitives, and the nodes that its writes need.
func (l *Loop) expand() (g *graph.Graph, outputs []graph.ID, live []bool) {
	var values []graph.Value
	for _, w := range l.writes {
		values = append(values, w.start)
		for _, product := range w.products {
			values = append(values, product[:]...)
		}
	}
	f := l.g.Function(values...).Expand()
	g = f.Graph()
	for _, v := range f.Outputs() {
		outputs = append(outputs, g.Node(v))
	}
	return g, outputs, g.Live(f.Outputs()...)
}

// lower returns the block that does unroll turns at a time.
func (s *stage) lower(l *Loop, g *graph.Graph, outputs []graph.ID, live []bool, unroll int) *block {
	w := lowering{
		block: &block{unroll: unroll, repeats: l.turns != 1, code: make([]instr, 0, g.Len()*unroll+2*len(outputs))},
		stage: s, loop: l, g: g, outputs: outputs,
		varies: make([]bool, g.Len()), refs: slices.Repeat([]ref{none}, g.Len()*unroll),
	}
	w.hoist(live)
	w.body = len(w.code)
	writes := w.pendingWrites()
	for id := range graph.ID(g.Len()) {
		if live[id] && w.varies[id] && !w.lazy(id) {
			for turn := range unroll {
				w.compute(id, turn)
			}
		}
		for ; len(writes) > 0 && writes[0].ready <= id; writes = writes[1:] {
			w.write(writes[0])
		}
	}
	w.prune()
	return w.block
}

// hoist computes, before the loop, all that is the same on every turn.
func (w *lowering) hoist(live []bool) {
	for id := range graph.ID(w.g.Len()) {
		w.varies[id] = !w.repeats
		if w.g.Op(id) == graph.OpInput {
			r := w.loop.reads[w.g.Literal(id)]
			w.varies[id] = w.varies[id] || !r.fixed() || w.overwritten(r)
		}
		for _, operand := range w.g.Operands(id) {
			w.varies[id] = w.varies[id] || w.varies[operand]
		}
		if live[id] && !w.varies[id] && !w.lazy(id) {
			w.compute(id, 0)
		}
	}
}

func (w *lowering) overwritten(r read) bool {
	_, ok := w.loop.written[r.Address]
	return ok && !r.broadcast
}

// lazy reports whether a node is computed at its first use, or along with another.
func (w *lowering) lazy(id graph.ID) bool {
	op := w.g.Op(id)
	return op == graph.OpConst || op == graph.OpInput || op == graph.OpResult
}

func (w *lowering) pendingWrites() []pending {
	writes := make([]pending, len(w.loop.writes))
	outputs := w.outputs
	for i := range writes {
		write := &w.loop.writes[i]
		n := 1 + 2*len(write.products)
		writes[i] = pending{write: write, operands: outputs[:n]}
		for _, id := range outputs[:n] {
			if w.g.Op(id) != graph.OpConst {
				writes[i].ready = max(writes[i].ready, id)
			}
		}
		outputs = outputs[n:]
	}
	slices.SortStableFunc(writes, func(a, b pending) int { return cmp.Compare(a.ready, b.ready) })
	return writes
}

func (w *lowering) slot(id graph.ID, turn int) *ref {
	if !w.varies[id] {
		turn = 0
	}
	return &w.refs[int(id)*w.unroll+turn]
}

// value returns the instruction that holds a node on one of the unrolled turns.
func (w *lowering) value(id graph.ID, turn int) ref {
	slot := w.slot(id, turn)
	if *slot != none {
		return *slot
	}
	if w.g.Op(id) == graph.OpConst {
		*slot = w.constant(w.g.Value(id))
		return *slot
	}
	r := w.loop.reads[w.g.Literal(id)]
	*slot = w.emit(opLoad, w.access(r, turn))
	if w.overwritten(r) {
		*slot = w.emit(opCopy, 0, *slot)
	}
	return *slot
}

func (w *lowering) constant(v graph.Value) ref { return w.emit(graph.OpConst, bitsOf(v.Float())) }

func (w *lowering) emit(op graph.Op, literal uint64, args ...ref) ref {
	in := instr{op: op, arity: uint8(len(args)), literal: literal}
	copy(in.args[:], args)
	w.code = append(w.code, in)
	return ref(len(w.code) - 1)
}

func (w *lowering) access(r read, turn int) uint64 {
	a := w.stage.locate(r, turn)
	a.carried = w.repeats && r.fixed() && w.overwritten(r)
	w.accesses = append(w.accesses, a)
	return uint64(len(w.accesses) - 1)
}

func (w *lowering) compute(id graph.ID, turn int) {
	ids := w.g.Operands(id)
	var result ref
	switch op := w.g.Op(id); op {
	case graph.OpCall:
		w.call(id, turn)
		return
	case graph.OpNeg:
		result = w.emit(graph.OpXor, 0, w.value(ids[0], turn), w.constant(graph.Bits(graph.SignBit)))
	case graph.OpAbs:
		result = w.emit(graph.OpAnd, 0, w.value(ids[0], turn), w.constant(graph.Bits(graph.SignBit-1)))
	case graph.OpFMA:
		addend, negated := w.signed(ids[2], turn)
		result = w.multiplyAdd(ids[0], ids[1], addend, turn)
		if negated {
			w.code[result].negate |= negateAddend
		}
	case graph.OpLookup:
		table := w.g.Table(id)
		mask := w.constant(graph.Bits(uint64(len(table.Entries()) - 1)))
		w.tables = append(w.tables, table)
		result = w.emit(op, uint64(len(w.tables)-1), w.value(ids[0], turn), mask)
	default:
		var args [3]ref
		for i, operand := range ids {
			args[i] = w.value(operand, turn)
		}
		result = w.emit(op, uint64(w.g.Literal(id)), args[:len(ids)]...)
	}
	*w.slot(id, turn) = result
}

// signed looks through a negation, which a fused multiply-add does for free.
func (w *lowering) signed(id graph.ID, turn int) (value ref, negated bool) {
	if w.g.Op(id) == graph.OpNeg {
		return w.value(w.g.Operands(id)[0], turn), true
	}
	return w.value(id, turn), false
}

func (w *lowering) multiplyAdd(x, y graph.ID, addend ref, turn int) ref {
	if w.g.Value(y) == graph.Const(1) {
		if value, negated := w.signed(x, turn); negated {
			return w.emit(graph.OpSub, 0, addend, value)
		}
		return w.emit(graph.OpAdd, 0, addend, w.value(x, turn))
	}
	a, negatedA := w.signed(x, turn)
	b, negatedB := w.signed(y, turn)
	result := w.emit(graph.OpFMA, 0, a, b, addend)
	if negatedA != negatedB {
		w.code[result].negate = negateProduct
	}
	return result
}

func (w *lowering) call(id graph.ID, turn int) {
	routine := w.g.Routine(id)
	c := w.stage.kernel.reserveCall(routine)
	row := func(i int) uint64 { return w.access(read{Address: w.stage.kernel.callBuffer.At(i)}, 0) }
	for i, operand := range w.g.Operands(id) {
		w.emit(opStore, row(c.first+i), w.value(operand, turn))
	}
	w.emit(opPause, uint64(len(w.calls)))
	w.calls = append(w.calls, c)
	for i := range routine.Outputs {
		result := id + 1 + graph.ID(i)
		w.varies[result] = w.varies[id]
		*w.slot(result, turn) = w.emit(opLoad, row(c.first+routine.Inputs+i))
	}
}

func (w *lowering) write(p pending) {
	r := read{Address: p.Address}
	var at uint64
	value := none
	for turn := range w.unroll {
		if old, ok := w.loop.loaded[r]; ok {
			w.value(w.g.Node(w.g.Inputs()[w.loop.g.Literal(w.loop.g.Node(old))]), turn)
		}
		first, last := turn == 0 || !p.fixed(), turn == w.unroll-1 || !p.fixed()
		if first {
			at = w.access(r, turn)
		}
		switch {
		case p.stored:
			value = w.value(p.operands[0], turn)
		case first && w.accesses[at].carried:
			value = w.emit(opCopy, 0, w.emit(opLoad, at))
		case first:
			value = w.emit(opLoad, at)
		}
		if p.scaled {
			value = w.emit(graph.OpMul, 0, value, w.value(p.operands[0], turn))
		}
		for i := 1; i < len(p.operands); i += 2 {
			value = w.multiplyAdd(p.operands[i], p.operands[i+1], value, turn)
		}
		if last {
			w.emit(opStore, at, value)
		}
	}
}
