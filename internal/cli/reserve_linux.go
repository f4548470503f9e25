package cli

import (
	"os"
	"syscall"
)

// reserve asks the file system to set aside a file's first bytes. If it cannot, writing will tell.
func reserve(file *os.File, size int64) { _ = syscall.Fallocate(int(file.Fd()), 0, 0, size) }
