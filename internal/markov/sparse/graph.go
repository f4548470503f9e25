package sparse

import "slices"

// Components numbers the strongly connected components so that no entry leads to a higher number,
// by Tarjan's algorithm.
func (m *Matrix) Components() (component []int32, count int) {
	n := m.Len()
	component = make([]int32, n)
	if m.plainlyConnected() {
		return component, 1
	}
	type call struct {
		state, order int32
		next         int
	}
	const finished = 1 << 30
	var (
		low     = component // 0 if unseen, and finished plus the component at the end
		calls   []call
		open    []int32
		visited int32
	)
	enter := func(i int32) {
		visited++
		low[i], open, calls = visited, append(open, i), append(calls, call{i, visited, m.Start[i]})
	}
	for first := range int32(n) {
		if low[first] == 0 {
			enter(first)
		}
		for len(calls) > 0 {
			c := &calls[len(calls)-1]
			i, end := c.state, m.Start[c.state+1]
			for ; c.next < end && low[m.To[c.next]] != 0; c.next++ {
				low[i] = min(low[i], low[m.To[c.next]])
			}
			if c.next < end {
				enter(m.To[c.next])
				continue
			}
			if calls = calls[:len(calls)-1]; low[i] == c.order {
				for low[i] < finished {
					low[open[len(open)-1]], open = finished+int32(count), open[:len(open)-1]
				}
				count++
			}
		}
	}
	for i := range component {
		component[i] -= finished
	}
	return component, count
}

// plainlyConnected tries to show, in a few passes through memory, that every state reaches state 0
// and is reached from it. A depth-first search would miss the cache at every step.
func (m *Matrix) plainlyConnected() bool {
	const passes = 6
	n := m.Len()
	reached, expanded, returns := make([]bool, n), make([]bool, n), make([]bool, n)
	reached[0], returns[0] = true, true
	allReached, stranded := false, n-1
	for pass := 0; pass < passes && (!allReached || stranded > 0); pass++ {
		for step := range n {
			i := step
			if pass%2 == 1 {
				i = n - 1 - step
			}
			if !allReached && reached[i] && !expanded[i] {
				for _, j := range m.Targets(i) {
					reached[j] = true
				}
				expanded[i], allReached = true, 2*len(m.Targets(i)) > n && !slices.Contains(reached, false)
			}
			if !returns[i] && slices.ContainsFunc(m.Targets(i), func(j int32) bool { return returns[j] }) {
				returns[i] = true
				stranded--
			}
		}
		allReached = !slices.Contains(reached, false)
	}
	return allReached && stranded == 0
}

// Period returns the greatest common divisor of the lengths of the cycles in the component of a
// state, or 0 if it has none. It uses that component's part of level, which must be zeros.
func (m *Matrix) Period(first int, component, level []int32) (period int) {
	m.search(int32(first), level, func(j int32) bool { return component[j] == component[first] }, func(i, j int32) bool {
		for gap := int(level[i] + 1 - level[j]); gap != 0; {
			period, gap = gap, period%gap
		}
		return period != 1
	})
	return period
}

// Depth returns the most steps that any state lies from state 0.
func (m *Matrix) Depth() int {
	level, always := make([]int32, m.Len()), func(int32) bool { return true }
	m.search(0, level, always, func(_, _ int32) bool { return true })
	return int(slices.Max(level)) - 1
}

// search goes breadth first through the allowed states, gives them levels from 1, and visits each
// entry between them for as long as visit returns true.
func (m *Matrix) search(first int32, level []int32, allowed func(j int32) bool, visit func(i, j int32) bool) {
	level[first] = 1
	for queue := []int32{first}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		for _, j := range m.Targets(int(i)) {
			if !allowed(j) {
				continue
			}
			if level[j] == 0 {
				level[j], queue = level[i]+1, append(queue, j)
			}
			if !visit(i, j) {
				return
			}
		}
	}
}
