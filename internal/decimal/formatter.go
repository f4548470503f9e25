package decimal

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/kernel"
)

const (
	lanes     = 32
	batchSize = 256 // numbers that are spelt at a time
	longest   = 25  // bytes of a number and its separator
	window    = 64  // bytes that writing a number may touch
)

// A Formatter writes rows of numbers as [Append] would. The zero value is ready to use. It is not
// safe for concurrent use.
type Formatter struct {
	machine *kernel.Machine
	batch   *batch
	count   int // of all the numbers that it has been given
}

// A batch is some numbers on their way to text.
type batch struct {
	numbers                          [batchSize]float64
	prefixes, firsts, seconds, tails [batchSize]float64 // the words of their spellings
	separators                       [batchSize]byte
}

var spellingKernel = sync.OnceValue(func() *kernel.Kernel {
	p := kernel.NewProgram()
	p.Use = kernel.Lasting
	numbers, loop := p.Argument(), p.Loop(kernel.Given)
	for _, word := range spell(loop.Load(numbers.Each(0, 1))) {
		loop.Store(p.Argument().Each(0, 1), word)
	}
	return p.Compile(lanes)
})

// AppendRows appends whole rows of width numbers each. The separator stands between the numbers of
// a row, and a newline after it. It may overwrite the spare capacity of dst.
func (f *Formatter) AppendRows(dst []byte, numbers []float64, width int, separator byte) []byte {
	if f.batch == nil {
		f.batch = new(batch)
	}
	// A few numbers do not repay the compiling, and on the portable back end none do.
	if f.count += len(numbers); f.machine == nil && f.count >= 4*batchSize && kernel.Default() != kernel.Portable {
		f.machine = spellingKernel().NewMachine()
	}
	b, lineEnd := f.batch, width-1
	for some := range slices.Chunk(numbers, batchSize) {
		n := copy(b.numbers[:], some)
		for i := 0; i < n; i += 8 {
			binary.LittleEndian.PutUint64(b.separators[i:], everyByte*uint64(separator))
		}
		for ; lineEnd < n; lineEnd += width {
			b.separators[lineEnd] = '\n'
		}
		lineEnd -= n
		if f.machine != nil {
			f.machine.Run((n+lanes-1)/lanes, b.numbers[:], b.prefixes[:], b.firsts[:], b.seconds[:], b.tails[:])
			dst = b.appendSpellings(dst, n)
			continue
		}
		for i, x := range some {
			dst = append(Append(dst, x), b.separators[i])
		}
	}
	return dst
}

func (b *batch) appendSpellings(dst []byte, n int) []byte {
	dst = slices.Grow(dst, longest*n+window)
	for i := 0; i < n; i++ {
		var exponent byte
		if dst, i, exponent = b.lay(dst, i, n); exponent == declined {
			length := byte(math.Float64bits(b.tails[i]) >> endAt)
			dst = append(Append(dst[:len(dst)-1-int(length)], b.numbers[i]), b.separators[i])
		} else if exponent > 0 {
			dst = append(dst[:len(dst)-1], 'e', '-', '0'+exponent/10, '0'+exponent%10, b.separators[i])
		}
	}
	return dst
}

// lay appends the spellings from i to n, each with its separator. It stops early once it has
// laid one that has an exponent or was declined, and returns its place.
func (b *batch) lay(dst []byte, i, n int) (_ []byte, place int, exponent byte) {
	end, room := len(dst), dst[:cap(dst):cap(dst)]
	for ; i < n; i++ {
		j, text := uint(i)%batchSize, (*[window]byte)(room[end:end+window])
		tail := math.Float64bits(b.tails[j])
		binary.LittleEndian.PutUint64(text[:], math.Float64bits(b.prefixes[j]))
		digits := (*[24]byte)(text[tail>>startAt&7:])
		binary.LittleEndian.PutUint64(digits[:], math.Float64bits(b.firsts[j]))
		binary.LittleEndian.PutUint64(digits[8:], math.Float64bits(b.seconds[j]))
		binary.LittleEndian.PutUint64(digits[16:], tail)
		text[tail>>pointAt&31] = '.'
		length := tail >> endAt & 31
		text[length] = b.separators[j]
		if end += int(length) + 1; byte(tail>>exponentAt) > 0 {
			return room[:end], i, byte(tail >> exponentAt)
		}
	}
	return room[:end], i, 0
}
