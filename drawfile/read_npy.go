package drawfile

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/npy"
)

const zipMagic = "PK\x03\x04"

func (in *input) readNpy(ctx context.Context, source io.Reader) (*sheet, error) {
	size := in.size
	if in.packed || size == 0 {
		size = npy.UnknownSize
	}
	a, err := openArray(ctx, unnamed, source, size)
	if err != nil {
		return nil, err
	}
	s := &sheet{source: in.name, axes: in.axes}
	return s, s.addArray(a)
}

// readNpz reads an archive of NumPy's, which has an array for each variable.
func (in *input) readNpz(ctx context.Context, source io.Reader) (*sheet, error) {
	file, err := in.whole(source)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, err
	}
	arrays, total := make([]array, len(archive.File)), 0
	for i, member := range archive.File {
		source, err := member.Open()
		if err != nil {
			return nil, err
		}
		defer source.Close()
		if arrays[i], err = openArray(ctx, strings.TrimSuffix(member.Name, ".npy"), source, int64(member.UncompressedSize64)); err != nil {
			return nil, err
		}
		if total += product(arrays[i].shape); total > MaxValues {
			return nil, errTooLarge
		}
	}
	s := &sheet{source: in.name, axes: in.axes}
	if s.axes == nil && len(arrays) > 0 { // the variable with the fewest indices shows the axes best
		simplest := slices.MinFunc(arrays, func(a, b array) int { return cmp.Compare(len(a.shape), len(b.shape)) })
		if err := s.guessAxes(simplest.shape); err != nil {
			return nil, err
		}
	}
	for _, a := range arrays {
		if err := s.addArray(a); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func openArray(ctx context.Context, name string, source io.Reader, size int64) (array, error) {
	r, err := npy.NewReader(source, size)
	if err != nil {
		return array{}, err
	}
	return array{name, r.Shape, r.Fortran, func(numbers []float64) error { return cmp.Or(ctx.Err(), r.Read(numbers)) }}, nil
}
