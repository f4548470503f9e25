// Package isa says what a back end must encode. Registers are allocated before it is called.
//
// Generated code is entered with the address of a [Context], which the spill slots follow.
package isa

import "github.com/carlo-mc/carlo/internal/graph"

// Cursors is the number of pointers that generated code keeps in registers.
const Cursors = 9

// A Context passes state between Go and generated code.
type Context struct {
	Cursors [Cursors]uintptr
	Passes  uintptr // through the loop, still to do
	Pool    uintptr // the kernel's constants
	Status  uintptr // set on leaving: 0 when done, or the number of a call plus 1
}

// Byte offsets within a Context, and the room that it takes at the start of the frame.
const (
	PassesOffset = 8 * Cursors
	PoolOffset   = PassesOffset + 8
	StatusOffset = PoolOffset + 8
	ContextSize  = 128
)

// A Register is a vector register, a mask register where an operand says so, or InMemory.
type Register int8

// InMemory marks an operand that is read from its Memory.
const InMemory Register = -1

// Bases of a Memory beside the cursors, which count from 0.
const (
	Frame = Cursors + iota
	Pool
)

// A Memory is an address.
type Memory struct {
	Base      int
	Offset    int  // in bytes, within an int32
	Column    int  // if not negative, add 8 times this entry of the int32s at cursor 0
	Broadcast bool // one number for all lanes
}

// An Operand is a register or a memory.
type Operand struct {
	Register Register
	Memory   Memory
}

// An Instruction applies a primitive. At most one operand is in memory. Result is an operand's
// register only if nothing needs that operand later.
type Instruction struct {
	Op       graph.Op
	Result   Register
	Operands [3]Operand
	// Masked says that the result of a comparison, or the condition of a select, is a mask register.
	Masked bool
	// NegateProduct and NegateAddend change the signs in an OpFMA.
	NegateProduct, NegateAddend bool
	// Distance is that of a shift.
	Distance int
	// Table is what an OpLookup reads. Its second operand is the table's size less 1.
	Table []float64
}

// A Shape describes a processor's registers, less those that its assembler keeps for itself.
type Shape struct {
	Width     int // float64s in a vector
	Registers int
	Masks     int
}

// An Assembler appends machine code.
type Assembler interface {
	Shape() Shape
	// Code returns all that has been appended.
	Code() []byte
	// Enter loads the first cursors, the count of passes and the pool from the context.
	Enter(cursors int)
	// Leave sets the status and returns to Go. Unless the status is 0, it saves what Enter loads.
	Leave(cursors, status int)
	// Label returns a position that Repeat can jump to.
	Label() int
	// Repeat advances each cursor by its number of bytes, and jumps back if passes remain.
	Repeat(label int, advances []int)
	Move(to Register, from Operand)
	Store(to Memory, from Register)
	Compute(in *Instruction)
}
