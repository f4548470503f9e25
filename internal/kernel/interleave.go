package kernel

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel/isa"
)

// uniform reports, for each value, whether it is the same in all lanes.
func (b *block) uniform() []bool {
	uniform := make([]bool, len(b.code))
	for i := range b.code {
		in := &b.code[i]
		uniform[i] = in.op != opStore && (in.op != opLoad || b.accesses[in.literal].broadcast)
		for _, arg := range in.operands() {
			uniform[i] = uniform[i] && uniform[arg]
		}
	}
	return uniform
}

// interleaving returns how many of a row's vectors to work on at once: more hide more latency,
// until they crowd the registers.
func (b *block) interleaving(shape isa.Shape, vectors int, use Use) int {
	if len(b.calls) > 0 {
		return vectors // a routine sees all lanes together
	}
	if use == Brief {
		return 1
	}
	temporaries, carried := b.pressure()
	if carried > shape.Registers {
		carried = 0 // most of them stay in memory whatever is chosen
	}
	for parts := min(vectors, 4); parts > 1; parts-- {
		fits := parts*carried <= shape.Registers-spareRegisters && parts*(temporaries+carried) <= shape.Registers*5/4
		// A long body waits on latency for longer than its spills would take.
		long := (parts == 2 || use == Lasting && parts*temporaries <= 2*shape.Registers) && (!b.repeats || len(b.code)-b.body > 8*b.unroll*(carried+4))
		if vectors%parts == 0 && (fits || long) {
			return parts
		}
	}
	return 1
}

// pressure returns the most values that one vector of the body needs at once, apart from the
// number that it carries between turns.
func (b *block) pressure() (temporaries, carried int) {
	last, uniform := b.lastUses(), b.uniform()
	counted := make([]bool, len(b.code))
	live := 0
	for i := b.body; i < len(b.code); i++ {
		in := &b.code[i]
		for _, arg := range in.operands() {
			if counted[arg] && last[arg] == ref(i) {
				live, counted[arg] = live-1, false
			}
		}
		if b.carries(in) {
			carried++
		} else if !in.inMemory() && !in.hasEffect() && !uniform[i] {
			live, counted[i] = live+1, true
		}
		temporaries = max(temporaries, live)
	}
	return temporaries, carried
}

// carries reports whether an instruction reads what the previous turn left at a fixed address.
func (b *block) carries(in *instr) bool {
	return in.op == opCopy && b.accesses[b.code[in.args[0]].literal].carried
}

// interleave returns the block with each instruction repeated for several vectors.
func (b *block) interleave(parts int, w *workspace) *block {
	wide := *b
	wide.code = resize(&w.wide, len(b.code)*parts+len(allocator{}.holds))[:0] // with room for the cells
	uniform := b.uniform()
	first := resize(&w.first, len(b.code))
	for i, in := range b.code {
		if i == b.body {
			wide.body = len(wide.code)
		}
		first[i] = ref(len(wide.code))
		for part := range parts {
			copied := in
			copied.part = uint16(part)
			for k, arg := range in.operands() {
				copied.args[k] = first[arg]
				if !uniform[arg] {
					copied.args[k] += ref(part)
				}
			}
			wide.code = append(wide.code, copied)
			if uniform[i] {
				break
			}
		}
	}
	return &wide
}

// spareRegisters is the least number that carried values leave for the body's work.
const spareRegisters = 4

// A cell is a carried value that stays in a register while the loop runs.
type cell struct {
	read  ref // the opCopy that stands for it as a turn begins
	write instr
}

type place struct{ cursor, offset, part int }

// promote chooses the cells, and replaces their stores by opCarry instructions at the end.
func (b *block) promote(registers int, w *workspace) []cell {
	placeOf := func(in *instr) place {
		return place{b.accesses[in.literal].cursor, b.accesses[in.literal].offset, int(in.part)}
	}
	reads := w.reads
	clear(reads)
	for i := b.body; b.repeats && i < len(b.code); i++ {
		if in := &b.code[i]; b.carries(in) {
			reads[placeOf(&b.code[in.args[0]])] = ref(i)
		}
	}
	limit := len(reads)
	if limit > registers-spareRegisters {
		limit = registers / 3
	}
	cells := make([]cell, 0, limit)
	for i := b.body; len(cells) < limit; i++ {
		if in := &b.code[i]; in.op == opStore && b.accesses[in.literal].carried {
			if read, ok := reads[placeOf(in)]; ok {
				cells = append(cells, cell{read, *in})
				*in, b.code[read] = instr{op: graph.OpInput}, instr{op: graph.OpInput}
			}
		}
	}
	for register, c := range cells {
		b.code = append(b.code, instr{op: opCarry, arity: 1, args: c.write.args, literal: uint64(register)})
	}
	return cells
}
