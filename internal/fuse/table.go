package fuse

import "github.com/carlo-mc/carlo/internal/graph"

// A table holds rows of one width, in pages so that a long one is never copied as it grows.
type table[T float64 | graph.ID] struct {
	width, rows int
	pages       [][]T
}

const pageRows = 512

func (t *table[T]) add(row []T) {
	switch {
	case t.rows == 0:
		t.width, t.pages = len(row), [][]T{nil}
	case t.rows%pageRows == 0:
		t.pages = append(t.pages, make([]T, 0, pageRows*t.width))
	}
	last := &t.pages[len(t.pages)-1]
	*last, t.rows = append(*last, row...), t.rows+1
}

func (t *table[T]) row(i int32) []T { return t.pages[i/pageRows][int(i%pageRows)*t.width:][:t.width] }
