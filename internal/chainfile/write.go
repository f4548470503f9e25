package chainfile

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/decimal"
	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// The writers below leave their errors for Flush to return.

func cellsOf(c *markov.Chain) []string {
	cells := make([]string, c.Len())
	for i := range cells {
		cells[i] = table.TextCell(c.Label(i))
	}
	return cells
}

// Write writes a chain as CSV that [ReadChain] reads: a labelled matrix, or for a large sparse chain
// a list of moves. The omitted states, ascending, get no row, and so read back as absorbing.
func Write(w io.Writer, c *markov.Chain, omitted []int, separator byte) error {
	out, cells, n := bufio.NewWriterSize(w, 1<<16), cellsOf(c), c.Len()
	comma := string(separator)
	asMatrix := n <= 200 || c.Moves() > n*n/8
	if asMatrix {
		_, _ = out.WriteString(`from\to` + comma + strings.Join(cells, comma) + "\n")
	} else {
		_, _ = out.WriteString("from" + comma + "to" + comma + "probability\n")
	}
	var line []byte
	var formatter decimal.Formatter
	dense := make([]float64, n)
	for i := range n {
		if _, skip := slices.BinarySearch(omitted, i); skip {
			continue
		}
		to, p := c.Row(i)
		if line = line[:0]; asMatrix {
			clear(dense)
			for k, j := range to {
				dense[j] = p[k]
			}
			line = formatter.AppendRows(append(append(line, cells[i]...), separator), dense, n, separator)
		} else {
			for k, j := range to {
				line = append(append(append(append(line, cells[i]...), separator), cells[j]...), separator)
				line = append(decimal.Append(line, p[k]), '\n')
			}
		}
		_, _ = out.Write(line)
	}
	return out.Flush()
}

// PathWriter returns a [markov.Simulation] Keep function that writes a long table, which [ReadData]
// reads, and a function that finishes it.
func PathWriter(w io.Writer, c *markov.Chain, separator byte) (keep func(path, time int, states []int32) error, finish func() error) {
	out, cells := bufio.NewWriterSize(w, 1<<16), cellsOf(c)
	_, _ = out.WriteString(strings.Join([]string{"path", "step", "state\n"}, string(separator)))
	var text []byte
	return func(path, time int, states []int32) error {
		prefix := append(strconv.AppendInt(nil, int64(path+1), 10), separator)
		text = text[:0]
		for t, state := range states {
			text = strconv.AppendInt(append(text, prefix...), int64(time+t), 10)
			text = append(append(append(text, separator), cells[state]...), '\n')
		}
		_, err := out.Write(text)
		return err
	}, out.Flush
}

// WriteStates writes a row for each state, with what the analysis found for it.
func WriteStates(w io.Writer, a *markov.Analysis, separator byte) error {
	n, names := a.Chain.Len(), []string{"state", "class"}
	var columns [][]float64
	add := func(name string, column []float64) {
		if column != nil {
			names, columns = append(names, name), append(columns, column)
		}
	}
	if a.Stationary != nil {
		add("stationary", a.WithinClasses())
	}
	if a.Absorption != nil {
		steps := make([]float64, n)
		for k, i := range a.Transient {
			steps[i] = a.Absorption.Steps[k]
		}
		add("steps_to_absorption", steps)
	}
	if add("after_steps", a.After); a.LongRun != nil {
		add("long_run", a.LongRun.P)
	}
	out := bufio.NewWriterSize(w, 1<<16)
	_, _ = out.WriteString(strings.Join(names, string(separator)) + "\n")
	for i := range n {
		line := append(append(out.AvailableBuffer(), table.TextCell(a.Chain.Label(i))...), separator)
		line = strconv.AppendInt(line, int64(a.ClassOf[i])+1, 10)
		for _, column := range columns {
			line = decimal.Append(append(line, separator), column[i])
		}
		_, _ = out.Write(append(line, '\n'))
	}
	return out.Flush()
}
