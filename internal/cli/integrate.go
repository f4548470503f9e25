package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/model"
)

func integrateCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "integrate FORMULA --over x=LOW:HIGH...",
		Short: "Estimate an integral, with its error",
		Long: `Integrate estimates the integral of a formula, or the volume in which a condition holds. Each
variable needs a range. A bound may be infinite, or use the variables of earlier ranges.

A pilot run chooses the method, and searches for peaks, poles and mass that lies far out.`,
		Example: `  carlo integrate 'x^2 + y^2 < 1' --over x=-1:1 --over y=-1:1
  carlo integrate 'x*exp(-y)' --over x=0:inf --over y=x:inf --rel-error 1e-6
  carlo integrate 'exp(x)' --over x=0:1 --method plain -n 1e5 --control 'x = 1/2'`,
		Args: usage.Arguments(1, 1, "a formula"),
	}, withSeed|withThreads|withFormula|withReport|withShards|withCheckpoint)
	over := c.Flags().StringArray("over", nil, "the `RANGE` of a variable, such as x=0:inf")
	in := c.estimateFlags()
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		job, err := in.integral(args[0], *over)
		if err != nil {
			return nil, badInput(err)
		}
		return c.estimate(ctx, job)
	})
}

func (in *estimateInput) integral(text string, ranges []string) (*estimateJob, error) {
	if len(ranges) == 0 {
		return nil, errors.New("integrate needs a range for each variable, such as --over x=0:1")
	}
	region, err := model.NewRegion(ranges...)
	if err != nil {
		return nil, err
	}
	job := &estimateJob{name: "Integral", variables: region.Variables()}
	f, err := model.NewFormula(text, job.variables...)
	if err != nil {
		return nil, err
	}
	job.problem = estimate.Integral(estimate.Formula(f), estimate.Over(region))
	if job.settings, err = in.settings(job.variables); err != nil || len(in.proposals) == 0 {
		return job, err
	}
	proposal, err := model.NewJoint(in.proposals...)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(proposal.Variables(), job.variables) {
		return nil, errors.New("give a --proposal for each variable, in the order of the ranges")
	}
	job.settings.Proposal = estimate.Joint(proposal)
	return job, nil
}
