package cli

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/internal/drawrun"
	"github.com/carlo-mc/carlo/model"
)

// A drawSource is a source of draws, with what is to be said of how it was set up.
type drawSource struct {
	drawrun.Source
	searched [2]float64 // the range of an inversion
	verdict  diag.Verdict
}

// drawInput holds the flags that say what to draw from.
type drawInput struct {
	c               *command
	formulas        [len(formulaFlags)]string
	over, proposals []string
	hints           []float64
	method          *string
	bound           string
}

var formulaFlags = [...]struct{ name, usage string }{
	{"density", "a density, which need not be normalised"},
	{"log-density", "the logarithm of such a density"},
	{"cdf", "a cumulative distribution function"},
	{"pmf", "a mass function on whole numbers, which need not be normalised"},
}

func (c *command) drawInputFlags() *drawInput {
	in, flags := &drawInput{c: c}, c.Flags()
	for i, f := range formulaFlags {
		flags.StringVar(&in.formulas[i], f.name, "", "the `FORMULA` of "+f.usage)
	}
	flags.StringArrayVar(&in.over, "over", nil, "the `RANGE` of a variable, such as x=0:inf")
	flags.Float64SliceVar(&in.hints, "hint", nil, "`PLACES` where the search may otherwise miss mass")
	flags.Lookup("hint").DefValue = ""
	in.method = c.choiceFlag("method", []string{"invert", "reject"}, "how to draw from a formula")
	flags.StringArrayVar(&in.proposals, "proposal", nil, "the `DISTRIBUTION` that proposes the next variables, or a named one as in 'y ~ normal(0, 2)'")
	flags.StringVar(&in.bound, "bound", "", "a `NUMBER` C with formula ≤ C × proposal (default the least that is found)")
	return in
}

// source checks the flags and sets up what they describe, for n draws.
func (in *drawInput) source(args []string, n int) (*drawSource, error) {
	kind, text, given := "", "", len(args)
	for i, f := range formulaFlags {
		if in.c.given(f.name) {
			kind, text, given = f.name, in.formulas[i], given+1
		}
	}
	if given != 1 {
		return nil, badInputf("draw needs exactly one of a distribution, such as 'normal(0, 1)', --density, --log-density, --cdf or --pmf; see carlo draw --list")
	}
	if kind != "" {
		s, err := in.typed(kind, text)
		if err == nil {
			err = s.CheckWork(n)
		}
		if err = explainDrawing(err); errors.Is(err, dist.ErrBound) || errors.Is(err, dist.ErrHopeless) {
			return nil, err // the input is sound, but the method has failed
		}
		return s, badInput(err)
	}
	for _, flag := range []string{"over", "hint", "method", "proposal", "bound"} {
		if in.c.given(flag) {
			return nil, badInputf("--%s is for a formula; a named distribution is drawn exactly, and T[low, high] after it truncates it", flag)
		}
	}
	name, d, err := parseNamed(args[0])
	if err != nil {
		if f, unread := model.NewFormula(args[0]); unread == nil && len(f.Variables()) > 0 && strings.ContainsAny(args[0], "^*/") {
			return nil, badInputf("%s is a formula, not a named distribution; put --density, --log-density, --cdf or --pmf before it", args[0])
		}
		return nil, badInput(err)
	}
	if name == "" {
		name = "x"
	}
	return &drawSource{Source: drawrun.Source{Distribution: d, Names: elementNames(name, d.Shape())}}, nil
}

// explainDrawing adds the next step to an error of inversion or rejection.
func explainDrawing(err error) error {
	switch {
	case errors.Is(err, dist.ErrInvalid):
		return badInputf("%w; check the formula, and its range in --over", err)
	case errors.Is(err, dist.ErrNoMass):
		return badInputf("%w; say where it is with --hint or --over", err)
	case errors.Is(err, dist.ErrBound):
		return fmt.Errorf("%w; give a higher --bound, or a proposal with more weight there", err)
	case errors.Is(err, dist.ErrHopeless):
		return fmt.Errorf("%w; choose a proposal more like the target and with tails no lighter, or use carlo sample", err)
	}
	return err
}

// parseNamed reads a distribution, which may follow a name and a tilde.
func parseNamed(text string) (name string, d dist.Distribution, err error) {
	if before, after, found := strings.Cut(text, "~"); found {
		variable, err := model.NewFormula(before)
		if err != nil || len(variable.Variables()) != 1 || variable.Graph().Outputs()[0] != variable.Graph().Graph().Inputs()[0] {
			return "", nil, fmt.Errorf("expected one name before the ~ of %q", text)
		}
		name, text = variable.Variables()[0], strings.TrimSpace(after)
	}
	parsed, err := model.ParseDistribution(text)
	if err != nil {
		return "", nil, err
	}
	if d, err = dist.Named(parsed.Family, parsed.Args...); err != nil || math.IsInf(parsed.Low, -1) && math.IsInf(parsed.High, 1) {
		return name, d, err
	}
	univariate, ok := d.(*dist.Univariate)
	if !ok {
		return "", nil, fmt.Errorf("%s cannot be truncated", parsed.Family)
	}
	d, err = univariate.Truncate(parsed.Low, parsed.High)
	return name, d, err
}

// elementNames names the numbers of a draw as Stan does, row by row.
func elementNames(name string, shape []int) []string {
	if len(shape) == 0 {
		return []string{name}
	}
	var names []string
	for i := 1; i <= shape[0]; i++ {
		if len(shape) == 1 {
			names = append(names, fmt.Sprintf("%s[%d]", name, i))
		}
		for j := 1; len(shape) == 2 && j <= shape[1]; j++ {
			names = append(names, fmt.Sprintf("%s[%d,%d]", name, i, j))
		}
	}
	return names
}
