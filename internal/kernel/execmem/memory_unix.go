//go:build linux || darwin || freebsd

package execmem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func allocate(size int) ([]byte, error) {
	if err := permitted(); err != nil {
		return nil, err
	}
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func seal(memory []byte) error {
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		return err
	}
	flush(unsafe.Pointer(&memory[0]), len(memory))
	return nil
}

func release(memory []byte) { _ = unix.Munmap(memory) }
