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

// guessAxes follows the field's conventions, in which there are more draws than chains.
func (s *sheet) guessAxes(shape []int) error {
	const mostChains = 64
	switch s.axes = (axes{drawAxis}); {
	case len(shape) < 2:
		return nil
	case len(shape) == 2 && shape[0] < shape[1] && (shape[0] > mostChains || shape[1] < leastRun*shape[0]):
		return fmt.Errorf("its %d rows of %d numbers could be draws, chains or variables; say which with "+
			"--axes draw, --axes chain,draw or --axes variable,draw", shape[0], shape[1])
	case shape[0] < shape[1]: // ArviZ, NumPyro
		s.axes = axes{chainAxis, drawAxis}
	case len(shape) == 3 && shape[1] != shape[2]: // emcee, cmdstanpy, posterior; a square is taken for a matrix
		s.axes = axes{drawAxis, chainAxis}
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
	if chains*n > MaxRows || product(a.shape)+s.rows()*len(s.columns) > MaxValues {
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
	type axis struct{ length, stride, index int }
	var odometer []axis // the fastest first
	for k, stride := len(a.shape)-1, chains*n; k >= 0; k-- {
		next := axis{length: a.shape[k], stride: stride}
		switch k {
		case slices.Index(along, drawAxis):
			next.stride = 1
		case slices.Index(along, chainAxis):
			next.stride = n
		default:
			stride, shape = stride*next.length, slices.Insert(shape, 0, next.length)
		}
		odometer = append(odometer, next)
	}
	if a.fortran {
		slices.Reverse(odometer)
	}
	values = make([]float64, product(a.shape))
	block, place := make([]float64, min(len(values), 8*blockValues)), 0
	for left := len(values); left > 0 && err == nil; left -= len(block) {
		block = block[:min(left, len(block))]
		err = a.read(block)
		for _, x := range block {
			values[place] = x
			for k := range odometer {
				wheel := &odometer[k]
				if wheel.index, place = wheel.index+1, place+wheel.stride; wheel.index < wheel.length {
					break
				}
				wheel.index, place = 0, place-wheel.length*wheel.stride
			}
		}
	}
	return values, shape, err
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
