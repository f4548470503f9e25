package trace

// The limits on one run of a program.
const (
	// MaxSteps is the most steps. A statement or a turn of a loop is one; see below for what else counts.
	MaxSteps = 1_000_000_000
	// MaxOpenSteps is the most steps in a while loop or a recursion, whose length cannot be foreseen.
	MaxOpenSteps = 100_000_000
	// MaxTurns is the most turns of one while loop.
	MaxTurns = 10_000_000
	// MaxPointTurns is the same after the transformed data, where it is paid for each point.
	MaxPointTurns = 1_000_000
	// MaxDepth is the deepest that calls may nest.
	MaxDepth = 10_000
	// MaxNodes is the most operations on parameters.
	MaxNodes = 50_000_000
	// MaxParameters is the most free coordinates.
	MaxParameters = 500_000
	// MaxVariables is the most scalars in the output of one draw.
	MaxVariables = 20_000_000
)

const (
	stepsOfCall    = 20
	stepsOfBuiltin = 5
	scalarsPerStep = 4 // of a container that is made or copied
)

// spend counts steps, and stops a run that is cancelled or has passed a limit.
func (m *machine) spend(steps int) {
	m.steps += steps
	m.afford(m.usage())
	if err := m.ctx.Err(); err != nil {
		m.halt(err)
	}
}

// A usage is an amount of what is limited.
type usage struct{ steps, nodes int }

func (m *machine) usage() usage {
	if m.graph == nil {
		return usage{steps: m.steps}
	}
	return usage{m.steps, m.graph.Len()}
}

func (m *machine) afford(u usage) {
	switch {
	case u.steps > MaxSteps:
		m.stop("the program takes more than the limit of %d steps", MaxSteps)
	case u.nodes > m.maxNodes && m.maxNodes < MaxNodes:
		m.halt(errUntraceable)
	case u.nodes > MaxNodes:
		m.stop("the program makes more than the limit of %d operations on parameters", MaxNodes)
	}
}

// foresee stops a loop that has used a fair share of a limit in its first turns, and at that rate
// would pass it twice over.
func (m *machine) foresee(start usage, turn, turns int) {
	const leastTurns, share, margin = 8, 32, 2
	if turn < leastTurns {
		return
	}
	now := m.usage()
	if used := now.steps - start.steps; used > MaxSteps/share {
		m.afford(usage{steps: used * (turns / turn) / margin})
	}
	if used := now.nodes - start.nodes; used > MaxNodes/share {
		m.afford(usage{nodes: used * (turns / turn) / margin})
	}
}
