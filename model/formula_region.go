package model

import (
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// A Region gives each of some variables a range. It is safe for concurrent use.
type Region struct {
	variables []string
	function  *graph.Function
}

// NewRegion reads ranges such as x=0:inf. A bound is a formula in the variables before it, as in
// y=x:2*x, and one that is left out is infinite.
func NewRegion(ranges ...string) (*Region, error) {
	scope := formula.NewScope()
	scope.Unknown = "a bound may use only the variables of earlier ranges"
	parsed, err := parseRanges(ranges)
	if err == nil {
		err = resolveRanges(parsed, scope)
	}
	if err != nil {
		return nil, err
	}
	r := &Region{variables: scope.Names()}
	r.function, err = traceOver(r.variables, func(v formula.Values) (bounds []graph.Value, err error) {
		for _, each := range parsed {
			low, high, err := v.Bounds(each.Low, each.High)
			if err != nil {
				return nil, err
			}
			bounds = append(bounds, low, high)
		}
		return bounds, nil
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func parseRanges(texts []string) (ranges []syntax.Range, err error) {
	seen := map[string]bool{}
	for _, text := range texts {
		parsed, err := syntax.ParseRanges(syntax.Source{Name: "range", Text: text})
		if err != nil {
			return nil, err
		}
		for _, r := range parsed {
			if seen[r.Name] {
				return nil, r.Errorf("%s has two ranges", r.Name)
			}
			ranges, seen[r.Name] = append(ranges, r), true
		}
	}
	return ranges, nil
}

// resolveRanges resolves the bounds in place, and declares each variable once its own are done.
func resolveRanges(ranges []syntax.Range, scope *formula.Scope) (err error) {
	for i := range ranges {
		r := &ranges[i]
		if r.Low, err = scope.Resolve(r.Low); err != nil {
			return err
		}
		if r.High, err = scope.Resolve(r.High); err != nil {
			return err
		}
		scope.Declare(r.Name)
	}
	return nil
}

// Variables returns the names of the variables. The caller must not change the slice.
func (r *Region) Variables() []string { return r.variables }

// Bounds returns the range of variable i, and whether it is fixed. A bound that depends on other
// variables is NaN.
func (r *Region) Bounds(i int) (low, high float64, fixed bool) {
	low, lowFixed := r.function.Outputs()[2*i].Number()
	high, highFixed := r.function.Outputs()[2*i+1].Number()
	return low, high, lowFixed && highFixed
}

// Contains reports whether a point, given in the order of the variables, is within their ranges.
func (r *Region) Contains(x ...float64) bool {
	bounds := r.function.Apply(density.Numbers(x)...)
	for i := range x {
		if !(x[i] >= bounds[2*i].Float() && x[i] <= bounds[2*i+1].Float()) {
			return false
		}
	}
	return true
}

// Graph returns the bounds in the form that Carlo's other packages build into their kernels: an
// input for each variable, and as outputs the lower and then the upper bound of each.
func (r *Region) Graph() *graph.Function { return r.function }
