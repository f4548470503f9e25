//go:build !linux

package sparse

func preferHugePages([]byte) {}
