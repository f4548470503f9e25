package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/model"
)

// A dataInput is how a command reads the data of a Stan program.
type dataInput struct {
	files, assignments []string
	layout             *table.Options
}

func (c *command) dataFlags() *dataInput {
	in := &dataInput{layout: c.tableFlags()}
	c.Flags().StringArrayVar(&in.files, "data", nil, "a `FILE` of data: JSON, an R dump or a table (may be repeated)")
	c.Flags().StringArrayVar(&in.assignments, "set", nil, "give data as `NAME=VALUE` (may be repeated)")
	return in
}

func (in *dataInput) read(files, assignments []string) (model.Data, error) {
	return model.ReadData(files, assignments, model.Layout{Separator: in.layout.Separator, Decimal: in.layout.Decimal, Encoding: in.layout.Encoding})
}

// A targetInput is what sample draws from: a Stan program, a density or conditionals.
type targetInput struct {
	c                                *command
	data                             *dataInput
	density, logDensity              string
	conditionals, over, init, expect []string
}

func (c *command) targetFlags() *targetInput {
	in, flags := &targetInput{c: c, data: c.dataFlags()}, c.Flags()
	flags.StringVar(&in.density, "density", "", "sample this `FORMULA`, a density up to a constant factor")
	flags.StringVar(&in.logDensity, "log-density", "", "sample the density whose logarithm is this `FORMULA`")
	flags.StringArrayVar(&in.conditionals, "conditional", nil, "a full conditional, as a `STATEMENT` such as 'x ~ normal(y, 1)' (one for each variable)")
	flags.StringArrayVar(&in.over, "over", nil, "the `RANGE` of a variable of a density, such as x=0:inf or y=x:inf")
	flags.StringArrayVar(&in.init, "init", nil, "start at `NAME=VALUE`; for a Stan program, also a file of values (several go to the chains in turn)")
	flags.StringArrayVar(&in.expect, "expect", nil, "also estimate the expectation of this `FORMULA` (may be repeated)")
	return in
}

// starts parts the --init of a Stan program into files and assignments.
func (in *targetInput) starts() (files, assignments []string) {
	for _, start := range in.init {
		if strings.Contains(start, "=") && statInput(start) == nil {
			assignments = append(assignments, start)
		} else {
			files = append(files, start)
		}
	}
	return files, assignments
}

// inputs returns the files that are read.
func (in *targetInput) inputs(args []string) []string {
	files, _ := in.starts()
	return slices.Concat(args, in.data.files, files)
}

func (in *targetInput) load(ctx context.Context, args []string) (mcmc.Model, error) {
	kinds := slices.DeleteFunc([]string{"density", "log-density", "conditional"}, func(flag string) bool { return !in.c.given(flag) })
	switch {
	case len(kinds)+len(args) != 1:
		return nil, errors.New("sample needs one target: a Stan program, --density, --log-density or --conditional")
	case len(args) == 0 && (in.c.given("data") || in.c.given("set")):
		return nil, fmt.Errorf("--data and --set are for a Stan program, not for --%s", kinds[0])
	case in.c.given("over") && (len(args) == 1 || kinds[0] == "conditional"):
		return nil, errors.New("--over is for a density; a Stan program or a conditional states its own bounds")
	case len(args) == 1:
		return in.loadProgram(ctx, args[0])
	case kinds[0] == "conditional":
		return model.NewConditionals(model.ConditionalSpec{Conditionals: in.conditionals, Init: in.init, Expect: in.expect})
	}
	return model.NewDensity(model.DensitySpec{
		Formula: in.density + in.logDensity, Log: kinds[0] == "log-density", Over: in.over, Init: in.init, Expect: in.expect,
	})
}

func (in *targetInput) loadProgram(ctx context.Context, path string) (mcmc.Model, error) {
	if statInput(path) == nil && strings.ContainsAny(path, "(^*") {
		return nil, fmt.Errorf("there is no file %q; for a formula, put --density before it, and for a named distribution, use carlo draw", path)
	}
	program, err := model.CompileFile(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == path {
		return nil, fmt.Errorf("cannot read %s: %w", path, failed.Err)
	}
	if err != nil {
		return nil, err
	}
	data, err := in.data.read(in.data.files, in.data.assignments)
	if err != nil {
		return nil, err
	}
	settings := model.Settings{Seed: in.c.seed, Output: in.c.ErrOrStderr()}
	if in.c.quiet {
		settings.Output = io.Discard
	}
	files, assignments := in.starts()
	groups := slices.Collect(slices.Chunk(files, 1))
	if len(files) == 0 && len(assignments) > 0 {
		groups = append(groups, nil)
	}
	for _, group := range groups {
		start, err := in.data.read(group, assignments)
		if err != nil {
			return nil, err
		}
		settings.Starts = append(settings.Starts, start)
	}
	posterior, err := program.Bind(ctx, data, settings)
	if err != nil {
		return nil, err
	}
	return posterior.Expect(in.expect...)
}
