package estimate

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A search looks for the regions that hold the mass, in standard normal coordinates. Hundreds of
// chains start far and wide, and each follows one part of the function. A chain climbs the margin
// until its part is not 0, and then samples it. Chains never meet, so a small region keeps those
// that found it; weighing the regions is left to importance sampling.
type search struct {
	*pilot
	dim, parts int
	machines   []*kernel.Machine // one for each thread
	teams      [][]float64       // the state of each lanes chains
}

// The rows of a team's state, after those of its streams. Coordinates and then steps come last.
const (
	rowPart = random.StateRows + iota
	rowReach
	rowLog
	rowMargin
	rowPlace
)

const snapshots = 4 // taken of each chain

func (p *pilot) newSearch() *search {
	s := &search{pilot: p, dim: p.space.dim}
	program := kernel.NewProgram()
	s.step(program.Loop(kernel.Given), program.Argument())
	compiled := program.Compile(lanes)
	for range max(1, p.settings.Threads) {
		s.machines = append(s.machines, compiled.NewMachine())
	}
	chains := max(min(192+32*s.dim, 1024), 64*s.parts) * max(1, 4*p.points/trialPoints) / 4
	reaches := [...]float64{1, 2, 1, 3, 1, 5, 1, 8}
	p.trials++
	for team := range max(2, chains/lanes, s.parts) {
		state := kernel.Aligned((rowPlace + 2*s.dim) * lanes)
		seedStreams(state, p.settings.Seed, keyPilot+p.trials, uint64(team))
		for lane := range lanes {
			row(state, rowPart)[lane], row(state, rowReach)[lane] = float64(team%s.parts), reaches[lane%len(reaches)]
			row(state, rowLog)[lane], row(state, rowMargin)[lane] = math.Inf(-1), math.Inf(-1)
			for i := range s.dim {
				row(state, rowPlace+s.dim+i)[lane] = 0.5
			}
		}
		s.teams = append(s.teams, state)
	}
	return s
}

// step builds one move of each chain. The proposal is Crank–Nicolson's, which leaves the standard
// normal unchanged and so works in any number of dimensions.
func (s *search) step(l *kernel.Loop, state kernel.Buffer) {
	const restarts, acceptance, pace = 0.125, 0.3, 0.3
	src := random.In(l, state, 0)
	load := func(row int) value { return l.Load(state.At(row)) }
	outside := load(rowLog).Equal(minusInfinity)
	fresh := outside.And(load(rowMargin).Equal(minusInfinity).Or(src.Uniform().Less(graph.Const(restarts))))
	noise, z := make([]value, s.dim), make([]value, s.dim)
	for i := range z {
		noise[i] = src.Normal()
		step := load(rowPlace + s.dim + i)
		near := step.Neg().FMA(step, one).Sqrt().FMA(load(rowPlace+i), step.Mul(noise[i]))
		z[i] = fresh.Select(noise[i].Mul(load(rowReach)), near)
	}
	at := s.space.fromNormal(z)
	parts := s.integrand.parts(at.x)
	log, margin := parts[0].log, parts[0].margin
	for k, part := range parts[1:] {
		own := load(rowPart).Equal(graph.Const(float64(k + 1)))
		log, margin = own.Select(part.log, log), own.Select(part.margin, margin)
	}
	s.parts, log = len(parts), log.Add(at.logWeight)
	valid := farthest(z).Less(graph.Const(outOfReach)).And(at.void.Not())
	inside := valid.And(log.IsFinite())
	accept := inside.And(vmath.LogPositive(src.Uniform()).Add(load(rowLog)).Less(log)).
		Or(outside.And(valid).And(margin.GreaterEq(load(rowMargin))))
	move := func(row int, to value) { l.Store(state.At(row), accept.Select(to, load(row))) }
	move(rowLog, inside.Select(log, minusInfinity))
	move(rowMargin, margin)
	// Each step grows or shrinks with the acceptance, and the more so the more it moved.
	surprise, own := fresh.Select(zero, accept.Indicator().Shift(-acceptance)), pace/math.Sqrt(float64(s.dim+1))
	for i := range z {
		move(rowPlace+i, z[i])
		gain := noise[i].Square().Min(graph.Const(6)).FMA(graph.Const(own), graph.Const(pace-own))
		step := load(rowPlace + s.dim + i).Mul(surprise.FMA(gain, one))
		l.Store(state.At(rowPlace+s.dim+i), step.Min(one).Max(graph.Const(1e-16)))
	}
}

func (s *search) advance(steps int) {
	parallel(len(s.machines), len(s.teams), func(thread, team int) {
		if s.ctx.Err() == nil {
			s.machines[thread].Run(steps, s.teams[team])
		}
	})
	s.evaluations += int64(steps * len(s.teams) * lanes)
}

// A chain is one that has reached the mass of its part.
type chain struct {
	state  []float64 // of its team, from its lane on
	height float64   // the log density of the mass
}

func (s *search) chains(part int) (found []chain) {
	for team := part; team < len(s.teams); team += s.parts {
		for lane := range lanes {
			c := chain{s.teams[team][lane:], row(s.teams[team], rowLog)[lane]}
			for i := range s.dim {
				z := c.state[(rowPlace+i)*lanes]
				c.height -= float64(z * z / 2)
			}
			if isFinite(c.height) {
				found = append(found, c)
			}
		}
	}
	return found
}

// run returns, for each part, points from the regions that hold its mass.
func (s *search) run() []cloud {
	const mostRounds, hopeless = 60, 12
	steps, slack := min(40+4*s.dim, 256), 0.3+0.15*math.Sqrt(float64(s.dim))
	type progress struct {
		chains  int
		height  float64 // that a quarter of the chains are below
		settled bool
	}
	parts := make([]progress, s.parts)
	for round := 0; round < mostRounds && s.ctx.Err() == nil && slices.ContainsFunc(parts, func(p progress) bool { return !p.settled }); round++ {
		s.advance(steps)
		for k, before := range parts {
			var heights []float64
			for _, c := range s.chains(k) {
				heights = append(heights, c.height)
			}
			slices.Sort(heights)
			now := progress{chains: len(heights), settled: round >= hopeless}
			if now.chains > 0 {
				now.height = heights[now.chains/4]
				now.settled = before.chains > 0 && (before.settled || now.chains <= before.chains*9/8 && now.height < before.height+slack)
			}
			parts[k] = now
		}
	}
	kept, clouds := make([][]chain, s.parts), make([]cloud, s.parts)
	for k := range kept {
		kept[k], clouds[k] = s.worthKeeping(s.chains(k)), make(cloud, s.dim)
	}
	for range snapshots {
		s.advance(steps / snapshots)
		for k, chains := range kept {
			for i := range s.dim {
				for _, c := range chains {
					clouds[k][i] = append(clouds[k][i], c.state[(rowPlace+i)*lanes])
				}
			}
		}
	}
	return clouds
}

// worthKeeping drops the chains that are stuck where there is next to no mass, judged both by their
// height and by their height times the volume of their steps.
func (s *search) worthKeeping(chains []chain) []chain {
	mass := func(c chain) float64 {
		exponents := 0
		for i := range s.dim {
			_, exponent := math.Frexp(c.state[(rowPlace+s.dim+i)*lanes])
			exponents += exponent
		}
		return c.height + float64(exponents)*math.Ln2
	}
	highest, heaviest, slack := math.Inf(-1), math.Inf(-1), 14+4*math.Sqrt(float64(s.dim))
	for _, c := range chains {
		highest, heaviest = max(highest, c.height), max(heaviest, mass(c))
	}
	return slices.DeleteFunc(chains, func(c chain) bool { return c.height < highest-slack && mass(c) < heaviest-slack })
}
