package drawfile

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/carlo-mc/carlo/internal/parquet"
)

func (in *input) readParquet(ctx context.Context, source io.Reader) (*sheet, error) {
	file, err := in.whole(source)
	if err != nil {
		return nil, err
	}
	f, err := parquet.Open(file)
	if err != nil {
		return nil, err
	}
	if v, ok := f.Metadata[versionKey]; ok && v != version {
		return nil, fmt.Errorf("it has version %s of the format, which needs a later release of Carlo", v)
	}
	if f.Rows > MaxRows || f.Rows*int64(len(f.Names)) > MaxValues {
		return nil, errTooLarge
	}
	s := &sheet{source: in.name, columns: make([]column, len(f.Names))}
	for _, name := range f.Skipped {
		s.notef("has no numbers in the column %s, which is left out.", name)
	}
	var group errgroup.Group
	for first := range min(in.Threads, len(f.Names)) {
		group.Go(func() (err error) {
			for j := first; j < len(f.Names) && err == nil; j += in.Threads {
				c := &s.columns[j]
				if c.name, err = f.Names[j], ctx.Err(); err == nil {
					c.values, c.labels, err = f.Column(j)
				}
			}
			return err
		})
	}
	return s, group.Wait()
}
