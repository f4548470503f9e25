package cli

import (
	"bufio"
	"slices"
	"unsafe"

	"github.com/carlo-mc/carlo/internal/npy"
)

// Whole, aligned writes into space that is already reserved halve the system's time.
const npyWrite, npyReserve = 1 << 18, 1 << 26

// newNpyWriter streams an array of float64 in NumPy's format.
func newNpyWriter(o *output, n int, shape []int) (rowWriter, error) {
	header, w := npy.Header(n, shape), bufio.NewWriterSize(o, npyWrite)
	size := float64(len(header)) + 8*float64(n)*float64(len(elementNames("", shape)))
	written, reserved := int64(len(header)), int64(0)
	_, err := w.Write(header)
	return rowWriter{
		write: func(numbers []float64) error {
			if written += 8 * int64(len(numbers)); written > reserved && o.temporary != "" {
				reserved = int64(min(float64(written+npyReserve), size))
				reserve(o.file, reserved)
			}
			// A longer piece would bypass the buffer.
			for piece := range slices.Chunk(unsafe.Slice((*byte)(unsafe.Pointer(&numbers[0])), 8*len(numbers)), npyWrite) {
				if _, err := w.Write(piece); err != nil {
					return err
				}
			}
			return nil
		},
		close: func(draws int) error {
			if err := w.Flush(); err != nil || draws == n || o.temporary == "" {
				return err
			}
			if _, err := o.file.WriteAt(npy.Header(draws, shape), 0); err != nil { // the run was interrupted
				return o.describe(err)
			}
			return o.describe(o.file.Truncate(written))
		},
	}, err
}
