package library

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/carlo-mc/carlo/internal/density"
)

// A table maps names to functions.
type table map[string]*Function

// def adds an overload; see [parseSignature]. The first that fits a call is taken.
func (t table) def(name, signature string, b body) *overload {
	f := t[name]
	if f == nil {
		f = &Function{Name: name}
		t[name] = f
	}
	f.overloads = append(f.overloads, overload{text: signature, body: b})
	return &f.overloads[len(f.overloads)-1]
}

// alias gives a function that is fully defined another name.
func (t table) alias(name, original string) {
	t[name] = &Function{Name: name, Random: t[original].Random, overloads: slices.Clone(t[original].overloads)}
}

// A shelf returns a table, which it builds when first asked. A name stands on one shelf only.
type shelf func() table

func shelve(subjects ...func(table)) shelf {
	return sync.OnceValue(func() table {
		t := table{}
		for _, subject := range subjects {
			subject(t)
		}
		return t
	})
}

// shelves holds all but the univariate families, with the commonest first, so that a short program
// builds few of them.
var shelves = []shelf{
	shelve(operators),
	shelve(scalars, reductions),
	shelve(containers, builders),
	shelve(matrices, factorisations, kernels),
	shelve(linearModels, multivariate, categories),
	shelve(sorting, sparse, special, series, wiener, solvers, transforms),
}

// families has a shelf for each univariate family.
var families = sync.OnceValue(func() map[string]shelf {
	byName := make(map[string]shelf, len(density.Families()))
	for _, f := range density.Families() {
		byName[f.Name] = shelve(func(t table) { univariate(t, f) })
	}
	return byName
})

// Lookup returns the function of a name, or nil. An operator's name is its symbol, such as "+",
// ".*" or "'".
func Lookup(name string) *Function {
	for end := strings.LastIndexByte(name, '_'); end > 0; end = strings.LastIndexByte(name[:end], '_') {
		if family, ok := families()[name[:end]]; ok && family()[name] != nil {
			return family()[name]
		}
	}
	for _, s := range shelves {
		if f := s()[name]; f != nil {
			return f
		}
	}
	return nil
}

// Density returns the function that y ~ family(…) calls, or nil.
func Density(family string) *Function {
	if f := density.Lookup(family); f == nil || !f.Discrete {
		if continuous := Lookup(family + "_lupdf"); continuous != nil {
			return continuous
		}
	}
	return Lookup(family + "_lupmf")
}

// Names returns the name of each function and operator, in order.
func Names() []string {
	var names []string
	for _, s := range slices.AppendSeq(slices.Clone(shelves), maps.Values(families())) {
		names = slices.AppendSeq(names, maps.Keys(s()))
	}
	slices.Sort(names)
	return names
}
