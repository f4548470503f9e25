package drawfile

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/floatio"
	"github.com/carlo-mc/carlo/internal/npy"
	"github.com/carlo-mc/carlo/internal/parquet"
)

// A Format is a kind of file.
type Format string

// The formats that can be written.
const (
	CSV     Format = "csv"
	TSV     Format = "tsv"
	Parquet Format = "parquet"
	Npy     Format = "npy"     // the variables alone, with no names, as chains × draws × variables
	CmdStan Format = "cmdstan" // a file for each chain; see [WriteCmdStan]
)

// The columns that number the draws, from 1, as in R's posterior package.
const (
	chainColumn     = ".chain"
	iterationColumn = ".iteration" // within a chain
	drawColumn      = ".draw"      // overall
)

// Parquet files and CmdStan's comments carry the version of their layout under this key.
const versionKey, version = "carlo_draws_version", "1"

// ChooseFormat returns the format of the given name or, if that is empty, of the path's extension.
// A path with no extension is CSV.
func ChooseFormat(name, path string) (Format, error) {
	if name != "" {
		if format := Format(strings.ToLower(name)); slices.Contains([]Format{CSV, TSV, Parquet, Npy, CmdStan}, format) {
			return format, nil
		}
		return "", fmt.Errorf("unknown format %q; expected csv, tsv, parquet, npy or cmdstan", name)
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case "", ".csv", ".txt", ".dat", ".out":
		return CSV, nil
	case ".tsv":
		return TSV, nil
	case ".parquet", ".pq":
		return Parquet, nil
	case ".npy":
		return Npy, nil
	}
	return "", fmt.Errorf("cannot tell a format from the name %s; end it in .csv, .tsv, .parquet or .npy, or give --format", path)
}

// WriteOptions adjust writing. The zero value writes CSV on one thread.
type WriteOptions struct {
	Format  Format
	Threads int
}

// Write writes a row for each draw: the variables, the sampler columns, and then .chain,
// .iteration and .draw.
func Write(w io.Writer, t *draws.Table, o WriteOptions) error {
	if err := t.Check(); err != nil {
		return err
	}
	if o.Format == Npy {
		return writeNpy(w, t)
	}
	columns, err := distinct(t.Columns())
	if err != nil {
		return err
	}
	names, values := split(columns)
	numbering := []string{chainColumn, iterationColumn, drawColumn}
	if j := slices.IndexFunc(names, func(name string) bool { return slices.Contains(numbering, name) }); j >= 0 {
		return fmt.Errorf("two columns are named %q", names[j])
	}
	writer, err := NewWriter(w, append(names, numbering...), o)
	if err != nil {
		return err
	}
	write := writer.Write
	if p, ok := writer.rows.(*parquet.Writer); ok {
		write = p.WriteGroup // no rows need be held back to fill a group
	}
	const mostRows = 1 << 18 // that are numbered at a time
	total := t.Chains * t.Draws
	_, numbers := split(draws.New(1, min(total, mostRows), numbering, nil).Variables)
	for from := 0; from < total; from += mostRows {
		n := min(mostRows, total-from)
		for i, chain, iteration := 0, from/t.Draws, from%t.Draws; i < n; i++ {
			numbers[0][i], numbers[1][i], numbers[2][i] = float64(chain+1), float64(iteration+1), float64(from+i+1)
			if iteration++; iteration == t.Draws {
				chain, iteration = chain+1, 0
			}
		}
		if err := write(append(window(values, from, from+n), window(numbers, 0, n)...)); err != nil {
			return err
		}
	}
	return writer.Close()
}

func writeNpy(w io.Writer, t *draws.Table) error {
	_, err := w.Write(npy.Header(t.Chains, []int{t.Draws, len(t.Variables)}))
	_, columns := split(t.Variables)
	var rows []float64
	for from, step := 0, blockRows(len(columns)); from < t.Chains*t.Draws && err == nil; from += step {
		rows = interleave(rows, columns, from, min(from+step, t.Chains*t.Draws))
		err = floatio.Write(w, rows)
	}
	return err
}

// window returns some rows of the columns.
func window(columns [][]float64, from, to int) [][]float64 {
	rows := make([][]float64, len(columns))
	for j, column := range columns {
		rows[j] = column[from:to]
	}
	return rows
}

// distinct drops the columns that repeat an earlier one.
func distinct(columns []draws.Column) ([]draws.Column, error) {
	seen := make(map[string][]float64, len(columns))
	kept := make([]draws.Column, 0, len(columns))
	for _, c := range columns {
		if earlier, ok := seen[c.Name]; !ok {
			seen[c.Name], kept = c.Values, append(kept, c)
		} else if slices.Compare(earlier, c.Values) != 0 {
			return nil, fmt.Errorf("two columns are named %q", c.Name)
		}
	}
	return kept, nil
}

func split(columns []draws.Column) (names []string, values [][]float64) {
	for _, c := range columns {
		names, values = append(names, c.Name), append(values, c.Values)
	}
	return names, values
}

// A Writer streams rows of numbers under a header, and adds no columns of its own.
type Writer struct {
	columns int
	rows    interface {
		Write(columns [][]float64) error
		Close() error
	}
}

// NewWriter starts a file with the named columns. Close finishes it.
func NewWriter(w io.Writer, names []string, o WriteOptions) (*Writer, error) {
	if len(names) == 0 {
		return nil, errors.New("there are no columns to write")
	}
	switch o.Format {
	case CSV, "":
		return &Writer{len(names), newTextWriter(w, names, ',', o.Threads)}, nil
	case TSV:
		return &Writer{len(names), newTextWriter(w, names, '\t', o.Threads)}, nil
	case Parquet:
		columns := make([]parquet.Column, len(names))
		for i, name := range names {
			columns[i] = parquet.Column{Name: name, Whole: name == chainColumn || name == iterationColumn || name == drawColumn}
		}
		return &Writer{len(names), parquet.NewWriter(w, columns, versionKey, version)}, nil
	}
	return nil, fmt.Errorf("rows cannot be streamed as %s; use csv, tsv or parquet", o.Format)
}

// Write adds rows, given as one slice for each column. It does not keep the slices.
func (w *Writer) Write(columns [][]float64) error {
	if len(columns) != w.columns || slices.ContainsFunc(columns, func(c []float64) bool { return len(c) != len(columns[0]) }) {
		return fmt.Errorf("expected %d columns of equal length", w.columns)
	}
	return w.rows.Write(columns)
}

// Close finishes the file. It does not close the underlying writer.
func (w *Writer) Close() error { return w.rows.Close() }
