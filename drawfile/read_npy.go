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

func (in *input) readNpy(ctx context.Context, file *io.SectionReader) (*sheet, error) {
	a, err := openArray(ctx, unnamed, file, file.Size())
	if err != nil {
		return nil, err
	}
	s := &sheet{source: in.name, axes: in.axes}
	return s, s.addArray(a)
}

// readNpz reads an archive of NumPy's, which has an array for each variable.
func (in *input) readNpz(ctx context.Context, file *io.SectionReader) (*sheet, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, err
	}
	arrays, sources := make([]array, len(archive.File)), make([]io.Reader, len(archive.File))
	for i, member := range archive.File {
		source, err := member.Open()
		if err != nil {
			return nil, err
		}
		defer source.Close()
		sources[i] = source
		if arrays[i], err = openArray(ctx, strings.TrimSuffix(member.Name, ".npy"), source, int64(member.UncompressedSize64)); err != nil {
			return nil, err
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
	_, err = io.Copy(io.Discard, io.MultiReader(sources...)) // each member's checksum is checked at its end
	return s, err
}

func openArray(ctx context.Context, name string, source io.Reader, size int64) (array, error) {
	r, err := npy.NewReader(source, size)
	if err != nil {
		return array{}, err
	}
	return array{name, r.Shape, r.Fortran, func(numbers []float64) error { return cmp.Or(ctx.Err(), r.Read(numbers)) }}, nil
}
