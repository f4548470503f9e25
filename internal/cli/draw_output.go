package cli

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"unsafe"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/drawfile"
)

const npyFormat = "npy"

// open chooses the format and opens the output, before any work is done.
func (r *drawRun) open() (err error) {
	c := r.c
	if c.json && c.output == "" {
		if c.format != "" {
			return badInputf("--json prints a summary in place of the draws; give -o FILE to keep them too")
		}
		return nil
	}
	r.format = npyFormat
	if !strings.EqualFold(cmp.Or(c.format, strings.TrimPrefix(filepath.Ext(c.output), ".")), npyFormat) {
		format, err := drawfile.ChooseFormat(c.format, c.output)
		if err != nil || format == drawfile.CmdStan {
			return badInputf("cannot write draws as %q; use csv, tsv, parquet or npy, as the extension or in --format", cmp.Or(c.format, filepath.Ext(c.output)))
		}
		r.format = string(format)
	}
	if r.output, err = c.create(cmp.Or(c.output, "-")); err != nil {
		return err
	}
	if binary := r.format == npyFormat || r.format == string(drawfile.Parquet); binary && c.stdoutTaken && isTerminal(c.OutOrStdout()) {
		return badInputf("%s is not text; write it to a file with -o", r.format)
	}
	return nil
}

// A rowWriter takes draws that lie one after another, and finally their count.
type rowWriter struct {
	write func(numbers []float64) error
	close func(draws int) error
}

func (r *drawRun) newWriter() (rowWriter, error) {
	switch r.format {
	case "":
		return rowWriter{func([]float64) error { return nil }, func(int) error { return nil }}, nil
	case npyFormat:
		return newNpyWriter(r.output, r.n, r.source.shape)
	}
	w, err := drawfile.NewWriter(r.output, r.source.names, drawfile.Settings{Format: drawfile.Format(r.format), Threads: r.c.threads})
	columns := make([][]float64, len(r.source.names))
	return rowWriter{
		write: func(numbers []float64) error {
			for j := range columns {
				columns[j] = columnOf(numbers, j, len(columns), &columns[j])
			}
			return w.Write(columns)
		},
		close: func(int) error { return w.Close() },
	}, err
}

// newNpyWriter streams an array of float64 in NumPy's format, which package npyio cannot do.
func newNpyWriter(o *output, n int, shape []int) (rowWriter, error) {
	_, err := o.Write(npyHeader(n, shape))
	return rowWriter{
		write: func(numbers []float64) error {
			_, err := o.Write(unsafe.Slice((*byte)(unsafe.Pointer(&numbers[0])), 8*len(numbers)))
			return err
		},
		close: func(draws int) (err error) {
			if draws < n && o.temporary != "" { // the run was interrupted
				_, err = o.file.WriteAt(npyHeader(draws, shape), 0)
			}
			return o.describe(err)
		},
	}, err
}

// npyHeader returns a header of version 1.0, whose length does not depend on n.
func npyHeader(n int, shape []int) []byte {
	const magic, length = "\x93NUMPY\x01\x00", 128 - 10
	sizes := strconv.Itoa(n) + ","
	for i, size := range shape {
		sizes += fmt.Sprint(strings.Repeat(",", min(i, 1)), " ", size)
	}
	order := binary.NativeEndian.AppendUint16(nil, '>'<<8|'<')[0]
	text := fmt.Sprintf("{'descr': '%cf8', 'fortran_order': False, 'shape': (%s), }", order, sizes)
	return fmt.Appendf(binary.LittleEndian.AppendUint16([]byte(magic), length), "%-*s\n", length-1, text)
}

type drawJSON struct {
	Method    string             `json:"method"`
	Draws     int                `json:"draws"`
	Variables []drawVariableJSON `json:"variables"`
	*inversionJSON
	*rejectionJSON
}

type drawVariableJSON struct {
	Name     string `json:"name"`
	Mean     number `json:"mean"`
	SD       number `json:"sd"`
	MCSEMean number `json:"mcse_mean"`
	Min      number `json:"min"`
	Q5       number `json:"q5"`
	Median   number `json:"median"`
	Q95      number `json:"q95"`
	Max      number `json:"max"`
}

type inversionJSON struct {
	Searched numbers `json:"searched"`
	Support  numbers `json:"support"`
	LogMass  number  `json:"log_mass"`
	Accuracy number  `json:"accuracy"`
}

type rejectionJSON struct {
	Acceptance number `json:"acceptance_rate"`
	Bound      number `json:"bound"`
	LogBound   number `json:"log_bound"`
	Unreached  number `json:"unreached_mass"`
}

func (r *drawRun) result() *result {
	s := r.source
	j, how := drawJSON{Method: "exact", Draws: r.done, Variables: r.variables()}, ""
	if inverse, ok := s.distribution.(*dist.Inverse); ok {
		low, high := inverse.Support()
		j.Method, j.inversionJSON = "invert", &inversionJSON{s.searched[:], numbers{low, high}, number(inverse.LogMass()), number(inverse.Accuracy())}
		how = fmt.Sprintf("Inverted to %.1g in probability. Searching %s to %s in steps of about 1%% found mass from %s to %s.\n", inverse.Accuracy(),
			significant(s.searched[0], 6), significant(s.searched[1], 6), significant(low, 6), significant(high, 6))
	} else if s.rejection != nil {
		rate, logBound := float64(r.accepted)/float64(r.proposed), s.rejection.LogBound()
		j.Method, j.rejectionJSON = "reject", &rejectionJSON{number(rate), number(math.Exp(logBound)), number(logBound), number(s.rejection.Unreached())}
		bound := significant(math.Exp(logBound), 6)
		if math.Abs(logBound) > 700 {
			bound = "exp(" + significant(logBound, 9) + ")"
		}
		how = fmt.Sprintf("Acceptance rate %s, with a bound of %s.\n", rounded(rate, math.Sqrt(rate*(1-rate)/float64(r.proposed))), bound)
	}
	if r.overflowed > 0 {
		s.verdict.Fail(fmt.Sprintf("The draws hold %s beyond the range of floating point.", counted(r.overflowed, "value")), "Truncate the distribution, or rescale it.")
	}
	if d, ok := s.distribution.(*dist.Univariate); ok && r.c.json && !(d.Variance() < math.Inf(1)) {
		s.verdict.Notef("The distribution has no finite variance, so rely on the quantiles and not on the mean or sd.")
	}
	return &result{verdict: s.verdict, json: j, certain: true, print: func(w io.Writer) {
		if !r.c.stdoutTaken {
			fmt.Fprintf(w, "Wrote %s to %s.\n", counted(r.done, "draw"), harmless(r.c.output))
		}
		fmt.Fprint(w, how)
	}}
}

func (r *drawRun) variables() []drawVariableJSON {
	variables := make([]drawVariableJSON, len(r.moments))
	for j, m := range r.moments {
		q := r.workers[0].quantiles[j]
		for _, w := range r.workers[1:] {
			q.Merge(w.quantiles[j])
		}
		at := func(p float64) number { return number(q.At(p)) }
		variables[j] = drawVariableJSON{
			r.source.names[j], number(m.Mean), number(m.SD()), number(m.SD() / math.Sqrt(float64(m.Count))),
			at(0), at(0.05), at(0.5), at(0.95), at(1),
		}
	}
	return variables
}
