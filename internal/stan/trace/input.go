package trace

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/data"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

func refuse(format string, args ...any) { panic(halt{fmt.Errorf(format, args...)}) }

// read defines a variable from the value of its name in the set, and reports whether there is one.
func (m *machine) read(d *declaration, set *data.Set) bool {
	shape := d.shape(m, d.typ)
	given, err := set.Get(d.name)
	if err != nil {
		panic(halt{err})
	}
	var elems []graph.Value
	if given != nil {
		elems = d.convert(d.name, given, nil, shape)
	} else if shape.Size > 0 {
		return false
	}
	m.frame[d.slot] = variable{value.Of(shape, elems), always}
	m.validate(d, func(offset int) string {
		if given.Members != nil {
			return given.Origin
		}
		return given.Place(offset)
	})
	return true
}

// convert returns the scalars of an array, with the outer sizes, of values of the shape.
func (d *declaration) convert(name string, a *data.Array, outer []int, s *value.Shape) []graph.Value {
	sizes := append(slices.Clone(outer), s.Dims()...)
	empty := slices.Contains(sizes, 0)
	switch {
	case empty && slices.Contains(a.Shape, 0):
		return nil
	case !sameSizes(a, sizes):
		refuse("%s: %s is %s, but %v declares %v", a.Origin, name, describe(a.Shape), d.at, s)
	case (a.Members != nil) != (s.Kind == value.Tuple) || len(a.Members) != len(s.Element().Parts):
		refuse("%s: %s has %d fields, but %v declares %v", a.Origin, name, len(a.Members), d.at, s)
	case a.Members != nil:
		return d.convertTuples(name, a, sizes, s.Element())
	case s.Kind == value.Int && a.FirstReal >= 0:
		i := a.FirstReal
		number := fmt.Sprint(a.Values[i])
		if !strings.ContainsAny(number, ".eNI") {
			number += ".0"
		}
		refuse("%s: %s%s is %s, but %v declares an int", a.Place(i), name, a.Subscript(i), number, d.at)
	}
	elems := make([]graph.Value, len(a.Values))
	for i, x := range a.Values {
		if s.Kind == value.Int {
			if x < math.MinInt32 || x > math.MaxInt32 {
				refuse("%s: %s%s is %.0f, which is too large for an int", a.Place(i), name, a.Subscript(i), x)
			}
			x += 0 // no int is −0
		}
		elems[i] = graph.Const(x)
	}
	return elems
}

func (d *declaration) convertTuples(name string, a *data.Array, sizes []int, tuple *value.Shape) []graph.Value {
	elems := make([]graph.Value, value.ArrayShape(tuple, sizes...).Size)
	for i, field := range tuple.Parts {
		values := d.convert(fmt.Sprintf("%s.%d", name, i+1), a.Members[i], sizes, field)
		for start := tuple.Offset(i); len(values) > 0; start += tuple.Size {
			values = values[copy(elems[start:], values[:field.Size]):]
		}
	}
	return elems
}

func sameSizes(a *data.Array, sizes []int) bool {
	if !a.Loose {
		return slices.Equal(a.Shape, sizes)
	}
	longer := func(sizes []int) []int {
		return slices.DeleteFunc(slices.Clone(sizes), func(n int) bool { return n == 1 })
	}
	return slices.Equal(longer(a.Shape), longer(sizes))
}

func describe(sizes []int) string {
	switch len(sizes) {
	case 0:
		return "a single value"
	case 1:
		return fmt.Sprintf("a list of %d", sizes[0])
	default:
		return "a " + strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", " × ") + " array"
	}
}

// readData defines every variable of the data block.
func (m *machine) readData(set *data.Set) {
	for _, d := range m.program.data.declared {
		if m.read(d, set) {
			continue
		}
		hint := "give it in the data"
		if len(set.Names()) == 0 {
			hint = "name a data file with --data, or give a value with --set"
		}
		unused := slices.DeleteFunc(slices.Clone(set.Names()), m.program.declares)
		if near := syntax.Suggest(d.name, unused); near != "" {
			hint = "the data has " + strings.TrimSuffix(strings.TrimPrefix(near, "did you mean "), "?")
		}
		panic(d.at.Errorf("no value is given for %s", d.name).WithHint(hint))
	}
}

// declares reports whether a variable at the top level of a block has the name.
func (p *Program) declares(name string) bool {
	all := slices.Concat(p.data.declared, p.transformedData.declared, p.parameters.declared,
		p.transformedParameters.declared, p.generatedQuantities.declared)
	return slices.ContainsFunc(all, func(d *declaration) bool { return d.name == name })
}

// Start overwrites the coordinates of the parameters that the set gives, and reports whether it
// gives them all. The others keep their coordinates.
func (b *Model) Start(set *data.Set, x []float64) (complete bool, err error) {
	m := b.newMachine()
	var names []string
	for _, d := range m.program.parameters.declared {
		names = append(names, d.name)
	}
	for _, name := range set.Names() {
		if !m.program.declares(name) && !strings.HasSuffix(name, "__") {
			return false, syntax.Pos{}.Errorf("a start is given for %s, which is not a parameter", name).WithHint(syntax.Suggest(name, names))
		}
	}
	if len(set.Names()) > 0 && !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(set.Names(), name) }) {
		return false, fmt.Errorf("a start is given for %s, but only parameters can be given one", set.Names()[0])
	}
	complete = true
	err = m.run(func() {
		for _, d := range m.program.parameters.declared {
			if !m.read(d, set) {
				complete = false
				m.constrain(d, taker(&x))
				continue
			}
			for _, u := range m.unconstrain(d, nil) {
				if u.IsFinite() != always {
					panic(d.at.Errorf("the start of %s must be finite, and not on the edge of its constraint", d.name))
				}
				x[0], x = u.Float(), x[1:]
			}
		}
	})
	return complete, err
}
