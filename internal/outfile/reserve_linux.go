package outfile

import (
	"os"
	"syscall"
)

// reserve asks the file system to set aside some bytes of a file. If it cannot, writing will tell.
func reserve(file *os.File, from, size int64) { _ = syscall.Fallocate(int(file.Fd()), 0, from, size) }
