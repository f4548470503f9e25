package cli

import (
	"context"
	"errors"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/runfile"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/model"
)

// runChains samples the model, which it loads only if there are chains to run.
func (c *command) runChains(ctx context.Context, load func() (mcmc.Model, error), s mcmc.Settings, out *drawsOutput) (*result, error) {
	r, err := resumable[*mcmc.State]{
		decode: mcmc.DecodeState, merge: mcmc.Merge,
		start: func(shard runfile.Shard, saved *mcmc.State) (slicedRun[*mcmc.State], error) {
			m, err := interruptible(ctx, load)
			if err != nil {
				return nil, badInput(err)
			}
			if _, err := out.choose(draws.New(0, 0, m.Describe().Names(), nil)); err != nil {
				return nil, err
			}
			if s.Shard = shard; saved != nil {
				return mcmc.Resume(m, s, saved)
			}
			return mcmc.NewRun(m, s)
		},
		conclude: func(state *mcmc.State) (*result, error) {
			r, err := state.Result(context.WithoutCancel(ctx), s.Threads)
			if err != nil && ctx.Err() != nil { // warm-up is not over
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			return sampleResult(r, out)
		},
	}.pursue(ctx, c)
	_, inSource := errors.AsType[*syntax.Error](err)
	if inSource || errors.Is(err, mcmc.ErrSettings) || errors.Is(err, mcmc.ErrNoStart) || errors.Is(err, model.ErrNegative) {
		return nil, badInput(err)
	}
	return r, err
}
