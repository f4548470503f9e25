package mcmc

import (
	"context"

	"github.com/carlo-mc/carlo/rng"
)

// A sweeper is Gibbs sampling from a model's own conditionals.
type sweeper struct {
	sweep  Sweep
	x      rows
	keys   []uint64
	random [GroupSize]rng.Stream
}

func newSweeper(sweep Sweep, dim, lanes int) *sweeper {
	return &sweeper{sweep: sweep, x: newRows(dim, lanes), keys: make([]uint64, lanes)}
}

func (s *sweeper) advance(ctx context.Context, b *block, chains []*chain) error {
	s.x.setChains(chains)
	for i := range b.draws {
		for lane, c := range chains {
			c.seed(&s.random[lane], b, i)
		}
		for range b.thin {
			if err := ctx.Err(); err != nil {
				return err
			}
			for lane := range chains {
				s.keys[lane] = s.random[lane].Uint64()
			}
			s.x.setIdle(len(chains))
			if err := s.sweep(s.x.values, s.keys); err != nil {
				return err
			}
		}
		for lane, c := range chains {
			c.trace.record(move{acceptance: 1}, s.x, lane)
		}
	}
	return nil
}
