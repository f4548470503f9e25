package model

import (
	"errors"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/rng"
)

// A ConditionalSpec describes a distribution by that of each variable given all the others.
type ConditionalSpec struct {
	Conditionals []string // such as x ~ normal(0.8*y, 0.6), in the order of a sweep
	Init         []string // starting values, such as x=5 or "x=5, y=8"
	Expect       []string // formulas whose expectations are wanted
}

// Conditionals are a model for Gibbs sampling by [mcmc.Sample]. They are safe for concurrent use.
type Conditionals struct {
	reported
	distributions []syntax.Distribution
	sweep         *compiled // from the variables, then words of random bits
	words         int
	pairs         [][2]int // of variables of which one depends on the other
}

// NewConditionals compiles full conditionals. [Conditionals.Verdict] says whether they fit
// together.
func NewConditionals(spec ConditionalSpec) (*Conditionals, error) {
	tildes, err := parseTildes(spec.Conditionals)
	if err != nil {
		return nil, err
	}
	if len(tildes) == 0 {
		return nil, errors.New("no conditional distribution is given")
	}
	c, scope := &Conditionals{}, formula.NewScope()
	scope.Unknown = "give it a conditional distribution too"
	for _, t := range tildes {
		scope.Declare(syntax.Root(t.X).Name)
	}
	for i, t := range tildes {
		if err := c.add(scope, i, t.Distribution); err != nil {
			return nil, err
		}
	}
	if err := c.parse(scope, spec.Init, spec.Expect); err != nil {
		return nil, err
	}
	outputs, err := traceOver(c.names, c.outputs)
	if err != nil {
		return nil, err
	}
	sweep, err := traceOver(c.names, func(v formula.Values) ([]graph.Value, error) {
		err := c.redraw(v, random.From(v[c.names[0]].Graph().Input))
		return v.Of(c.names), err
	})
	if err != nil {
		return nil, err
	}
	c.output, c.sweep, c.words = newCompiled(outputs), newCompiled(sweep), len(sweep.Graph().Inputs())-len(c.names)
	return c, nil
}

// add resolves the conditional of variable i.
func (c *Conditionals) add(scope *formula.Scope, i int, written syntax.Distribution) error {
	d, err := scope.ResolveDistribution(written)
	if err != nil {
		return err
	}
	c.distributions = append(c.distributions, d)
	for _, e := range slices.Concat(d.Args, []syntax.Expr{d.Low, d.High}) {
		for _, id := range formula.Variables(e) {
			j := scope.Index(id.Name)
			if j == i {
				return id.Errorf("the conditional distribution of %s cannot depend on %[1]s itself", id.Name)
			}
			if pair := [2]int{min(i, j), max(i, j)}; len(c.pairs) < mostPairs && !slices.Contains(c.pairs, pair) {
				c.pairs = append(c.pairs, pair)
			}
		}
	}
	return nil
}

// redraw makes one sweep.
func (c *Conditionals) redraw(v formula.Values, source *random.Source) error {
	for i, name := range c.names {
		law, err := v.Law(c.distributions[i])
		if err != nil {
			return err
		}
		v[name] = law.Draw(source, law.Values...)
	}
	return nil
}

// Describe implements [mcmc.Model].
func (c *Conditionals) Describe() mcmc.Description {
	return mcmc.Description{Dim: len(c.names), Variables: c.variables, Cost: c.sweep.cost()}
}

// Start implements [mcmc.Model]. A random position may be no value of the variables, such as a
// negative scale, so those that are not given come from a sweep that succeeds.
func (c *Conditionals) Start(_ int, x []float64) (complete bool, err error) {
	const tries = 20
	stream := rng.New(math.Float64bits(x[0]))
	guesses := [...]func(i int) float64{
		func(i int) float64 { return x[i] },
		func(int) float64 { return stream.Float64() },
		func(int) float64 { return 1 },
		func(int) float64 { return math.Ceil(30 * stream.Float64()) },
	}
	for try := range tries * len(guesses) {
		v := formula.Values{}
		for i, name := range c.names {
			guess := guesses[try%len(guesses)]
			if try >= len(guesses) { // mix the kinds
				guess = guesses[stream.Uint64()%uint64(len(guesses))]
			}
			v[name] = graph.Const(guess(i))
		}
		c.setStarts(v)
		if err = c.redraw(v, random.Numbers(stream)); err != nil {
			err = c.at(err, v)
			continue
		}
		c.setStarts(v)
		for i, name := range c.names {
			x[i] = v[name].Float()
		}
		return len(c.starts) == len(x), nil
	}
	return false, syntax.At(syntax.Pos{}, err).WithHint("give valid starting values with --init")
}

func (c *Conditionals) setStarts(v formula.Values) {
	for name, start := range c.starts {
		v[name] = graph.Const(start.value)
	}
}

// NewSweep implements [mcmc.Conditionals].
func (c *Conditionals) NewSweep(lanes int) mcmc.Sweep {
	size := len(c.names) * lanes
	m, in := c.sweep.newValues(lanes), kernel.Aligned(size+c.words*lanes)
	var stream rng.Stream
	return func(x []float64, keys []uint64) error {
		copy(in, x[:size])
		for lane, key := range keys[:lanes] {
			stream.Seed(key)
			for i := size + lane; i < len(in); i += lanes {
				in[i] = math.Float64frombits(stream.Uint64())
			}
		}
		m.Run(1, in, x)
		for i, drawn := range x[:size] {
			if drawn-drawn != 0 && !math.IsNaN(in[i%lanes]) {
				return c.explain(i/lanes, in[i%lanes:], x[i%lanes:], lanes)
			}
		}
		return nil
	}
}

// explain says why variable i could not be drawn, given a lane before and after its sweep.
func (c *Conditionals) explain(i int, before, after []float64, lanes int) error {
	x := make([]float64, len(c.names))
	for k := range x {
		if x[k] = before[k*lanes]; k < i {
			x[k] = after[k*lanes]
		}
	}
	d := c.distributions[i]
	_, err := formula.Bind(c.names, density.Numbers(x)).Law(d)
	if err == nil || slices.Max(x) > 1e150 || slices.Min(x) < -1e150 {
		err = d.FamilyPos.Errorf("the draw of %s is %v", c.names[i], after[i*lanes]).WithHint("the conditionals may have no proper joint distribution")
	}
	return atPoint(err, c.names, x)
}

func parseTildes(statements []string) ([]*syntax.Tilde, error) {
	tildes, seen := make([]*syntax.Tilde, len(statements)), map[string]bool{}
	for i, text := range statements {
		t, err := syntax.ParseTilde(syntax.Source{Name: "distribution", Text: text})
		if err != nil {
			return nil, err
		}
		id := syntax.Root(t.X)
		if seen[id.Name] {
			return nil, id.Errorf("%s has two distributions", id.Name)
		}
		tildes[i], seen[id.Name] = t, true
	}
	return tildes, nil
}
