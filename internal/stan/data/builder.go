package data

import (
	"fmt"
	"slices"
	"strings"
)

// A builder gathers nested lists into an array and sees that they are rectangular. Its methods
// return a complaint about the part being read, or "".
type builder struct {
	Array
	rank    int // the depth of the numbers or tuples, or -1 before the first
	tuples  int // the number begun
	given   int // for a member, the number of tuples that have had it
	members []*builder
}

const (
	unknownSize = -1
	maxMembers  = 1000
)

func newBuilder(origin string) *builder {
	return &builder{Array: Array{FirstReal: -1, Origin: origin}, rank: -1}
}

func (a *Array) push(x float64, integer bool) {
	if !integer && a.FirstReal < 0 {
		a.FirstReal = len(a.Values)
	}
	if len(a.Values) == cap(a.Values) { // append alone would copy a large array five times over
		a.Values = slices.Grow(a.Values, len(a.Values))
	}
	a.Values = append(a.Values, x)
}

const unlikeTheRest = "is not nested like the elements before it"

func (b *builder) leaf(depth int) string {
	if b.rank >= 0 && b.rank != depth || len(b.Shape) > depth {
		return unlikeTheRest
	}
	b.rank = depth
	return ""
}

func (b *builder) number(depth int) string {
	if b.tuples > 0 {
		return unlikeTheRest
	}
	return b.leaf(depth)
}

func (b *builder) open(depth int) string {
	if b.rank >= 0 && depth >= b.rank {
		return unlikeTheRest
	}
	for len(b.Shape) <= depth {
		b.Shape = append(b.Shape, unknownSize)
	}
	return ""
}

func (b *builder) close(depth, n int) string {
	if size := b.Shape[depth]; size != unknownSize && size != n {
		return fmt.Sprintf("has length %d, but those before it have length %d", n, size)
	}
	b.Shape[depth] = n
	return ""
}

func (b *builder) openTuple(depth int) string {
	if b.tuples++; len(b.Values) > 0 {
		return unlikeTheRest
	}
	return b.leaf(depth)
}

// member returns the builder of a field of the open tuple, counted from 1.
func (b *builder) member(field int) (*builder, string) {
	for len(b.members) < field {
		b.members = append(b.members, nil)
	}
	if b.members[field-1] == nil {
		b.members[field-1] = newBuilder(b.Origin)
	}
	m := b.members[field-1]
	switch m.given++; {
	case m.given > b.tuples:
		return m, "is given twice"
	case m.given < b.tuples:
		return m, "is not in the tuples before it"
	}
	return m, ""
}

func (b *builder) closeTuple() string {
	for i, m := range b.members {
		if m == nil || m.given != b.tuples {
			return fmt.Sprintf("lacks member %d", i+1)
		}
	}
	return ""
}

// finish returns the array, given the shape of the array of tuples that it is a member of.
func (b *builder) finish(outer []int) *Array {
	b.Shape = slices.Concat(outer, b.Shape[min(len(outer), len(b.Shape)):])
	for _, m := range b.members {
		b.Members = append(b.Members, m.finish(b.Shape))
	}
	return &b.Array
}

// A path names the part of a variable that is being read.
type path struct {
	name  string
	steps []int // indices from 1, and the fields of tuples negated
}

func (p *path) descend() (complaint string) {
	if len(p.steps) == MaxNesting {
		p.steps = nil
		return fmt.Sprintf("is nested deeper than the limit of %d", MaxNesting)
	}
	p.steps = append(p.steps, 0)
	return ""
}

func (p *path) step(n int) { p.steps[len(p.steps)-1] = n }
func (p *path) ascend()    { p.steps = p.steps[:len(p.steps)-1] }

func (p *path) String() string {
	var parts strings.Builder
	for _, n := range p.steps {
		if n < 0 {
			fmt.Fprintf(&parts, ".%d", -n)
		} else {
			fmt.Fprintf(&parts, "[%d]", n)
		}
	}
	return p.name + strings.ReplaceAll(parts.String(), "][", ",")
}
