package fuse

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A stage is a loop that does the same number of its clusters on each turn. Straight-line code
// has one turn.
type stage struct {
	clusters   []int32
	turns      int
	sequential bool // a turn may read what an earlier one gave
}

func (s *stage) period() int { return len(s.clusters) / s.turns }

// column returns the i-th cluster of each turn.
func (s *stage) column(i int) []int32 {
	if s.turns == 1 {
		return s.clusters[i : i+1]
	}
	column := make([]int32, s.turns)
	for turn := range column {
		column[turn] = s.clusters[turn*s.period()+i]
	}
	return column
}

// A loop costs about as much as minLoopSize instructions, through memory and entering it.
const minTurns, minLoopSize = 4, 192

func (s *shape) worthRolling(turns int) bool {
	return !s.unique && turns >= minTurns && turns*s.size >= minLoopSize
}

// isStep reports whether n clusters of the shape that are ready together look like one step of a
// recurrence, which rolls better as a whole.
func (s *shape) isStep(n int) bool {
	steps := int(s.count) / n
	return n < 16 && steps >= minTurns || n <= 512 && steps >= 16
}

// A scheduler orders clusters after those that they read, keeping equal shapes together.
type scheduler struct {
	*partition
	missing []int32 // for each cluster, how many of its reads are not yet computed
	starts  []int32 // where each cluster's readers start
	readers []int32
	loose   []int32  // ready clusters of shapes too rare to roll
	shapes  []*shape // with ready clusters
	rest    sequence // scheduled since the last loop
	stages  []*stage
}

func (p *partition) schedule() []*stage {
	s := scheduler{partition: p, rest: sequence{partition: p, positions: make([]int32, len(p.clusters))}}
	s.link()
	for _, c := range p.clusters {
		c.shape.waiting = c.shape.count
	}
	// Sinks are in the order of the outputs, and the others in reverse order of creation.
	for i := range p.clusters {
		c := i
		if i >= len(p.outputs) {
			c = len(p.clusters) - 1 - i + len(p.outputs)
		}
		if s.missing[c] == 0 {
			s.release(int32(c))
		}
	}
	for {
		for len(s.loose) > 0 {
			c := s.loose[0]
			s.loose = s.loose[1:]
			s.rest.list = append(s.rest.list, c)
			s.complete(c)
		}
		if len(s.shapes) == 0 {
			return append(s.stages, s.rest.stages()...)
		}
		s.drain(s.readiest())
	}
}

// producers calls visit for each cluster whose value c reads.
func (p *partition) producers(c int32, visit func(producer int32, id graph.ID)) {
	for _, id := range p.clusters[c].reads() {
		if p.owners[id] >= 0 {
			visit(p.owners[id], id)
		}
	}
}

func (s *scheduler) link() {
	n := int32(len(s.clusters))
	s.missing, s.starts = make([]int32, n), make([]int32, n+1)
	for c := range n {
		s.producers(c, func(producer int32, _ graph.ID) {
			s.missing[c]++
			s.starts[producer]++
		})
	}
	for c := range n {
		s.starts[c+1] += s.starts[c]
	}
	s.readers = make([]int32, s.starts[n])
	for c := range n {
		s.producers(c, func(producer int32, _ graph.ID) {
			s.starts[producer]--
			s.readers[s.starts[producer]] = c
		})
	}
}

func (s *scheduler) release(c int32) {
	shape := s.clusters[c].shape
	if !shape.worthRolling(int(shape.count)) {
		s.loose = append(s.loose, c)
		return
	}
	if len(shape.ready) == 0 {
		s.shapes = append(s.shapes, shape)
	}
	shape.ready = append(shape.ready, c)
}

func (s *scheduler) complete(c int32) {
	for _, reader := range s.readers[s.starts[c]:s.starts[c+1]] {
		if s.missing[reader]--; s.missing[reader] == 0 {
			s.release(reader)
		}
	}
}

// readiest takes the shape that has the least to gain by waiting. Sinks wait until the end.
func (s *scheduler) readiest() *shape {
	best, bestShare := 0, -1.0
	for i, shape := range s.shapes {
		share := float64(len(shape.ready)) / float64(shape.waiting)
		if shape.sink {
			share = 0
		}
		if share > bestShare {
			best, bestShare = i, share
		}
		if share == 1 {
			break
		}
	}
	shape := s.shapes[best]
	s.shapes = slices.Delete(s.shapes, best, best+1)
	return shape
}

// drain schedules the ready clusters of a shape, and those of it that they make ready.
func (s *scheduler) drain(shape *shape) {
	if shape.sink {
		slices.Sort(shape.ready)
	}
	independent := len(shape.ready)
	for i := 0; i < len(shape.ready); i++ { // the list grows
		s.complete(shape.ready[i])
	}
	run := shape.ready
	shape.ready, shape.waiting = nil, shape.waiting-int32(len(run))
	if !shape.worthRolling(len(run)) || shape.isStep(len(run)) {
		s.rest.list = append(s.rest.list, run...)
		return
	}
	s.stages = append(s.stages, s.rest.stages()...)
	s.stages = append(s.stages, &stage{clusters: run, turns: len(run), sequential: len(run) > independent})
}
