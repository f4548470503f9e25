package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// Bind returns the set with the columns of its tables fitted to the declarations.
//
// A column serves the variable of its name, in any letter case if that leaves no doubt. Columns
// X.1, X.2, … make the matrix X. A column of one repeated number serves a scalar. A size such as N
// that is not given is taken from the first variable that has it.
func (s *Set) Bind(decls []*syntax.Decl) (*Set, error) {
	b := binder{Set: s.clone(), declared: map[string]*syntax.Decl{}, inferred: map[string]bool{}}
	for _, d := range decls {
		b.declared[d.Name] = d
	}
	for _, name := range s.Names() {
		switch e := s.entries[name]; {
		case e.assigned && b.declared[name] == nil:
			return nil, b.undeclared(name)
		case e.column != nil && b.declared[name] == nil:
			b.noteSpare(e.column)
		}
	}
	for _, d := range decls {
		if err := b.bind(d); err != nil {
			return nil, err
		}
	}
	return b.Set, nil
}

type binder struct {
	*Set
	declared map[string]*syntax.Decl
	inferred map[string]bool
	spare    map[string][]*column // the columns that no variable has the exact name of, by lower case
}

func (b *binder) noteSpare(c *column) {
	if b.spare == nil {
		b.spare = map[string][]*column{}
	}
	key := strings.ToLower(c.name)
	b.spare[key] = append(b.spare[key], c)
}

func (b *binder) undeclared(name string) error {
	var names []string
	for declared := range b.declared {
		names = append(names, declared)
	}
	return syntax.Pos{}.Errorf("--set %s: the data block declares no %s", name, name).WithHint(syntax.Suggest(name, names))
}

// sizes returns the expression of each dimension of a type.
func sizes(t *syntax.Type) []syntax.Expr {
	if t.Kind.Base() == syntax.Matrix && len(t.Sizes) == 1 {
		return slices.Concat(t.Dims, t.Sizes, t.Sizes)
	}
	return slices.Concat(t.Dims, t.Sizes)
}

func (b *binder) bind(d *syntax.Decl) error {
	dims := sizes(d.Type)
	columns, err := b.columnsOf(d.Name, len(dims))
	if err != nil || columns == nil || len(dims) > 2 {
		return err
	}
	a := columns[0].Array
	switch len(dims) {
	case 0:
		if len(a.Values) > 0 && slices.Min(a.Values) == slices.Max(a.Values) {
			a.Shape, a.Values = nil, a.Values[:1]
		}
	case 2:
		if a, err = sideBySide(columns); err != nil {
			return err
		}
	}
	for i, dim := range dims {
		b.infer(dim, &a, i)
	}
	// Empty cells at the foot of a column must not shorten the data unnoticed.
	if gap := columns[0].gap; gap != nil && len(dims) > 0 && !b.confirms(dims[0], a.Shape[0]) {
		return fmt.Errorf("%w; if the column is meant to end there, give its size with --set", gap)
	}
	b.store(d.Name, entry{array: &a})
	return nil
}

// columnsOf returns the columns that hold a variable, if any do.
func (b *binder) columnsOf(name string, rank int) (columns []*column, err error) {
	if b.has(name) {
		if e := b.entries[name]; e.column != nil {
			return []*column{e.column}, e.fault
		}
		return nil, nil
	}
	if rank == 2 {
		if columns, err = b.numbered(name); columns != nil {
			return columns, err
		}
	}
	if c := b.find(name, name); c != nil && rank > 0 { // not for scalars: n is seldom N
		return []*column{c}, c.fault
	}
	return nil, nil
}

// find returns the spare column with a title, which is a variable's name or begins with it.
func (b *binder) find(title, name string) *column {
	candidates := b.spare[strings.ToLower(title)]
	if i := slices.IndexFunc(candidates, func(c *column) bool { return c.name == title }); i >= 0 {
		return candidates[i]
	}
	if len(candidates) != 1 {
		return nil
	}
	for other := range b.declared {
		if other != name && strings.EqualFold(other, name) && !b.has(other) {
			return nil
		}
	}
	return candidates[0]
}

// numbered returns the columns name.1, name.2 and so on, or their like.
func (b *binder) numbered(name string) (columns []*column, err error) {
	for _, form := range [...][2]string{{".", ""}, {"[", "]"}, {"[,", "]"}, {"_", ""}, {"", ""}} {
		at := func(k int) *column { return b.find(name+form[0]+strconv.Itoa(k)+form[1], name) }
		if at(0) != nil { // as pandas counts
			columns = append(columns, at(0))
		}
		k := 1
		for ; at(k) != nil; k++ {
			columns = append(columns, at(k))
		}
		if columns == nil {
			continue
		}
		for later := k + 1; later <= k+len(b.spare); later++ {
			if c := at(later); c != nil {
				return columns, fmt.Errorf("%s: there is a column %s, but none numbered %d", c.Origin, c.name, k)
			}
		}
		for _, c := range columns {
			if c.fault != nil {
				return columns, c.fault
			}
		}
		return columns, nil
	}
	return nil, nil
}

func sideBySide(columns []*column) (Array, error) {
	first, width := columns[0], len(columns)
	a := Array{Shape: []int{len(first.Values), width}, Origin: first.Origin}
	for _, c := range columns {
		if len(c.Values) != len(first.Values) {
			return a, fmt.Errorf("%s: %s has %d numbers, but %s has %d", c.Origin, c.name, len(c.Values), first.name, len(first.Values))
		}
	}
	a.Values = make([]float64, 0, len(first.Values)*width)
	for row := range first.Values {
		for _, c := range columns {
			a.Values = append(a.Values, c.Values[row])
		}
	}
	a.findFirstReal()
	a.cell = func(i int) string { return columns[i%width].Place(i / width) }
	return a, nil
}

// infer gives a size its value if it is a name that has none.
func (b *binder) infer(size syntax.Expr, a *Array, dim int) {
	if id, ok := size.(*syntax.Ident); ok && !b.has(id.Name) {
		b.inferred[id.Name] = true
		b.store(id.Name, entry{array: &Array{Values: []float64{float64(a.Shape[dim])}, FirstReal: -1, Origin: a.Origin}})
	}
}

// confirms reports whether the user has stated a size that may be n. The evaluator checks any
// that is not a plain name.
func (b *binder) confirms(size syntax.Expr, n int) bool {
	id, ok := size.(*syntax.Ident)
	return !ok || !b.inferred[id.Name] && slices.Equal(b.entries[id.Name].array.Values, []float64{float64(n)})
}
