package kernel

import "math"

const outside = "kernel: a loop reaches outside its buffer"

// An argument is a buffer of the caller's, with the length that loops of fixed size need.
type argument struct{ buffer, least int }

// A piece is a stretch of a loop that runs without returning to Go.
type piece struct {
	*runner
	turn, passes int
}

// maxInstructions keeps a piece, which Go cannot preempt, well under 1 ms.
const maxInstructions = 1 << 17

// plan does once, for the loops of fixed size, the checking and cutting that a run would.
func (k *Kernel) plan() {
	least := make([]int, len(k.buffers))
	for _, s := range k.stages {
		if s.turns == Given {
			continue
		}
		s.pieces = s.cut(nil, s.turns)
		for i, c := range s.cursors {
			if c.buffer != indexTable {
				least[c.buffer] = max(least[c.buffer], s.reach(i, s.turns))
			}
		}
	}
	for i, b := range k.buffers {
		if b.given {
			k.arguments = append(k.arguments, argument{i, least[i]})
		} else if least[i] > max(len(b.data), b.rows*k.lanes) {
			panic(outside)
		}
	}
}

// reach returns how long the buffer of a cursor must be for a number of turns.
func (s *stage) reach(cursor, turns int) int {
	travel, e := (turns-1)*s.cursors[cursor].stride, s.extents[cursor]
	switch {
	case turns <= 0:
		return 0
	case e.low+min(travel, 0) < 0:
		return math.MaxInt
	default:
		return e.high + max(travel, 0)
	}
}

// cut appends the pieces for a number of turns.
func (s *stage) cut(pieces []piece, turns int) []piece {
	turn := 0
	for i := range s.runs {
		r := &s.runs[i]
		for turns-turn >= r.unroll {
			passes := turns - turn
			if r.unroll > 1 {
				passes /= r.unroll
			}
			if passes*r.size > maxInstructions {
				passes = max(1, maxInstructions/r.size)
			}
			pieces, turn = append(pieces, piece{r, turn, passes}), turn+passes*r.unroll
		}
	}
	return pieces
}
