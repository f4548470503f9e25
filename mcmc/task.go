package mcmc

import "slices"

// A task is a block of one group, and the place for its draws, if they are wanted.
type task struct {
	group *group
	block *block
	to    to
}

// commit moves the chains to the last draw that all have reached, and returns how many that is.
func (t task) commit() int {
	n := t.block.draws
	for _, c := range t.group.Chains {
		n = min(n, len(c.trace.moves))
	}
	for _, c := range t.group.Chains {
		if n > 0 {
			copy(c.X, c.trace.x[(n-1)*len(c.X):])
			copy(c.Steps, c.trace.steps)
		}
		for _, m := range c.trace.moves[:n] {
			t.group.Evaluations += m.evaluations
		}
	}
	return n
}

func (t task) endWindow(w *worker) {
	g, before := t.group, t.group.Evaluations
	t.commit()
	if t.to.Table != nil {
		g.WarmupDraws = append(g.WarmupDraws, warmupWindow{t.to.Table, g.Iterations, t.block.thin})
	}
	g.adapt(w.job, t.block, g.Evaluations-before, w.fitter)
}

func (t task) keepDraws(m Model) {
	n := t.commit()
	t.group.Kept += n
	for _, c := range t.group.Chains {
		c.Errors = c.Errors.with(c.trace.errors)
		t.group.Coverage.addDraws(c.trace.x[:n*len(c.X)])
		before := c.Undefined
		for _, move := range c.trace.moves[:n] {
			c.Undefined += move.undefined
		}
		if before == 0 && c.Undefined > 0 && !slices.ContainsFunc(t.group.Chains[:c.Number%GroupSize], (*chain).metUndefined) {
			if reason := m.(Target).Explain(c.trace.undefinedAt); reason != nil {
				c.Reason = reason.Error()
			}
		}
	}
}

func (c *chain) metUndefined() bool { return c.Undefined > 0 }
