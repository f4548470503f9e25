package constraint

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// lines are the rows or the columns of a matrix.
type lines struct {
	name          string
	count, length int
	start, step   int // the distances between lines, and between the elements of one
}

func rowsOf(rows, cols int) lines    { return lines{"row", rows, cols, cols, 1} }
func columnsOf(rows, cols int) lines { return lines{"column", cols, rows, 1, cols} }

func (l lines) get(x []graph.Value, i int) []graph.Value {
	line := make([]graph.Value, l.length)
	for j := range line {
		line[j] = x[i*l.start+j*l.step]
	}
	return line
}

// apply fills each line of y, laid out as to, by calling f on the same line of x.
func (l lines) apply(x []graph.Value, to lines, y []graph.Value, f func(x, y []graph.Value)) {
	line := make([]graph.Value, to.length)
	for i := range l.count {
		f(l.get(x, i), line)
		for j, v := range line {
			y[i*to.start+j*to.step] = v
		}
	}
}

func (l lines) check(c Constraint, x []graph.Value, require Require) {
	for i := range l.count {
		c.Check(l.get(x, i), func(ok graph.Cond, complaint string, numbers ...graph.Value) {
			require(ok, "in "+l.name+" %v, "+complaint, slices.Insert(numbers, 0, ordinal(i))...)
		})
	}
}

// Stochastic is the set of matrices whose columns, or whose rows, are simplices.
type Stochastic struct {
	Rows, Cols int
	ByRow      bool
}

// layout returns the simplices and their coordinates, which form a matrix stored by columns.
func (c Stochastic) layout() (simplices, free lines) {
	if c.ByRow {
		return rowsOf(c.Rows, c.Cols), columnsOf(c.Cols-1, c.Rows)
	}
	return columnsOf(c.Rows, c.Cols), rowsOf(c.Cols, c.Rows-1)
}

// Free implements [Constraint].
func (c Stochastic) Free() int {
	_, free := c.layout()
	return free.count * free.length
}

// Constrain implements [Constraint].
func (c Stochastic) Constrain(free, x []graph.Value) graph.Value {
	var logs []graph.Value
	simplices, coordinates := c.layout()
	coordinates.apply(free, simplices, x, func(free, x []graph.Value) {
		logs = append(logs, Simplex{len(x)}.Constrain(free, x))
	})
	return graph.Sum(logs)
}

// Unconstrain implements [Constraint].
func (c Stochastic) Unconstrain(x, free []graph.Value) {
	simplices, coordinates := c.layout()
	simplices.apply(x, coordinates, free, Simplex{simplices.length}.Unconstrain)
}

// Check implements [Constraint].
func (c Stochastic) Check(x []graph.Value, require Require) {
	simplices, _ := c.layout()
	simplices.check(Simplex{simplices.length}, x, require)
}

// SumToZeroMatrix is the set of matrices in which each row and each column sums to 0.
type SumToZeroMatrix struct{ Rows, Cols int }

// Free implements [Constraint].
func (c SumToZeroMatrix) Free() int { return (c.Rows - 1) * (c.Cols - 1) }

// Constrain implements [Constraint]. It widens the columns of the coordinates, then the rows. In
// Stan's basis, the first element of each widened line goes last.
func (c SumToZeroMatrix) Constrain(free, x []graph.Value) graph.Value {
	widen := func(free, x []graph.Value) {
		SumToZero{len(x)}.Constrain(free, x)
		copy(x, slices.Concat(x[1:], x[:1]))
	}
	tall := make([]graph.Value, c.Rows*(c.Cols-1))
	rowsOf(c.Cols-1, c.Rows-1).apply(free, columnsOf(c.Rows, c.Cols-1), tall, widen)
	rowsOf(c.Rows, c.Cols-1).apply(tall, rowsOf(c.Rows, c.Cols), x, widen)
	return zero
}

// Unconstrain implements [Constraint].
func (c SumToZeroMatrix) Unconstrain(x, free []graph.Value) {
	narrow := func(x, free []graph.Value) {
		SumToZero{len(x)}.Unconstrain(slices.Concat(x[len(free):], x[:len(free)]), free)
	}
	tall := make([]graph.Value, c.Rows*(c.Cols-1))
	rowsOf(c.Rows, c.Cols).apply(x, rowsOf(c.Rows, c.Cols-1), tall, narrow)
	columnsOf(c.Rows, c.Cols-1).apply(tall, rowsOf(c.Cols-1, c.Rows-1), free, narrow)
}

// Check implements [Constraint].
func (c SumToZeroMatrix) Check(x []graph.Value, require Require) {
	rowsOf(c.Rows, c.Cols).check(SumToZero{c.Cols}, x, require)
	columnsOf(c.Rows, c.Cols).check(SumToZero{c.Rows}, x, require)
}
