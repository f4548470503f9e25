//go:build !linux

package vector

func preferHugePages([]byte) {}
