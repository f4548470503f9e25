// Package sparse holds square matrices as compressed rows, and the graph algorithms on them.
package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/markov/vector"
)

// A Matrix is square. Row i has the entries P[Start[i]:Start[i+1]], in the columns To[…].
type Matrix struct {
	Start []int
	To    []int32
	P     []float64
}

// Len returns the number of rows.
func (m *Matrix) Len() int { return len(m.Start) - 1 }

// Row returns the columns and the entries of a row.
func (m *Matrix) Row(i int) (to []int32, p []float64) {
	low, high := m.Start[i], m.Start[i+1]
	return m.To[low:high], m.P[low:high]
}

// Targets returns the columns of a row.
func (m *Matrix) Targets(i int) []int32 { return m.To[m.Start[i]:m.Start[i+1]] }

// At returns an entry of a matrix whose rows are sorted.
func (m *Matrix) At(i, j int) float64 {
	to, p := m.Row(i)
	if k, found := slices.BinarySearch(to, int32(j)); found {
		return p[k]
	}
	return 0
}

// Transpose returns the transpose, whose rows are sorted.
func (m *Matrix) Transpose() *Matrix {
	t := shapedFor(m.Len(), m.To)
	for i := range m.Len() {
		to, p := m.Row(i)
		for k, j := range to {
			t.put(j, int32(i), p[k])
		}
	}
	return t
}

// shapedFor returns a matrix with room for entries in the given rows. Until all have been put,
// Start[i+1] is the next free place of row i.
func shapedFor(n int, rows []int32) *Matrix {
	start := vector.Large[int](n + 2)
	for _, i := range rows {
		start[i+2]++
	}
	for i := range n {
		start[i+2] += start[i+1]
	}
	return &Matrix{start[:n+1], vector.Large[int32](len(rows)), vector.Large[float64](len(rows))}
}

func (m *Matrix) put(i, j int32, p float64) {
	at := m.Start[i+1]
	m.To[at], m.P[at], m.Start[i+1] = j, p, at+1
}

// FromEntries returns the tidy n×n matrix with the given entries. It may keep and alter to and p.
func FromEntries(n int, from, to []int32, p []float64) *Matrix {
	if slices.IsSorted(from) {
		start := vector.Large[int](n + 1)
		for k, i := range from {
			start[i+1] = k + 1
		}
		for i := range n {
			start[i+1] = max(start[i+1], start[i])
		}
		return (&Matrix{start, to, p}).Tidy()
	}
	m := shapedFor(n, from)
	for k, i := range from {
		m.put(i, to[k], p[k])
	}
	return m.Tidy()
}

// FromTable returns the tidy matrix of a square table, and whether any entry is below 0.
func FromTable(rows [][]float64) (m *Matrix, negative bool) {
	n, room := len(rows), len(rows)
	for _, x := range rows[n/2] { // most tables are about as full in each row
		if x != 0 {
			room += n
		}
	}
	m, columns := &Matrix{make([]int, 1, n+1), vector.Large[int32](room)[:0], vector.Large[float64](room)[:0]}, make([]int32, n)
	for j := range columns {
		columns[j] = int32(j)
	}
	for _, row := range rows {
		if !vector.AllPositive(row) {
			for j, x := range row {
				if x != 0 {
					negative = negative || x < 0
					m.Append(int32(j), x)
				}
			}
		} else {
			m.To, m.P = append(m.To, columns...), append(m.P, row...)
		}
		m.EndRow()
	}
	return m, negative
}

// IsTidy reports whether each row has ascending columns and no zeros.
func (m *Matrix) IsTidy() bool {
	for i := range m.Len() {
		if !isTidy(m.Row(i)) {
			return false
		}
	}
	return true
}

func isTidy(to []int32, p []float64) bool {
	last := int32(-1)
	for k, j := range to {
		if j <= last || p[k] == 0 {
			return false
		}
		last = j
	}
	return true
}

// Tidy sorts each row in place, adds up entries in the same column, drops zeros, and returns m.
func (m *Matrix) Tidy() *Matrix {
	var keys []uint64 // the column of each entry of a row, and below it the entry's place
	var values []float64
	kept := 0
	for i := range m.Len() {
		to, p := m.Row(i)
		moved := m.Start[i] != kept
		if m.Start[i] = kept; isTidy(to, p) {
			if moved {
				copy(m.To[kept:], to)
				copy(m.P[kept:], p)
			}
			kept += len(to)
			continue
		}
		keys, values = keys[:0], append(values[:0], p...)
		for k, j := range to {
			keys = append(keys, uint64(j)<<32|uint64(k))
		}
		slices.Sort(keys)
		for _, key := range keys {
			if j, value := int32(key>>32), values[uint32(key)]; kept > m.Start[i] && m.To[kept-1] == j {
				m.P[kept-1] += value
			} else if value != 0 {
				m.To[kept], m.P[kept] = j, value
				kept++
			}
		}
	}
	m.Start[m.Len()], m.To, m.P = kept, m.To[:kept], m.P[:kept]
	return m
}

// Clone returns a copy.
func (m *Matrix) Clone() *Matrix {
	return &Matrix{slices.Clone(m.Start), slices.Clone(m.To), slices.Clone(m.P)}
}

// Append adds an entry to the row that [Matrix.EndRow] will close. Start must begin as {0}.
func (m *Matrix) Append(j int32, p float64) { m.To, m.P = append(m.To, j), append(m.P, p) }

// EndRow closes a row.
func (m *Matrix) EndRow() { m.Start = append(m.Start, len(m.To)) }

// AppendRows appends the given rows of another matrix, with each column j renamed to rename[j].
func (m *Matrix) AppendRows(source *Matrix, rows []int, rename []int32) {
	entries := 0
	for _, i := range rows {
		entries += len(source.Targets(i))
	}
	m.Start, m.To, m.P = slices.Grow(m.Start, len(rows)), slices.Grow(m.To, entries), slices.Grow(m.P, entries)
	for _, i := range rows {
		to, p := source.Row(i)
		for k, j := range to {
			m.Append(rename[j], p[k])
		}
		m.EndRow()
	}
}

// Exits returns the sum of each row without its diagonal. For a chain that is 1 − P[i][i], free of
// cancellation.
func (m *Matrix) Exits() []float64 {
	exits := vector.Large[float64](m.Len())
	for i := range exits {
		to, p := m.Row(i)
		sum := 0.0
		if len(to) > i+1 && len(to) > 32 && int(to[i]) == i { // as in a full row; no row has its diagonal twice
			sum, to = vector.Sum(p[:i])+vector.Sum(p[i+1:]), nil
		}
		for k, j := range to {
			if int(j) != i {
				sum += p[k]
			}
		}
		exits[i] = sum
	}
	return exits
}

// AddRow adds a multiple of a row, which must be tidy, to x.
func (m *Matrix) AddRow(x []float64, scale float64, i int) {
	to, p := m.Row(i)
	if len(to) == len(x) {
		floats.AddScaled(x, scale, p)
		return
	}
	for k, j := range to {
		x[j] += scale * p[k]
	}
}

// Advance sets next to x·m, for a tidy m.
func (m *Matrix) Advance(next, x []float64) {
	clear(next)
	for i, mass := range x {
		if mass != 0 {
			m.AddRow(next, mass, i)
		}
	}
}

// IsOne reports whether a sum of so many terms differs from 1 by no more than its own rounding.
func IsOne(sum float64, terms int) bool { return math.Abs(sum-1) <= float64(terms)*0x1p-52 }

// DivideRow divides a row by its sum.
func (m *Matrix) DivideRow(i int, sum float64) {
	_, p := m.Row(i)
	for k := range p {
		p[k] /= sum
	}
}

// Absorbing returns the matrix with a 1 on the diagonal of the given empty rows, which must ascend.
func (m *Matrix) Absorbing(rows []int) *Matrix {
	if len(rows) == 0 {
		return m
	}
	size := len(m.To) + len(rows)
	out := &Matrix{make([]int, 1, len(m.Start)), make([]int32, 0, size), make([]float64, 0, size)}
	for i := range m.Len() {
		to, p := m.Row(i)
		if out.To, out.P = append(out.To, to...), append(out.P, p...); len(rows) > 0 && rows[0] == i {
			out.Append(int32(i), 1)
			rows = rows[1:]
		}
		out.EndRow()
	}
	return out
}
