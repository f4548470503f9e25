package model

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/constraint"
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/mcmc"
)

// A DensitySpec describes a density by a formula, whose free names are its variables.
type DensitySpec struct {
	Formula string   // the density, up to a constant factor
	Log     bool     // Formula is the logarithm of the density
	Over    []string // ranges, such as x=0:inf or y=x:inf; other variables range over all reals
	Init    []string // starting values, such as x=5 or "x=5, y=8"
	Expect  []string // formulas whose expectations are wanted
}

// A Density is a target for [mcmc.Sample]. It is safe for concurrent use.
type Density struct {
	reported
	written syntax.Expr
	isLog   bool
	ranges  []syntax.Range // of every variable, in an order in which the bounds can be worked out
	smooth  bool
	signed  bool // the formula might be negative, and then the log density is +Inf
	target  *compiled
	// remote holds starts in places that random ones would miss. With onlyRemote they miss all.
	remote     [][]float64
	onlyRemote bool
}

// NewDensity compiles a density. Sampling fails if it comes upon a point where that is negative.
func NewDensity(spec DensitySpec) (*Density, error) {
	d := &Density{isLog: spec.Log}
	scope, err := d.parse(spec)
	if err != nil {
		return nil, err
	}
	var logDensity, outputs *graph.Function
	if logDensity, err = d.trace(d.logDensity); err != nil {
		return nil, err
	}
	if err = d.reported.parse(scope, spec.Init, spec.Expect); err != nil {
		return nil, err
	}
	if outputs, err = d.trace(func(v formula.Values, _ graph.Value) ([]graph.Value, error) { return d.outputs(v) }); err != nil {
		return nil, err
	}
	d.target, d.output = newCompiled(logDensity), newCompiled(outputs)
	if d.smooth, err = d.probe(logDensity); err != nil {
		return nil, err
	}
	d.findRemoteStarts(logDensity)
	return d, nil
}

// parse reads the formula and the ranges, and returns their variables.
func (d *Density) parse(spec DensitySpec) (*formula.Scope, error) {
	ranges, err := parseRanges(spec.Over)
	if err != nil {
		return nil, err
	}
	scope, ranged := formula.NewScope(), map[string]bool{}
	for _, r := range ranges {
		scope.Declare(r.Name)
		ranged[r.Name] = true
	}
	scope.Open = true
	if d.written, err = scope.Parse(spec.Formula); err != nil {
		return nil, err
	}
	if len(scope.Names()) == 0 {
		return nil, d.written.Position().Errorf("the density has no variables")
	}

	earlier := formula.NewScope()
	earlier.Unknown = "a bound may use only variables that have no range, or an earlier one"
	for _, name := range scope.Names() {
		if !ranged[name] {
			earlier.Declare(name)
			d.ranges = append(d.ranges, syntax.Range{Name: name})
		}
	}
	if err := resolveRanges(ranges, earlier); err != nil {
		return nil, err
	}
	d.ranges = append(d.ranges, ranges...)
	return d.orderVariables()
}

// orderVariables returns the variables in order of first appearance.
func (d *Density) orderVariables() (*formula.Scope, error) {
	used := formula.NewScope()
	note := func(e syntax.Expr) {
		for _, id := range formula.Variables(e) {
			used.Declare(id.Name)
		}
	}
	note(d.written)
	for _, r := range d.ranges {
		note(r.Low)
		note(r.High)
	}
	for _, r := range d.ranges {
		if used.Index(r.Name) < 0 && (formula.IsInfinite(r.Low) || formula.IsInfinite(r.High)) {
			return nil, r.Errorf("%s has an endless range, but is not in the density", r.Name).WithHint(meantBy(r.Name, used.Names()))
		}
		used.Declare(r.Name)
	}
	return used, nil
}

// meantBy returns a hint for a name that is not among the variables.
func meantBy(name string, variables []string) string {
	if i := slices.IndexFunc(variables, func(other string) bool { return strings.Contains(other, name) }); i >= 0 {
		return variables[i] + " is read as one name; write * between the factors of a product"
	}
	return syntax.Suggest(name, variables)
}

func isBounded(r syntax.Range) bool { return !formula.IsInfinite(r.Low) || !formula.IsInfinite(r.High) }

// place returns the variables that the coordinates of a position stand for.
func (d *Density) place(u []graph.Value) (v formula.Values, logJacobian graph.Value, err error) {
	v = formula.Values{}
	for i, r := range d.ranges {
		low, high, err := v.Bounds(r.Low, r.High)
		if err == nil && low == high {
			err = r.Errorf("the range of %s is a single point", r.Name)
		}
		if err != nil {
			return nil, logJacobian, err
		}
		x, log := constraint.Bound(u[i], low, high)
		v[r.Name], logJacobian = x, logJacobian.Add(log)
	}
	return v, logJacobian, nil
}

// trace returns a function of the position.
func (d *Density) trace(build func(v formula.Values, logJacobian graph.Value) ([]graph.Value, error)) (f *graph.Function, err error) {
	f = graph.Trace(len(d.ranges), func(u []graph.Value) (y []graph.Value) {
		v, logJacobian, failure := d.place(u)
		if err = failure; err == nil {
			y, err = build(v, logJacobian)
		}
		return y
	})
	return f, err
}

func (d *Density) logDensity(v formula.Values, logJacobian graph.Value) ([]graph.Value, error) {
	log, err := v.Scalar(d.written)
	var negative graph.Cond
	if err == nil && !d.isLog {
		log, negative, err = v.Log(d.written)
	}
	d.signed = negative != graph.Bool(false)
	return []graph.Value{negative.Select(graph.Const(math.Inf(1)), log.Add(logJacobian))}, err
}

// Describe implements [mcmc.Model].
func (d *Density) Describe() mcmc.Description {
	about := mcmc.Description{Dim: len(d.ranges), Variables: d.variables, Smooth: d.smooth, Cost: d.target.cost()}
	for i, r := range d.ranges {
		if !isBounded(r) {
			about.Plain = append(about.Plain, i)
		}
	}
	return about
}

// NewDensity implements [mcmc.Target].
func (d *Density) NewDensity(lanes int) mcmc.Evaluator {
	return d.guard(d.target.newDensity(lanes), lanes)
}

// NewGradient implements [mcmc.Target].
func (d *Density) NewGradient(lanes int) mcmc.Evaluator {
	return d.guard(d.target.newGradient(lanes), lanes)
}

// guard turns a log density of +Inf into an error where the density is negative, and otherwise,
// as at a pole, into a rejection.
func (d *Density) guard(evaluate mcmc.Evaluator, lanes int) mcmc.Evaluator {
	u := make([]float64, len(d.ranges))
	return func(x, logDensity, gradient []float64) error {
		if err := evaluate(x, logDensity, gradient); err != nil {
			return err
		}
		for lane, log := range logDensity[:lanes] {
			if log > math.MaxFloat64 && !math.IsNaN(x[lane]) {
				for i := range u {
					u[i] = x[i*lanes+lane]
				}
				if err := d.refuseNegative(u); err != nil {
					return err
				}
				logDensity[lane] = math.NaN()
			}
		}
		return nil
	}
}

// ErrNegative is in the error for a density that is negative somewhere.
var ErrNegative = errors.New("the density is negative")

type negativeError struct{ error }

func (e negativeError) Unwrap() []error { return []error{e.error, ErrNegative} }

// refuseNegative returns an error if the density is negative at a position. It first steps back
// from the bounds, where rounding alone can change the sign of 1 − x − y.
func (d *Density) refuseNegative(position []float64) error {
	const nearBound = 20
	if !d.signed {
		return nil
	}
	u := slices.Clone(position)
	for i, r := range d.ranges {
		if isBounded(r) {
			u[i] = min(max(u[i], -nearBound), nearBound)
		}
	}
	v, logJacobian, err := d.place(density.Numbers(u))
	if err != nil || math.IsNaN(logJacobian.Float()) {
		return nil
	}
	if _, negative, _ := v.Log(d.written); negative == graph.Bool(false) {
		return nil
	}
	fault := syntax.Start(d.written).Errorf("%v", ErrNegative)
	fault.Hint = "give its variables ranges, as in --over x=0:inf, or multiply it by a condition such as (x > 0)"
	return negativeError{d.at(fault, v)}
}

// Explain implements [mcmc.Target].
func (d *Density) Explain(x []float64) error {
	v, _, err := d.place(density.Numbers(x))
	if err != nil {
		return err
	}
	if err := d.refuseNegative(x); err != nil {
		return err
	}
	log, _, _ := v.Log(d.written)
	if !d.isLog && math.IsInf(log.Float(), -1) {
		return d.at(syntax.Start(d.written).Errorf("the density is 0"), v)
	}
	if err := v.Explain(d.written); err != nil {
		return d.at(err, v)
	}
	return nil
}
