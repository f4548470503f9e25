package kernel

import (
	"unsafe"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A Machine runs a kernel. It is not safe for concurrent use.
type Machine struct {
	kernel   *Kernel
	memory   [][]float64
	frame    []float64
	pieces   []piece // working memory
	routines map[*graph.Routine]func(in, out []float64)
}

// A runner is a block with what its back end needs to run it.
type runner struct {
	*block
	rows    []int32 // portable: the row of the frame that holds each value
	entry   int     // native: where its code starts
	resumes []int   // native: where it goes on after each call
	width   int     // native: the lanes done in one pass
}

// NewMachine returns a machine with scratch memory of its own.
func (k *Kernel) NewMachine() *Machine {
	m := &Machine{kernel: k, memory: make([][]float64, len(k.buffers)), frame: Aligned(k.frame)}
	for i, b := range k.buffers {
		m.memory[i] = b.data
		if b.rows > 0 {
			m.memory[i] = Aligned(b.rows * k.lanes)
		}
	}
	return m
}

// Aligned returns n zeros that start on a cache line, where vector loads are quickest.
func Aligned(n int) []float64 {
	const line = 8
	memory := make([]float64, n+line)
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) / 8 % line)
	return memory[skip : skip+n : skip+n]
}

// Run runs the program on the arguments, with turns for its [Given] loops. It allocates nothing,
// and panics before a loop that would reach outside a buffer.
func (m *Machine) Run(turns int, arguments ...[]float64) {
	k := m.kernel
	for i, a := range k.arguments {
		if len(arguments[i]) < a.least {
			panic(outside)
		}
		m.memory[a.buffer] = arguments[i]
	}
	for _, s := range k.stages {
		if s.call != nil {
			m.call(*s.call)
		}
		pieces := s.pieces
		if s.turns == Given {
			for i, c := range s.cursors {
				if s.reach(i, turns) > len(m.memory[c.buffer]) {
					panic(outside)
				}
			}
			m.pieces = s.cut(m.pieces[:0], turns)
			pieces = m.pieces
		}
		for i := range pieces {
			if k.text == nil {
				m.interpret(s, &pieces[i])
			} else {
				m.execute(s, &pieces[i])
			}
		}
	}
}

func (m *Machine) call(c call) {
	lanes := m.kernel.lanes
	evaluate, ok := m.routines[c.routine]
	if !ok {
		if m.routines == nil {
			m.routines = map[*graph.Routine]func(in, out []float64){}
		}
		evaluate = c.routine.New(lanes)
		m.routines[c.routine] = evaluate
	}
	rows, in := m.memory[c.buffer.id][c.first*lanes:], c.routine.Inputs*lanes
	evaluate(rows[:in], rows[in:in+c.routine.Outputs*lanes])
}
