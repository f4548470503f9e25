package mcmc

// A Model is a space of positions, with the variables that a position stands for. [Sample] needs
// it to be a [Target] or [Conditionals] as well, unless it has no dimensions.
//
// A model is safe for concurrent use; each function that its New methods return serves one
// goroutine. These functions work on rows of lanes: coordinate i of a lane is x[i*lanes+lane].
// They keep no slice, and a lane's result depends neither on other lanes nor on their number. A
// lane whose first coordinate is NaN is idle: its results are ignored, so it may be skipped.
//
// If a model has a method Verdict() diag.Verdict, what it finds is added to the run's verdict. That
// must not depend on the run: an [Output] reports faults of draws as [DrawErrors].
type Model interface {
	Describe() Description
	// NewOutput returns the map from positions to the variables.
	NewOutput(lanes int) Output
	// Start overwrites the coordinates of the random position x that the user has given for a
	// chain, counted from 0. It reports whether it gave them all.
	Start(chain int, x []float64) (complete bool, err error)
}

// A Description is what a sampler needs to know of a model in advance.
type Description struct {
	// Dim is the number of coordinates. Each ranges over the real line. With none, the model is
	// a simulation: only its outputs are drawn.
	Dim       int
	Variables []Variable
	// Copies lists, in order, further variables that only repeat one of those. They are not
	// output, stored or summarised again.
	Copies []Copy
	// Smooth says that the density has a gradient, and no walls or steps that it fails to show.
	Smooth bool
	// Cost is roughly the number of arithmetic operations in a gradient, or 0 if unknown. It
	// decides how much the sampler spends on its metric, so it must not depend on the machine.
	Cost int
	// Plain lists the coordinates that are parameters as they stand, with no transform. In a
	// small model, some chains start far out along these, in search of other modes. If there are
	// none, coordinates are taken to be logarithms of distances from bounds.
	Plain []int
}

// A Variable is one scalar output of a model.
type Variable struct {
	Name string // such as beta[1,2]
	Role Role
}

// A Copy is a derived variable that equals Variables[Of] in every draw. At is its place among all
// the variables, copies included.
type Copy struct {
	Name   string
	At, Of int
}

// Names returns the names of all the variables, copies included.
func (d Description) Names() []string {
	names := make([]string, len(d.Variables))
	for i, v := range d.Variables {
		names[i] = v.Name
	}
	return withCopies(names, d.Copies, func(_, name string) string { return name })
}

// withCopies returns an item for each variable, given those of the variables that are not copies.
func withCopies[T any](items []T, copies []Copy, rename func(original T, name string) T) []T {
	all := make([]T, 0, len(items)+len(copies))
	for i, c := range copies {
		all = append(all, items[len(all)-i:c.At-i]...)
		all = append(all, rename(items[c.Of], c.Name))
	}
	return append(all, items[len(all)-len(copies):]...)
}

// A Role says what a variable is to the verdict.
type Role uint8

// The roles of variables.
const (
	// Parameter is a coordinate on the user's scale. It must reach the wanted ESS.
	Parameter Role = iota
	// Expectation is a function that the user asked for. It must reach the wanted ESS, unless
	// it is constant.
	Expectation
	// Derived is only reported: a transformed parameter, a generated quantity, or an entry of
	// a parameter that is constant by construction, such as a correlation matrix's diagonal.
	Derived
)

// An Output writes a row of values for each variable. Any randomness of a lane comes from its key
// alone, a well-mixed hash of the seed, chain and iteration. An error ends the run.
type Output func(x []float64, keys []uint64, values []float64) error

// A Target is a model with a log density, known up to a constant, and Jacobian included.
type Target interface {
	Model
	// NewDensity returns an evaluator that ignores its gradient argument.
	NewDensity(lanes int) Evaluator
	// NewGradient returns an evaluator of the log density and its gradient, or nil if there is
	// no gradient.
	NewGradient(lanes int) Evaluator
	// Explain says why the log density at one position is not finite, naming the line and the
	// value at fault. It may be slow. It returns nil if it finds no cause.
	Explain(x []float64) error
}

// An Evaluator writes one row of log densities, and a row of the gradient for each coordinate.
// A log density of −Inf or NaN rejects that point. An error ends the run.
type Evaluator func(x, logDensity, gradient []float64) error

// Conditionals are a model given by its full conditional distributions, for Gibbs sampling.
type Conditionals interface {
	Model
	NewSweep(lanes int) Sweep
}

// A Sweep redraws each coordinate in turn, in place, given the others. Keys are as for [Output].
// An error, such as an invalid argument of a distribution, ends the run.
type Sweep func(x []float64, keys []uint64) error
