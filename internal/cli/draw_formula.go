package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/internal/drawrun"
	"github.com/carlo-mc/carlo/model"
)

// A typedTarget is a formula to draw from.
type typedTarget struct {
	kind      string // its flag
	function  dist.Function
	variables []string // those of the region come first
	region    *model.Region
}

// bounds returns the least and greatest values of a variable.
func (t *typedTarget) bounds(i int) (low, high float64) {
	if i >= len(t.region.Variables()) {
		return math.Inf(-1), math.Inf(1)
	}
	return dist.Extent(t.region, i)
}

func newTypedTarget(kind, text string, over []string) (*typedTarget, error) {
	region, err := model.NewRegion(over...)
	if err != nil {
		return nil, err
	}
	formula, err := model.NewFormula(text)
	if err != nil {
		return nil, err
	}
	t := &typedTarget{kind: kind, region: region, variables: slices.Clone(region.Variables())}
	for _, name := range formula.Variables() {
		// Beside other variables, e is the constant unless it has a range.
		if !slices.Contains(t.variables, name) && (name != "e" || len(t.variables) == 0 && len(formula.Variables()) == 1) {
			t.variables = append(t.variables, name)
		}
	}
	if len(t.variables) == 0 {
		t.variables = []string{"x"}
	}
	if !slices.Equal(t.variables, formula.Variables()) {
		if formula, err = model.NewFormula(text, t.variables...); err != nil {
			return nil, err
		}
	}
	if t.function = dist.Formula(formula); kind == "log-density" {
		t.function = t.function.Exp()
	}
	return t, nil
}

func (in *drawInput) typed(kind, text string) (*drawSource, error) {
	t, err := newTypedTarget(kind, text, in.over)
	if err != nil {
		return nil, err
	}
	rejecting := len(in.proposals) > 0 || in.c.given("bound")
	switch {
	case kind == "cdf" && (rejecting || *in.method == "reject"):
		return nil, errors.New("accept–reject sampling needs --density or --pmf; a CDF is inverted")
	case *in.method == "invert" && rejecting:
		return nil, errors.New("--proposal and --bound are for --method reject")
	case len(t.variables) > 1 && (kind == "cdf" || *in.method == "invert"):
		return nil, fmt.Errorf("inversion needs one variable, but there are %s", strings.Join(t.variables, ", "))
	case !rejecting && *in.method != "reject" && len(t.variables) == 1:
		return t.invert(in.hints)
	case len(in.hints) > 0:
		return nil, errors.New("--hint is for inversion")
	}
	var bound float64
	if in.c.given("bound") {
		if bound, err = parseBound(in.bound); err != nil {
			return nil, err
		}
	}
	return t.reject(in.proposals, bound)
}

// parseBound reads a positive number, which may be a formula such as 135/64.
func parseBound(text string) (float64, error) {
	f, err := model.NewFormula(text)
	if err != nil {
		return 0, fmt.Errorf("--bound: %w", err)
	}
	var at []float64
	if slices.Equal(f.Variables(), []string{"e"}) {
		at = []float64{math.E}
	}
	if bound, err := f.At(at...); err == nil && bound > 0 {
		return bound, nil
	}
	return 0, fmt.Errorf("--bound is %s, but must be a positive number", text)
}

func (t *typedTarget) invert(hints []float64) (*drawSource, error) {
	s, method := &drawSource{Source: drawrun.Source{Names: t.variables}}, dist.InvertDensity
	switch t.kind {
	case "cdf":
		method = dist.InvertCDF
	case "pmf":
		method = dist.InvertMass
	}
	low, high := t.bounds(0)
	inverse, err := method(t.function, low, high, hints...)
	if t.kind == "pmf" && len(t.region.Variables()) == 0 && errors.Is(err, dist.ErrInvalid) {
		for _, low = range []float64{0, 1} {
			if inverse, err = method(t.function, low, high, hints...); err == nil {
				s.verdict.Notef("The formula is no mass function on all whole numbers, so %s runs from %v.", t.variables[0], low)
				break
			}
		}
	}
	if err != nil {
		return nil, err
	}
	s.Distribution, s.searched = inverse, [2]float64{low, high}
	if rise := math.Exp(inverse.LogMass()); t.kind == "cdf" && rise < 1-1e-9 {
		s.verdict.Notef("The CDF rises by only %.6g over the range, so the draws are from the distribution truncated to it.", rise)
	}
	return s, nil
}

func (t *typedTarget) reject(texts []string, bound float64) (*drawSource, error) {
	proposal, err := t.proposal(texts)
	if err != nil {
		return nil, err
	}
	r, err := dist.NewRejection(t.function, dist.RejectionSettings{Proposal: proposal, Bound: bound, Region: t.region})
	return &drawSource{Source: drawrun.Source{Rejection: r, Names: t.variables}}, err
}

// proposal gives each variable the proposal that names it, or else the next that has no name, or
// else a uniform one over its range.
func (t *typedTarget) proposal(texts []string) ([]dist.Distribution, error) {
	named := map[string]dist.Distribution{}
	var unnamed, parts []dist.Distribution
	for _, text := range texts {
		name, d, err := parseNamed(text)
		switch {
		case err != nil:
			return nil, err
		case d.Discrete() != (t.kind == "pmf"):
			return nil, fmt.Errorf("the proposal %s does not suit --%s: whole numbers need --pmf, and a continuous proposal --density", text, t.kind)
		case name == "":
			unnamed = append(unnamed, d)
		case !slices.Contains(t.variables, name) || named[name] != nil || d.Shape() != nil:
			return nil, fmt.Errorf("the proposal %s must be the only one for a single variable among %s", text, strings.Join(t.variables, ", "))
		default:
			named[name] = d
		}
	}
	for i := 0; i < len(t.variables); {
		d := named[t.variables[i]]
		delete(named, t.variables[i])
		if d == nil && len(unnamed) > 0 {
			d, unnamed = unnamed[0], unnamed[1:]
		} else if d == nil {
			var err error
			if d, err = t.uniform(i); err != nil {
				return nil, err
			}
		}
		parts, i = append(parts, d), i+len(elementNames("", d.Shape()))
	}
	if len(unnamed)+len(named) > 0 {
		return nil, fmt.Errorf("there are more proposals than the variables %s", strings.Join(t.variables, ", "))
	}
	return parts, nil
}

func (t *typedTarget) uniform(i int) (dist.Distribution, error) {
	low, high := t.bounds(i)
	switch {
	case !(high-low < math.Inf(1)) && len(t.variables) > 1:
		return nil, fmt.Errorf("%s needs a --proposal, or a finite range in --over, since the variables are %s; "+
			"write a number for any that is a constant, or try carlo sample", t.variables[i], strings.Join(t.variables, ", "))
	case !(high-low < math.Inf(1)):
		return nil, fmt.Errorf("%s needs a --proposal, or a finite range in --over", t.variables[i])
	case t.kind == "pmf":
		return dist.NewDiscreteRange(math.Ceil(low), math.Floor(high))
	default:
		return dist.NewUniform(low, high)
	}
}
