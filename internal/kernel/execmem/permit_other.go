//go:build linux || freebsd

package execmem

// permitted has nothing to ask: these systems refuse through mprotect.
func permitted() error { return nil }
