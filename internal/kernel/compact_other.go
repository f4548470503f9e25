//go:build !amd64 || purego

package kernel

func compactVectors(_, _ []float64) (read, kept int) { return 0, 0 }
