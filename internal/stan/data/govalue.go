package data

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// FromGo copies Go values: integers, floats and bools; slices and arrays of them, nested to any
// depth; matrices with gonum's Dims and At; and structs, whose fields make a tuple.
func FromGo(values map[string]any) (*Set, error) {
	set := &Set{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		r, b := goReader{path{name: name}}, newBuilder("data")
		if complaint := r.value(b, reflect.ValueOf(values[name]), 0); complaint != "" {
			return nil, fmt.Errorf("data: %v %s", &r.path, complaint)
		}
		if err := set.put(name, b.finish(nil)); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// A goReader reads one variable. After a complaint its path names the part at fault.
type goReader struct{ path }

type (
	matrix interface {
		Dims() (rows, columns int)
		At(i, j int) float64
	}
	vector interface {
		Len() int
		AtVec(i int) float64
	}
)

func (r *goReader) value(b *builder, v reflect.Value, depth int) (complaint string) {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return b.add(v.Float(), depth)
	case reflect.Bool:
		if v.Bool() {
			return b.add(1, depth)
		}
		return b.add(0, depth)
	case reflect.Slice, reflect.Array:
		return r.list(b, v.Len(), depth, func(i int) string { return r.value(b, v.Index(i), depth+1) })
	case reflect.Pointer, reflect.Interface, reflect.Struct, reflect.Invalid:
		return r.composite(b, v, depth)
	}
	switch {
	case v.CanInt():
		return b.add(float64(v.Int()), depth)
	case v.CanUint():
		return b.add(float64(v.Uint()), depth)
	}
	return fmt.Sprintf("is a %s, not a number or a slice of numbers", v.Type())
}

func (b *builder) add(x float64, depth int) (complaint string) {
	b.push(x, whole(x))
	return b.number(depth)
}

func (r *goReader) composite(b *builder, v reflect.Value, depth int) (complaint string) {
	if !v.IsValid() || v.Kind() != reflect.Struct && v.IsNil() {
		return "is nil"
	}
	if v.Kind() == reflect.Interface {
		return r.value(b, v.Elem(), depth)
	}
	switch m := v.Interface().(type) {
	case vector:
		return r.list(b, m.Len(), depth, func(i int) string { return b.add(m.AtVec(i), depth+1) })
	case matrix:
		rows, columns := m.Dims()
		return r.list(b, rows, depth, func(i int) string {
			return r.list(b, columns, depth+1, func(j int) string { return b.add(m.At(i, j), depth+2) })
		})
	}
	if v.Kind() == reflect.Struct {
		return r.tuple(b, v, depth)
	}
	if kind := v.Elem().Kind(); kind == reflect.Pointer || kind == reflect.Interface { // these may form a cycle
		return fmt.Sprintf("is a %s, not a number or a slice of numbers", v.Type())
	}
	return r.value(b, v.Elem(), depth)
}

// each reads n parts, numbered in the path with the given sign.
func (r *goReader) each(n, sign int, part func(i int) string) (complaint string) {
	complaint = r.descend()
	for i := 0; i < n && complaint == ""; i++ {
		r.step(sign * (i + 1))
		complaint = part(i)
	}
	if complaint == "" {
		r.ascend()
	}
	return complaint
}

func (r *goReader) list(b *builder, n, depth int, element func(i int) string) (complaint string) {
	if complaint = b.open(depth); complaint == "" {
		complaint = r.each(n, 1, element)
	}
	if complaint == "" {
		complaint = b.close(depth, n)
	}
	return complaint
}

func (r *goReader) tuple(b *builder, v reflect.Value, depth int) (complaint string) {
	if complaint = b.openTuple(depth); complaint != "" {
		return complaint
	}
	complaint = r.each(v.NumField(), -1, func(i int) string {
		member, complaint := b.member(i + 1)
		switch {
		case complaint != "":
			return complaint
		case !v.Field(i).CanInterface():
			return "is an unexported field of " + v.Type().String()
		}
		return r.value(member, v.Field(i), depth)
	})
	if complaint == "" {
		complaint = b.closeTuple()
	}
	return complaint
}
