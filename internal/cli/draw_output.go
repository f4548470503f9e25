package cli

import (
	"cmp"
	"path/filepath"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/internal/drawrun"
)

// open chooses the format and opens the output, before any work is done.
func (r *drawRun) open() (err error) {
	c := r.c
	if c.long.sharded() {
		return nil
	}
	if c.json && c.output == "" {
		if c.format != "" {
			return badInputf("--json prints a summary in place of the draws; give -o FILE to keep them too")
		}
		return nil
	}
	if r.format, err = drawfile.ChooseFormat(c.format, c.output); err != nil || r.format == drawfile.CmdStan {
		return badInputf("cannot write draws as %q; use csv, tsv, parquet or npy, as the extension or in --format", cmp.Or(c.format, filepath.Ext(c.output)))
	}
	if r.output, err = c.create(cmp.Or(c.output, "-")); err != nil {
		return err
	}
	return c.checkBinary(r.format)
}

// A rowWriter takes draws that lie one after another, and finally their count.
type rowWriter struct {
	write func(numbers []float64) error // nil if they are not wanted
	close func(draws int) error
}

func (r *drawRun) newWriter() (rowWriter, error) {
	switch r.format {
	case "":
		return rowWriter{close: func(int) error { return nil }}, nil
	case drawfile.Npy:
		return newNpyWriter(r.output, r.Draws, r.Shape())
	}
	w, err := drawfile.NewWriter(r.output, r.Names, drawfile.WriteOptions{Format: r.format, Threads: r.c.threads})
	columns := make([][]float64, len(r.Names))
	return rowWriter{
		write: func(numbers []float64) error {
			for j := range columns {
				columns[j] = drawrun.Column(numbers, j, len(columns), &columns[j])
			}
			return w.Write(columns)
		},
		close: func(int) error { return w.Close() },
	}, err
}
