package kernel

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
)

// A Backend is a way to run kernels.
type Backend string

// The back ends, by the names that CARLO_BACKEND takes.
const (
	AVX512   Backend = "avx512"
	AVX2     Backend = "avx2"
	NEON     Backend = "neon"
	Portable Backend = "portable"
)

// Available returns the back ends that this processor and system can run, quickest first.
func Available() []Backend { return append(nativeBackends(), Portable) }

// Default returns the back end that CARLO_BACKEND names, or else the quickest.
func Default() Backend {
	backend, _ := choose()
	return backend
}

// CheckEnvironment returns an error if CARLO_BACKEND names a back end that cannot run here.
func CheckEnvironment() error {
	_, err := choose()
	return err
}

var choose = sync.OnceValues(func() (Backend, error) {
	available := Available()
	wanted := Backend(strings.ToLower(os.Getenv("CARLO_BACKEND")))
	switch {
	case wanted == "":
		return available[0], nil
	case slices.Contains(available, wanted):
		return wanted, nil
	}
	return available[0], fmt.Errorf("CARLO_BACKEND is %q, but this machine can run only %v", wanted, available)
})
