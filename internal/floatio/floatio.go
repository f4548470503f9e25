// Package floatio reads and writes slices of float64 as little-endian bytes, with no copy where the
// machine has that order.
package floatio

import (
	"encoding/binary"
	"io"
	"unsafe"

	"golang.org/x/sys/cpu"
)

func bytesOf(numbers []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), 8*len(numbers))
}

// Write writes the numbers.
func Write(w io.Writer, numbers []float64) error {
	if cpu.IsBigEndian {
		return binary.Write(w, binary.LittleEndian, numbers)
	}
	_, err := w.Write(bytesOf(numbers))
	return err
}

// Read fills the numbers.
func Read(r io.Reader, numbers []float64) error {
	if cpu.IsBigEndian {
		return binary.Read(r, binary.LittleEndian, numbers)
	}
	_, err := io.ReadFull(r, bytesOf(numbers))
	return err
}
