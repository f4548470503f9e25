package mcmc

// Choices that change the draws must not depend on a clock, so they rest on these estimates. The
// unit is one operation on all the lanes of a group.

// gradientCost is the cost of a gradient. An unknown one is taken to be that of plain Go.
func gradientCost(d Description) int {
	if d.Cost > 0 {
		return d.Cost
	}
	return 1000 + 200*d.Dim
}

// tickCost is roughly the least number of operations that NUTS adds to a gradient.
func tickCost(dim int) int { return 30*dim + 400 }

// evaluationCost is that of one evaluation, with the method's own work.
func (g *group) evaluationCost(j *job) float64 {
	cost := float64(gradientCost(j.Description) + tickCost(j.Dim))
	if j.Method != NUTS {
		return cost / 3
	}
	return cost + float64(g.Metric.Shape.cost())
}

// drawCost is that of keeping, summarising and writing a draw of each chain, with its share of
// setting up a run of the usual length.
func (j *job) drawCost() float64 {
	const ofValue, ofSetUp = 2500, 10_000_000
	return float64(ofValue*(len(j.Variables)+len(j.samplerColumns())) + ofSetUp/defaultDraws)
}

// secondOfWork is about what one core does in a second.
const secondOfWork = 2e9

// work is the cost of all the evaluations so far.
func (g *group) work(j *job) float64 {
	return float64(g.Evaluations) / float64(len(g.Chains)) * g.evaluationCost(j)
}

func (s *State) work() (cost float64) {
	for _, g := range s.Groups {
		cost += g.work(&s.Job)
	}
	return cost
}

// sinceWarmup returns the evaluations that the kept draws took, and their cost.
func (s *State) sinceWarmup() (evaluations, cost float64) {
	for _, g := range s.Groups {
		n := float64(g.Evaluations - g.InWarmup)
		evaluations, cost = evaluations+n, cost+n/float64(len(g.Chains))*g.evaluationCost(&s.Job)
	}
	return evaluations, cost
}

func (s *State) evaluations() (n int) {
	for _, g := range s.Groups {
		n += g.Evaluations
	}
	return n
}
