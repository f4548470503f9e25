package graph

import "math"

// A paged is a list that is never copied as it grows.
type paged[T node | list] struct {
	pages []*[pageSize]T
	size  ID
}

const pageSize = 128

func (p *paged[T]) at(i ID) *T { return &p.pages[uint32(i)/pageSize][uint32(i)%pageSize] }

func (p *paged[T]) push(item T) ID {
	if p.size == math.MaxInt32 {
		panic("graph: too many nodes")
	}
	if int(p.size) == len(p.pages)*pageSize {
		p.pages = append(p.pages, new([pageSize]T))
	}
	*p.at(p.size) = item
	p.size++
	return p.size - 1
}

// An arena holds many short slices, with no header or pointer for each.
type arena[T ID | float64] struct{ pages [][]T }

// A span is the place of a slice in an arena.
type span struct{ page, start, end int32 }

func (a *arena[T]) at(s span) []T { return a.pages[s.page][s.start:s.end:s.end] }

// push stores a copy of the items.
func (a *arena[T]) push(items []T) span {
	const leastPage, doublings = 64, 10
	last := len(a.pages) - 1
	if last < 0 || len(a.pages[last])+len(items) > cap(a.pages[last]) {
		last++
		a.pages = append(a.pages, make([]T, 0, max(len(items), leastPage<<min(last, doublings))))
	}
	start := len(a.pages[last])
	a.pages[last] = append(a.pages[last], items...)
	return span{int32(last), int32(start), int32(start + len(items))}
}

// pop frees the slice that was pushed last.
func (a *arena[T]) pop(s span) { a.pages[s.page] = a.pages[s.page][:s.start] }
