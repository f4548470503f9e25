package execmem

import (
	"errors"
	"syscall"
	"unsafe"
)

// permitted refuses a process under the hardened runtime. There macOS allows generated code only
// through calls that need cgo, and kills a process that runs any other.
func permitted() error {
	const csopsStatus, hardenedRuntime = 0, 0x10000
	var flags uint32
	_, _, errno := syscall.Syscall6(syscall.SYS_CSOPS, uintptr(syscall.Getpid()), csopsStatus,
		uintptr(unsafe.Pointer(&flags)), unsafe.Sizeof(flags), 0, 0)
	if errno != 0 {
		return errno
	}
	if flags&hardenedRuntime != 0 {
		return errors.New("the hardened runtime forbids generated code")
	}
	return nil
}
