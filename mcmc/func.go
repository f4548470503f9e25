package mcmc

import (
	"errors"
	"fmt"

	"github.com/carlo-mc/carlo/rng"
)

// A Space names the coordinates of a model that is written in plain Go.
type Space struct {
	// Dim is the number of coordinates. It may be left out if Names is given.
	Dim int
	// Names are those of the coordinates, by default x[1], x[2] and so on.
	Names []string
	// Starts, if given, are used by the chains in turn. Otherwise starts are searched for.
	Starts [][]float64
	// Expect lists functions to summarise beside the coordinates.
	Expect []Statistic
}

// A Statistic is a named function of the position.
type Statistic struct {
	Name string
	Of   func(x []float64) float64
}

func (s Space) dim() int { return max(s.Dim, len(s.Names)) }

// Describe implements [Model].
func (s Space) Describe() Description {
	d := Description{Dim: s.dim()}
	for i := range d.Dim {
		name := fmt.Sprintf("x[%d]", i+1)
		if i < len(s.Names) {
			name = s.Names[i]
		}
		d.Variables, d.Plain = append(d.Variables, Variable{name, Parameter}), append(d.Plain, i)
	}
	for _, e := range s.Expect {
		d.Variables = append(d.Variables, Variable{e.Name, Expectation})
	}
	return d
}

// Start implements [Model].
func (s Space) Start(chain int, x []float64) (complete bool, err error) {
	if len(s.Starts) == 0 {
		return false, nil
	}
	start := s.Starts[chain%len(s.Starts)]
	if len(start) != len(x) || !allFinite(start) {
		return false, fmt.Errorf("%v is not %d finite numbers", start, len(x))
	}
	copy(x, start)
	return true, nil
}

// NewOutput implements [Model].
func (s Space) NewOutput(lanes int) Output {
	position := make([]float64, s.dim())
	return func(x []float64, _ []uint64, values []float64) error {
		copy(values, x)
		for i, e := range s.Expect {
			for lane := range (rows{x, lanes}).busyLanes {
				values[(len(position)+i)*lanes+lane] = e.Of(rows{x, lanes}.copyLane(position, lane))
			}
		}
		return nil
	}
}

// A Func is a [Target] made of plain Go functions, of which one is enough. They must be pure, keep
// no slice, and be safe to call from several goroutines if the run has threads.
type Func struct {
	Space
	// LogDensity returns the log density up to a constant, and −Inf where the density is 0.
	LogDensity func(x []float64) float64
	// Gradient returns the log density too, and writes every entry of its gradient. It makes NUTS the default.
	Gradient func(x, gradient []float64) float64
}

// Describe implements [Model].
func (f Func) Describe() Description {
	d := f.Space.Describe()
	d.Smooth = f.Gradient != nil
	return d
}

// NewDensity implements [Target].
func (f Func) NewDensity(lanes int) Evaluator {
	density := f.LogDensity
	if density == nil && f.Gradient == nil {
		return func(_, _, _ []float64) error { return errors.New("the Func has neither LogDensity nor Gradient") }
	} else if density == nil {
		unused := make([]float64, f.dim())
		density = func(x []float64) float64 { return f.Gradient(x, unused) }
	}
	position := make([]float64, f.dim())
	return func(x, logDensity, _ []float64) error {
		for lane := range (rows{x, lanes}).busyLanes {
			logDensity[lane] = density(rows{x, lanes}.copyLane(position, lane))
		}
		return nil
	}
}

// NewGradient implements [Target].
func (f Func) NewGradient(lanes int) Evaluator {
	if f.Gradient == nil {
		return nil
	}
	position, slopes := make([]float64, f.dim()), make([]float64, f.dim())
	return func(x, logDensity, gradient []float64) error {
		for lane := range (rows{x, lanes}).busyLanes {
			logDensity[lane] = f.Gradient(rows{x, lanes}.copyLane(position, lane), slopes)
			rows{gradient, lanes}.setLane(lane, slopes)
		}
		return nil
	}
}

// Explain implements [Target]. A plain function gives no reasons.
func (f Func) Explain([]float64) error { return nil }

// A Conditional draws a coordinate given the others in x, and ignores that coordinate's own value.
type Conditional func(r *rng.Stream, x []float64) float64

// GibbsFuncs are [Conditionals] made of plain Go functions, one for each coordinate.
type GibbsFuncs struct {
	Space
	Conditionals []Conditional
}

// NewSweep implements [Conditionals].
func (g GibbsFuncs) NewSweep(lanes int) Sweep {
	x := make([]float64, g.dim())
	var r rng.Stream
	return func(all []float64, keys []uint64) error {
		if len(g.Conditionals) != len(x) {
			return fmt.Errorf("there are %d conditionals for %d coordinates", len(g.Conditionals), len(x))
		}
		for lane := range (rows{all, lanes}).busyLanes {
			r.Seed(keys[lane])
			rows{all, lanes}.copyLane(x, lane)
			for i, draw := range g.Conditionals {
				if x[i] = draw(&r, x); !finite(x[i]) {
					return fmt.Errorf("the conditional of coordinate %d drew %v", i+1, x[i])
				}
			}
			rows{all, lanes}.setLane(lane, x)
		}
		return nil
	}
}
