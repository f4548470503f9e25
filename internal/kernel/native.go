package kernel

import (
	"math"
	"runtime"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/carlo-mc/carlo/internal/kernel/execmem"
	"github.com/carlo-mc/carlo/internal/kernel/isa"
	"github.com/carlo-mc/carlo/internal/kernel/neon"
	"github.com/carlo-mc/carlo/internal/kernel/x86"
)

func nativeBackends() []Backend {
	var backends []Backend
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		backends = append(backends, AVX512)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		backends = append(backends, AVX2)
	}
	if runtime.GOARCH == "arm64" {
		backends = append(backends, NEON)
	}
	if !execmem.Supported {
		return nil
	}
	if _, err := execmem.New([]byte{0}); err != nil {
		return nil
	}
	return backends
}

func newAssembler(backend Backend, memory []byte) isa.Assembler {
	switch backend {
	case AVX512:
		return x86.AVX512(memory)
	case AVX2:
		return x86.AVX2(memory)
	default:
		return neon.New(memory)
	}
}

// A text is the machine code of a kernel, with its constants.
type text struct {
	code   *execmem.Text
	pool   []uint64
	places map[uint64]int // in the pool, while the code is generated
}

func (t *text) constant(bits uint64) isa.Memory {
	i, ok := t.places[bits]
	if !ok {
		i = len(t.pool)
		t.places[bits], t.pool = i, append(t.pool, bits)
	}
	return isa.Memory{Base: isa.Pool, Offset: 8 * i, Column: -1, Broadcast: true}
}

// generate prepares a native back end, and reports whether it can run the kernel.
func (k *Kernel) generate(backend Backend, use Use) bool {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	asm := newAssembler(backend, w.code[:0])
	shape := asm.Shape()
	if k.lanes%shape.Width != 0 || len(k.stages) == 0 || !k.offsetsFit() {
		return false
	}
	clear(w.places)
	t := &text{places: w.places}
	slots := 0
	for _, s := range k.stages {
		for i := range s.runs {
			r := &s.runs[i]
			parts := r.interleaving(shape, k.lanes/shape.Width, use)
			r.entry, r.width = len(asm.Code()), parts*shape.Width
			a := newAllocator(asm, t, s, r.interleave(parts, w), w)
			a.run()
			r.resumes, slots = a.resumes, max(slots, a.slots)
		}
	}
	var err error
	w.code = asm.Code()
	if t.code, err = execmem.New(w.code); err != nil {
		return false
	}
	t.places = nil
	k.backend, k.text, k.frame = backend, t, isa.ContextSize/8+slots*shape.Width
	for _, s := range k.stages {
		for i := range s.runs {
			s.runs[i].code, s.runs[i].accesses = nil, nil
		}
	}
	return true
}

// offsetsFit reports whether every displacement, in bytes, fits an instruction.
func (k *Kernel) offsetsFit() bool {
	const limit = math.MaxInt32 / 8
	for _, s := range k.stages {
		for _, r := range s.runs {
			for _, a := range r.accesses {
				if stride := s.cursors[a.cursor].stride * r.unroll; max(a.offset+k.lanes, -a.offset, stride, -stride) > limit {
					return false
				}
			}
		}
	}
	return true
}

// execute runs generated code. The machine keeps the buffers that the cursors point into.
func (m *Machine) execute(s *stage, p *piece) {
	t, r, turn := m.kernel.text, p.runner, p.turn
	frame := unsafe.Pointer(&m.frame[0])
	context := (*isa.Context)(frame)
	context.Pool = uintptr(unsafe.Pointer(unsafe.SliceData(t.pool)))
	for lane := 0; lane < m.kernel.lanes; lane += r.width {
		for i := range s.cursors {
			c := &s.cursors[i]
			offset := turn * c.stride
			if c.buffer == indexTable {
				context.Cursors[i] = uintptr(unsafe.Pointer(&s.index[offset]))
				continue
			}
			if !c.broadcast {
				offset += lane
			}
			context.Cursors[i] = uintptr(unsafe.Pointer(unsafe.SliceData(m.memory[c.buffer]))) + uintptr(8*offset)
		}
		context.Passes = uintptr(p.passes)
		for t.code.Call(r.entry, frame); context.Status != 0; {
			call := context.Status - 1
			m.call(r.calls[call])
			t.code.Call(r.resumes[call], frame)
		}
	}
}
