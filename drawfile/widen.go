package drawfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A long table has several rows for each draw, which its coordinates tell apart. One that pandas has
// melted or R has gathered names the variable in one column, and has its value in another. One from
// xarray or tidybayes has a column for each index, and repeats the variables that lack that index.

// findLong returns the columns that hold the names of variables and their values, or -1 twice.
func (s *sheet) findLong() (key, value int) {
	key, value = s.find(".variable", "variable", "parameter", "parameters", "param", "name"), s.find(".value", "value", "Freq")
	if key < 0 || value < 0 || s.columns[key].labels == nil || s.columns[value].labels != nil {
		return -1, -1
	}
	return key, value
}

// countOccurrences numbers the draws of a long table that does not: by how often each variable has come.
func (n *numbering) countOccurrences(variables []float64) {
	seen := map[[2]float64]float64{}
	for row, variable := range variables {
		which := [2]float64{n.chain.at(row), variable}
		seen[which]++
		n.position.values = append(n.position.values, seen[which])
	}
}

// rowsOfEachDraw returns how many rows each draw has, in a sheet that is sorted by the numbering.
func (n *numbering) rowsOfEachDraw() (int, error) {
	size, positions := 0, n.position.values
	for start, end := 0, 0; start < len(positions); start = end {
		for end++; end < len(positions) && positions[end] == positions[start] && n.chain.at(end) == n.chain.at(start); {
			end++
		}
		if size = cmp.Or(size, end-start); end-start != size {
			return 0, fmt.Errorf("%s is in %d of the rows, but %s is in %d; each draw needs one row, or one for each variable",
				n.describe(0), size, n.describe(start), end-start)
		}
	}
	return max(1, size), nil
}

func (n *numbering) describe(row int) string {
	if n.chain.values == nil {
		return "draw " + n.position.label(row)
	}
	return "draw " + n.position.label(row) + " of chain " + n.chain.label(row)
}

func (n *numbering) errTwice(row int) error {
	return fmt.Errorf("%s comes twice or lacks a variable; give each chain its own number in a column named chain", n.describe(row))
}

// widen gives each draw one row, in a sheet that is sorted by the numbering.
func (s *sheet) widen(n *numbering) error {
	size, err := n.rowsOfEachDraw()
	key, value := s.findLong()
	if err != nil || size == 1 && key < 0 {
		return err
	}
	var keyName, valueName string
	if key >= 0 {
		keyName, valueName = s.columns[key].name, s.columns[value].name
	}
	var coordinates []*column
	for j, c := range slices.Backward(s.columns) {
		// Without chains, a column that groups the rows may be theirs, under a name that is not known.
		if c.name == keyName || c.name != valueName && (key >= 0 || n.chain.values != nil) && isCoordinate(c.values, size) {
			coordinates = slices.Insert(coordinates, 0, new(s.take(j)))
		}
	}
	if coordinates == nil {
		return n.errTwice(0)
	}
	s.sortRows(append([]*column{&n.chain, &n.position}, coordinates...)...)
	if row := firstMisfit(coordinates, size); row >= 0 {
		return n.errTwice(row)
	}
	var wide []column
	for _, c := range s.columns {
		wide = append(wide, spread(c, coordinates, size, keyName, c.name == valueName)...)
	}
	s.columns, n.chain.values, n.position.values = wide, every(n.chain.values, 0, size), every(n.position.values, 0, size)
	return nil
}

// isCoordinate reports whether the values are whole, vary within a draw, and sum alike in every draw.
func isCoordinate(values []float64, size int) bool {
	first := math.NaN()
	for draw := range slices.Chunk(values, size) {
		sum := 0.0
		for _, x := range draw {
			if !math.IsNaN(x) { // tidybayes has no index for a scalar
				if sum += x * x; isFraction(x) {
					return false
				}
			}
		}
		if math.IsNaN(first) {
			first = sum
		} else if sum != first {
			return false
		}
	}
	return slices.ContainsFunc(values[:size], func(x float64) bool { return cmp.Compare(x, values[0]) != 0 })
}

// firstMisfit returns a row whose coordinates repeat those before it or are not as in the first draw, or -1.
func firstMisfit(coordinates []*column, size int) int {
	if len(representatives(coordinates, size)) < size {
		return 0
	}
	for _, c := range coordinates {
		for row, x := range c.values {
			if cmp.Compare(x, c.values[row%size]) != 0 {
				return row
			}
		}
	}
	return -1
}

// place spells the coordinates of a row.
func place(coordinates []*column, row int) string {
	var text strings.Builder
	for _, c := range coordinates {
		fmt.Fprint(&text, c.values[row], ",")
	}
	return text.String()
}

// representatives returns, for each place among the rows of a draw, the first row that has it.
func representatives(coordinates []*column, size int) map[string]int {
	rows := map[string]int{}
	for row := size - 1; row >= 0; row-- {
		rows[place(coordinates, row)] = row
	}
	return rows
}

// decide reports whether, within each draw, rows that agree in the coordinates agree in the values.
func decide(coordinates []*column, values []float64, size int) bool {
	first := representatives(coordinates, size)
	for row := range size {
		for like, start := first[place(coordinates, row)], 0; like != row && start < len(values); start += size {
			if cmp.Compare(values[start+row], values[start+like]) != 0 {
				return false
			}
		}
	}
	return true
}

// spread returns a column for each element of a variable, indexed by the coordinates that it depends
// on. If it holds the values of a long table, the coordinate called key names the variables.
func spread(c column, coordinates []*column, size int, key string, isValue bool) (elements []column) {
	for k := len(coordinates) - 1; k >= 0 && !isValue; k-- {
		if others := slices.Delete(slices.Clone(coordinates), k, k+1); decide(others, c.values, size) {
			coordinates = others
		}
	}
	first := representatives(coordinates, size)
	for row := range size {
		if first[place(coordinates, row)] != row {
			continue
		}
		name, indices := c.name, []string(nil)
		for _, coordinate := range coordinates {
			if isValue && coordinate.name == key {
				name = coordinate.label(row)
			} else if !math.IsNaN(coordinate.values[row]) {
				indices = append(indices, coordinate.label(row))
			}
		}
		elements = append(elements, column{indexed(name, indices), every(c.values, row, size), c.labels})
	}
	return elements
}

// every returns the values from first on, at the given steps, or nil if there are none.
func every(values []float64, first, step int) []float64 {
	if values == nil {
		return nil
	}
	picked := make([]float64, len(values)/step)
	pick(picked, values[first:], step)
	return picked
}
