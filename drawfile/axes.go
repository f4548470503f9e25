package drawfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// axes say what the first axes of an array run over. The others are a variable's indices.
type axes []string

const chainAxis, drawAxis, variableAxis = "chain", "draw", "variable"

func parseAxes(text string) (a axes, err error) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' }) {
		a = append(a, strings.TrimSuffix(word, "s"))
	}
	named := slices.DeleteFunc(slices.Clone(a), func(word string) bool { return word == variableAxis })
	if a != nil && !slices.Contains([]string{"draw", "chain,draw", "draw,chain"}, named.String()) {
		return nil, fmt.Errorf("--axes is %q; list chain, draw and variable in the order of the axes, as in draw,chain", text)
	}
	return a, nil
}

func (a axes) String() string { return strings.Join(a, ",") }

// length returns the length of an axis, which is 1 if there is none of that kind.
func (a axes) length(kind string, shape []int) int {
	if k := slices.Index(a, kind); k >= 0 {
		return shape[k]
	}
	return 1
}

// guessAxes follows the field's conventions, in which there are a few chains and many more draws. To
// take draws for chains would hide their correlation, so any other shape must be explained.
func (s *sheet) guessAxes(shape []int) error {
	const mostChains = 64
	if s.axes = (axes{drawAxis}); len(shape) < 2 {
		return nil
	}
	few := min(shape[0], shape[1])
	doubtful := max(shape[0], shape[1]) < leastRun*few
	switch {
	case shape[0] < shape[1]: // ArviZ, NumPyro
		s.axes, doubtful = axes{chainAxis, drawAxis}, doubtful && len(shape) == 2
	case len(shape) == 3 && shape[1] != shape[2]: // emcee, cmdstanpy, posterior; a square is taken for a matrix
		s.axes = axes{drawAxis, chainAxis}
	}
	if len(s.axes) > 1 && (doubtful || few > mostChains) {
		return fmt.Errorf("its first axes, of %d and %d, could each be draws, chains or variables; say which with "+
			"--axes chain,draw (as from carlo sample), draw,chain, draw or variable,draw", shape[0], shape[1])
	}
	s.notef("is read with --axes %v, as chains × draws = %d × %d.", s.axes, s.axes.length(chainAxis, shape), s.axes.length(drawAxis, shape))
	return nil
}

// An array is the draws of a variable, in any shape.
type array struct {
	name    string
	shape   []int
	fortran bool                          // the first index runs fastest, not the last
	read    func(numbers []float64) error // fills them with the next
}

// addArray adds a column for each element of the variable. The first array of a sheet settles its axes,
// if they are not given, and its chains.
func (s *sheet) addArray(a array) error {
	if len(a.shape) == 0 || slices.Contains(a.shape, 0) {
		return fmt.Errorf("the array %s has no draws", a.name)
	}
	if s.axes == nil {
		if err := s.guessAxes(a.shape); err != nil {
			return err
		}
	}
	if slices.Contains(s.axes[min(len(s.axes), len(a.shape)):], chainAxis) || slices.Index(s.axes, drawAxis) >= len(a.shape) {
		return fmt.Errorf("the array %s, of shape %v, has too few axes for %v", a.name, a.shape, s.axes)
	}
	chains, n := s.axes.length(chainAxis, a.shape), s.axes.length(drawAxis, a.shape)
	if chains*n > MaxRows || product(a.shape) > MaxValues {
		return errTooLarge
	}
	if len(s.columns) == 0 {
		s.chainLength = n
	} else if s.rows() != chains*n || s.chainLength != n {
		return fmt.Errorf("the array %s, of shape %v, does not have the %d draws of those before it", a.name, a.shape, s.chainLength)
	}
	values, indices, err := a.arrange(s.axes, chains, n)
	for element := range len(values) / (chains * n) {
		s.columns = append(s.columns, column{name: elementName(a.name, indices, element), values: values[element*chains*n:][: chains*n : chains*n]})
	}
	return err
}

// arrange reads the numbers into the order of a table: by element, then chain, then draw. It also
// returns the shape of the variable.
func (a array) arrange(along axes, chains, n int) (values []float64, shape []int, err error) {
	var stored []axis // the slowest first
	for k, stride := len(a.shape)-1, chains*n; k >= 0; k-- {
		next := axis{a.shape[k], stride}
		switch k {
		case slices.Index(along, drawAxis):
			next.stride = 1
		case slices.Index(along, chainAxis):
			next.stride = n
		default:
			stride, shape = stride*next.length, slices.Insert(shape, 0, next.length)
		}
		stored = slices.Insert(stored, 0, next)
	}
	draw := slices.Index(along, drawAxis)
	if a.fortran {
		slices.Reverse(stored)
		draw = len(stored) - 1 - draw
	}
	// The file is a series of tables, each with a row for every draw.
	tables, cells := offsets(stored[:draw]), offsets(stored[draw+1:])
	values, step := make([]float64, product(a.shape)), min(n, blockRows(len(cells)))
	block := make([]float64, step*len(cells))
	for _, table := range tables {
		for from := 0; from < n; from += step {
			rows := min(step, n-from)
			if err := a.read(block[:rows*len(cells)]); err != nil {
				return nil, nil, err
			}
			for j, cell := range cells {
				pick(values[table+cell+from:][:rows], block[j:], len(cells))
			}
		}
	}
	return values, shape, nil
}

// An axis of an array takes steps of the given stride among the arranged numbers.
type axis struct{ length, stride int }

// offsets returns the place of each combination of indices, with the last fastest.
func offsets(along []axis) []int {
	places := []int{0}
	for _, a := range along {
		finer := make([]int, 0, len(places)*a.length)
		for _, place := range places {
			for i := range a.length {
				finer = append(finer, place+i*a.stride)
			}
		}
		places = finer
	}
	return places
}

// elementName names an element of a variable, counting with the last index fastest.
func elementName(name string, shape []int, element int) string {
	indices := make([]string, len(shape))
	for k, length := range slices.Backward(shape) {
		indices[k], element = strconv.Itoa(element%length+1), element/length
	}
	return indexed(name, indices)
}

func indexed(name string, indices []string) string {
	if len(indices) == 0 {
		return name
	}
	return name + "[" + strings.Join(indices, ",") + "]"
}

func product(lengths []int) int {
	n := 1
	for _, length := range lengths {
		n *= length
	}
	return n
}
