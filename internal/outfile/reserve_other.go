//go:build !linux

package outfile

import "os"

func reserve(*os.File, int64, int64) {}
