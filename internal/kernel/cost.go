package kernel

import (
	"cmp"

	"github.com/carlo-mc/carlo/internal/graph"
)

// Guesses, in instructions, for what is not expanded yet. A routine's is for each number it handles.
const funcCost, routineCost = 25, 1000

// Cost estimates the instructions that one lane of a run takes, counting a [Given] loop once. It
// is the same on every machine.
func (p *Program) Cost() int {
	total := 0
	for _, l := range p.loops {
		turn := len(l.writes)
		if l.call != nil {
			turn += costOf(l.call.routine)
		}
		for id := range graph.ID(l.g.Len()) {
			switch l.g.Op(id) {
			case graph.OpConst, graph.OpInput:
			case graph.OpApply:
				turn += funcCost
			case graph.OpCall:
				turn += costOf(l.g.Routine(id))
			default:
				turn += max(1, len(l.g.Operands(id))-2)
			}
		}
		total += turn * max(1, l.turns)
	}
	return total
}

func costOf(r *graph.Routine) int { return cmp.Or(r.Cost, routineCost*(r.Inputs+r.Outputs)) }
