// Package npy holds what it takes to stream an array in NumPy's format, which package npyio cannot do.
package npy

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// Magic starts every file.
const Magic = "\x93NUMPY"

// Header returns a header of version 1.0 for n rows of the shape, as little-endian float64.
// Its length does not depend on n.
func Header(n int, shape []int) []byte {
	const version, length = "\x01\x00", 128 - 10
	sizes := strconv.Itoa(n) + ","
	for i, size := range shape {
		sizes += fmt.Sprint(strings.Repeat(",", min(i, 1)), " ", size)
	}
	text := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }", sizes)
	return fmt.Appendf(binary.LittleEndian.AppendUint16([]byte(Magic+version), length), "%-*s\n", length-1, text)
}
