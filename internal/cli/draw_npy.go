package cli

import (
	"github.com/carlo-mc/carlo/internal/floatio"
	"github.com/carlo-mc/carlo/internal/npy"
)

// newNpyWriter streams an array of float64 in NumPy's format.
func newNpyWriter(o *output, n int, shape []int) (rowWriter, error) {
	_, err := o.Write(npy.Header(n, shape))
	return rowWriter{
		write: func(numbers []float64) error { return floatio.Write(o, numbers) },
		close: func(draws int) error {
			if draws == n || o.file == nil {
				return nil
			}
			return o.file.Rewrite(npy.Header(draws, shape)) // the run was interrupted
		},
	}, err
}
