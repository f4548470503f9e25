package fuse

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A stage is a loop with a turn for each of its clusters, or straight-line code for all of them.
type stage struct {
	clusters   []int32
	rolled     bool
	sequential bool // a turn reads what an earlier one gave
	size       int  // of straight-line code, in instructions
}

const (
	// A loop costs about as much as minLoopSize instructions, through memory and entering it.
	minTurns, minLoopSize = 4, 192
	// maxStraightSize keeps straight-line code short enough for Go to preempt between stages.
	maxStraightSize = 1 << 14
)

func (s *shape) worthRolling(turns int) bool {
	return !s.unique && turns >= minTurns && turns*s.size >= minLoopSize
}

// A scheduler orders clusters after those that they read, keeping equal shapes together.
type scheduler struct {
	*partition
	missing []int32 // for each cluster, how many of its reads are not yet computed
	starts  []int32 // where each cluster's readers start
	readers []int32
	loose   []int32  // ready clusters of shapes too rare to roll
	shapes  []*shape // with ready clusters
	stages  []*stage
}

func (p *partition) schedule() []*stage {
	s := scheduler{partition: p}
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
			s.straight(c)
			s.complete(c)
		}
		if len(s.shapes) == 0 {
			return s.stages
		}
		s.drain(s.readiest())
	}
}

// producers calls visit for each cluster whose value c reads.
func (p *partition) producers(c int32, visit func(producer int32, id graph.ID)) {
	for _, id := range rowOf(p.clusters[c].shape.reads, p.clusters[c]) {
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
	if shape.worthRolling(len(run)) {
		s.stages = append(s.stages, &stage{clusters: run, rolled: true, sequential: len(run) > independent})
		return
	}
	for _, c := range run {
		s.straight(c)
	}
}

func (s *scheduler) straight(c int32) {
	if n := len(s.stages); n == 0 || s.stages[n-1].rolled || s.stages[n-1].size > maxStraightSize {
		s.stages = append(s.stages, &stage{})
	}
	last := s.stages[len(s.stages)-1]
	last.clusters, last.size = append(last.clusters, c), last.size+s.clusters[c].shape.size
}
