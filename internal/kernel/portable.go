package kernel

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// interpret prepares the portable back end, which runs each instruction over all lanes in Go.
func (k *Kernel) interpret() {
	k.backend, k.frame = Portable, 0
	for _, s := range k.stages {
		for i := range s.runs {
			k.frame = max(k.frame, s.runs[i].assignRows()*k.lanes)
		}
	}
}

// assignRows gives each value a row of the frame, and returns how many it took.
func (r *runner) assignRows() int {
	last := r.lastUses()
	r.rows = make([]int32, len(r.code))
	var free []int32
	used := int32(0)
	for i := range r.code {
		in := &r.code[i]
		if !in.hasEffect() && !r.inPlace(in) {
			if len(free) == 0 {
				free, used = append(free, used), used+1
			}
			r.rows[i], free = free[len(free)-1], free[:len(free)-1]
		}
		for _, arg := range in.operands() {
			if last[arg] == ref(i) && !r.inPlace(&r.code[arg]) {
				free, last[arg] = append(free, r.rows[arg]), none
			}
		}
	}
	return int(used)
}

// inPlace reports whether a value is read straight from its buffer.
func (r *runner) inPlace(in *instr) bool { return in.op == opLoad && !r.accesses[in.literal].broadcast }

func (m *Machine) interpret(s *stage, p *piece) {
	r, turn := p.runner, p.turn
	m.step(s, r, turn, 0, r.body)
	for pass := range p.passes {
		m.step(s, r, turn+pass*r.unroll, r.body, len(r.code))
	}
}

func (m *Machine) step(s *stage, r *runner, turn, from, to int) {
	lanes := m.kernel.lanes
	place := func(number uint64) []float64 {
		a := &r.accesses[number]
		c := &s.cursors[a.cursor]
		offset := a.offset + turn*c.stride
		if a.column >= 0 {
			offset += int(s.index[turn*len(s.columns)+a.column])
		}
		return m.memory[c.buffer][offset:]
	}
	for i := from; i < to; i++ {
		in := &r.code[i]
		if r.inPlace(in) {
			continue
		}
		var x [3][]float64
		for k, arg := range in.operands() {
			if source := &r.code[arg]; r.inPlace(source) {
				x[k] = place(source.literal)[:lanes]
			} else {
				x[k] = m.frame[int(r.rows[arg])*lanes:][:lanes]
			}
		}
		switch in.op {
		case opStore:
			copy(place(in.literal), x[0])
			continue
		case opPause:
			m.call(r.calls[in.literal])
			continue
		}
		result := m.frame[int(r.rows[i])*lanes:][:lanes]
		switch in.op {
		case graph.OpConst:
			fill(result, math.Float64frombits(in.literal))
		case opLoad:
			fill(result, place(in.literal)[0])
		case graph.OpLookup:
			entries := r.tables[in.literal].Entries()
			for lane, index := range x[0] {
				result[lane] = entries[bitsOf(index)&uint64(len(entries)-1)]
			}
		default:
			in.compute(result, x[0], x[1], x[2])
		}
	}
}

func fill(row []float64, x float64) {
	for lane := range row {
		row[lane] = x
	}
}

// compute has a loop of its own for each of the commonest primitives.
func (in *instr) compute(result, a, b, c []float64) {
	switch in.op {
	case opCopy:
		copy(result, a)
	case graph.OpAdd:
		for i := range result {
			result[i] = a[i] + b[i]
		}
	case graph.OpSub:
		for i := range result {
			result[i] = a[i] - b[i]
		}
	case graph.OpMul:
		for i := range result {
			result[i] = a[i] * b[i]
		}
	case graph.OpFMA:
		product, addend := uint64(in.negate&negateProduct)<<62, uint64(in.negate&negateAddend)<<63
		for i := range result {
			result[i] = math.FMA(math.Float64frombits(bitsOf(a[i])^product), b[i], math.Float64frombits(bitsOf(c[i])^addend))
		}
	case graph.OpSelect:
		for i := range result {
			mask := bitsOf(a[i])
			result[i] = math.Float64frombits(bitsOf(b[i])&mask | bitsOf(c[i])&^mask)
		}
	default:
		for i := range result {
			second := in.literal
			if b != nil {
				second = bitsOf(b[i])
			}
			result[i] = math.Float64frombits(in.op.Compute(bitsOf(a[i]), second, 0))
		}
	}
}
