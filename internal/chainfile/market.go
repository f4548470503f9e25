package chainfile

import (
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// readMarket reads a Matrix Market file (Boisvert, Pozo and Remington, 1996).
func (e *entries) readMarket(r *table.Reader) error {
	words := strings.Fields(strings.ToLower(r.Banner()))
	switch {
	case slices.Contains(words, "complex") || slices.Contains(words, "skew-symmetric"):
		return e.errorf(0, "a complex or skew-symmetric matrix cannot hold probabilities or counts")
	case len(words) != 5 || words[1] != "matrix" || !among(words[2], "coordinate array") || !among(words[3], "real double integer unsignedinteger pattern") ||
		!among(words[4], "general symmetric hermitian") || words[2] == "array" && words[3] == "pattern":
		return e.errorf(0, "expected %%%%MatrixMarket matrix, then coordinate or array, real, integer or pattern, and general or symmetric")
	}
	array, symmetric := words[2] == "array", words[4] != "general"
	promised, err := e.readMarketSize(r, array, symmetric)
	if err != nil {
		return err
	}
	e.How = "a Matrix Market matrix"
	numbers, cells := [3]float64{2: 1}, 3
	if array {
		cells = 1
	} else if words[3] == "pattern" {
		cells = 2
	}
	var i, j int32
	var below, above bool // the diagonal
	found, n := 0, float64(e.states)
	for ; r.Next(); found++ {
		if found == promised {
			return r.Errorf("there are more entries than the %d that the size line promises", promised)
		}
		if err := r.Floats(numbers[:cells]); err != nil {
			return err
		}
		value := numbers[0]
		if !array {
			i, j, value = int32(numbers[0]), int32(numbers[1]), numbers[2]
			if float64(i) != numbers[0] || float64(j) != numbers[1] || min(i, j) < 1 || float64(max(i, j)) > n {
				return e.outside(r.Line(), numbers[0], numbers[1])
			}
			i, j = i-1, j-1
		}
		if below, above = below || i > j, above || i < j; symmetric && below && above {
			return r.Errorf("a symmetric matrix gives the entries on one side of its diagonal, but this has both; call it general")
		}
		if value != 0 {
			if e.add(i, j, value); symmetric && i != j {
				e.add(j, i, value)
			}
		}
		if cells == 3 && !symmetric {
			read, err := e.readPlainEntries(r, promised-found-1)
			if found += read; err != nil {
				return err
			}
		}
		if i++; array && int(i) == e.states { // an array goes down each column
			if i, j = 0, j+1; symmetric {
				i = j
			}
		}
	}
	if found < promised {
		return e.errorf(0, "the file ends after %d of the %d entries that its size line promises", found, promised)
	}
	return nil
}

// readPlainEntries reads at most so many of the next entries, for as long as they are written plainly.
func (e *entries) readPlainEntries(r *table.Reader, most int) (read int, err error) {
	start := len(e.values)
	values := e.values[:start:min(cap(e.values), start+most)]
	e.from, e.to, values = r.Triples(e.from, e.to, values)
	e.values = e.values[:len(values)]
	from, to := e.from[start:], e.to[start:]
	for k, i := range from {
		if from[k], to[k] = i-1, to[k]-1; max(uint32(from[k]), uint32(to[k])) >= uint32(e.states) {
			return 0, e.outside(r.Line()+k+1, float64(i), float64(to[k]+1))
		}
	}
	return len(from), nil
}

func (e *entries) outside(line int, row, column float64) error {
	return e.errorf(line, "the entry is at (%v, %v), but rows and columns run from 1 to %d", row, column, e.states)
}

// readMarketSize returns the number of entries that follow.
func (e *entries) readMarketSize(r *table.Reader, array, symmetric bool) (int, error) {
	size := make([]float64, 3)
	if array {
		size = size[:2]
	}
	if !r.Next() {
		return 0, e.errorf(0, "the line that gives the size is missing")
	}
	if err := r.Floats(size); err != nil {
		return 0, err
	}
	n, count := size[0], size[0]*size[0]
	if !array {
		count = size[2]
	} else if symmetric {
		count = n * (n + 1) / 2
	}
	switch {
	case slices.ContainsFunc(size, func(x float64) bool { return x != math.Trunc(x) || x < 1 }):
		return 0, r.Errorf("the sizes must be whole numbers above 0")
	case n != size[1]:
		return 0, r.Errorf("the matrix has %.0f rows and %.0f columns, but must be square", n, size[1])
	case n > markov.MaxStates || count > maxEntries || symmetric && 2*count-n > maxEntries:
		return 0, r.Errorf("the matrix is beyond the limit of %d states and %d entries", markov.MaxStates, maxEntries)
	case n > 1000*count:
		return 0, r.Errorf("the matrix has %.0f rows but only %.0f entries, so most rows sum to 0", n, count)
	}
	e.states = int(n)
	e.reserve(int(count))
	return int(count), nil
}
