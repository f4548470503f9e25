package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/model"
)

// An expectInput holds the flags that say how the variables are distributed.
type expectInput struct {
	*estimateInput
	variables           []string
	density, logDensity string
}

func expectCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "expect FORMULA --var 'x ~ DISTRIBUTION'...",
		Short: "Estimate a mean or the probability of an event, however rare",
		Long: `Expect estimates the mean of a formula of random variables, with its sd and quantiles, or the
probability that a condition holds. A parameter may use earlier variables.

A pilot run chooses the method, and searches for every way in which a rare event can happen.
With --density in place of --var, points from --proposal get self-normalised weights.`,
		Example: `  carlo expect 'z > 5' --var 'z ~ normal(0, 1)'
  carlo expect 'z > 5' --var 'z ~ normal(0, 1)' --proposal 'z ~ normal(5, 1)' -n 1e4
  carlo expect 'load > strength' --var 'strength ~ weibull(10, 100)' --var 'load ~ gumbel(30, 3)'
  carlo expect 'x*y' --var 'x, y ~ multi_normal([1, 2], [[9, 3], [3, 4]])'
  carlo expect 'x^2' --density 'exp(-x^4)' --proposal 'x ~ normal(0, 1)'`,
		Args: usage.Arguments(1, 1, "a formula"),
	}, withSeed|withThreads|withFormula|withReport|withShards|withCheckpoint)
	in := &expectInput{}
	c.Flags().StringArrayVar(&in.variables, "var", nil, "a variable and its `DISTRIBUTION`, such as 'z ~ normal(0, 1)'")
	c.Flags().StringVar(&in.density, "density", "", "the density of the variables up to a constant, as a `FORMULA`; needs --proposal")
	c.Flags().StringVar(&in.logDensity, "log-density", "", "the logarithm of that density, as a `FORMULA`")
	in.estimateInput = c.estimateFlags()
	c.allowOneOf("var", "density", "log-density")
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		job, err := in.expectation(args[0])
		if err != nil {
			return nil, badInput(err)
		}
		return c.estimate(ctx, job)
	})
}

func (in *expectInput) expectation(text string) (*estimateJob, error) {
	read := in.named
	if in.density != "" || in.logDensity != "" {
		read = in.unnormalised
	}
	names, of, proposal, err := read()
	if err != nil {
		return nil, err
	}
	f, err := model.NewFormula(text, names...)
	if err != nil {
		return nil, err
	}
	job := &estimateJob{name: "Probability", variables: names, problem: estimate.Expectation(estimate.Formula(f), of)}
	job.settings, err = in.settings(names)
	if job.settings.Proposal = proposal; !f.IsEvent() {
		job.name, job.settings.Quantiles = "Mean", spreadProbabilities
	}
	return job, err
}

func (in *expectInput) named() (names []string, of, proposal estimate.Variables, err error) {
	if len(in.variables) == 0 {
		return nil, of, proposal, errors.New("expect needs a distribution for each variable, such as --var 'z ~ normal(0, 1)'")
	}
	joint, err := model.NewJoint(in.variables...)
	if err != nil {
		return nil, of, proposal, err
	}
	if len(in.proposals) > 0 {
		other, err := joint.With(in.proposals...)
		if err != nil {
			return nil, of, proposal, err
		}
		proposal = estimate.Joint(other)
	}
	return joint.Variables(), estimate.Joint(joint), proposal, nil
}

func (in *expectInput) unnormalised() (names []string, of, proposal estimate.Variables, err error) {
	if len(in.proposals) == 0 {
		return nil, of, proposal, errors.New("a density needs a --proposal for each variable; carlo sample --expect needs none")
	}
	joint, err := model.NewJoint(in.proposals...)
	if err != nil {
		return nil, of, proposal, err
	}
	f, err := model.NewFormula(in.density+in.logDensity, joint.Variables()...)
	if err != nil {
		return nil, of, proposal, err
	}
	if in.density != "" {
		f = f.Log()
	}
	return joint.Variables(), estimate.Unnormalised(estimate.Formula(f)), estimate.Joint(joint), nil
}
