package table

import (
	"bytes"
	"io"
)

// Exceeds reports whether a file has more than limit of a mark, such as the end of a line, that parts
// its items. It lets a file that is beyond a limit be refused in a moment and with no memory. A
// file of unknown size, given as 0, or one that cannot be read is left to its reader.
func Exceeds(file io.ReaderAt, size int64, mark byte, limit int) bool {
	if size <= 2*int64(limit) { // an item and its mark take two bytes
		return false
	}
	buffer := make([]byte, chunk)
	for offset, count := int64(0), 0; count <= limit; offset += chunk {
		n, _ := file.ReadAt(buffer, offset)
		if n == 0 {
			return false
		}
		count += bytes.Count(buffer[:n], []byte{mark})
	}
	return true
}
