package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/outfile"
	"github.com/carlo-mc/carlo/internal/stan/data"
	usertable "github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/rng"
)

func init() { suites["files"] = filesSuite }

// filesSuite times the library calls that write and read files. The peer is the quickest of pandas,
// pyarrow, NumPy and Python's json, which are not charged for starting. Each side has the draws in
// memory as a column for each variable.
func filesSuite(b *bench, _ []string) error {
	for _, part := range []struct {
		title   string
		measure func() error
	}{
		{"Milliseconds to write or read draws as CSV", func() error { return b.timeDrawFiles(drawfile.CSV) }},
		{"Milliseconds to write or read draws as Parquet or npy", func() error { return b.timeDrawFiles(drawfile.Parquet, drawfile.Npy) }},
		{"Milliseconds to read a million rows of a model's data", b.timeDataFiles},
	} {
		b.costs(part.title, "the best of pandas, pyarrow and NumPy")
		if err := part.measure(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeDrawFiles(formats ...drawfile.Format) error {
	for _, size := range [][3]int{{16, 250, 20}, {4, 250, 1000}, {4, 100_000, 2}} {
		t := normalDraws(size[0], size[1], size[2])
		for _, format := range formats {
			work, path := fmt.Sprintf("%s, %d × %d × %d", format, size[0], size[1], size[2]), b.path("draws."+string(format))
			if !b.wants(work) {
				continue
			}
			var err error
			writing := seconds(func() {
				_ = os.Remove(path) // as the peers do: replacing a file takes the system longer
				err = errors.Join(err, writeFile(path, func(w io.Writer) error { return drawfile.Write(w, t, drawfile.WriteOptions{Format: format}) }))
			})
			reading := seconds(func() {
				_, failure := drawfile.Read(context.Background(), []string{path}, drawfile.ReadOptions{})
				err = errors.Join(err, failure)
			})
			if err != nil {
				return err
			}
			peer, err := b.figures("files.py", "draws", path)
			if err != nil {
				return err
			}
			b.row("write "+work, 1000*writing, 1000*peer["write"])
			b.row("read "+work, 1000*reading, 1000*peer["read"])
		}
	}
	return nil
}

func (b *bench) timeDataFiles() error {
	for _, name := range []string{"data.json", "data.R", "data.csv"} {
		if !b.wants(name) {
			continue
		}
		peer, err := b.figures("files.py", "data", b.path(name)) // which writes the file
		if err != nil {
			return err
		}
		reading := seconds(func() { _, err = data.ReadFile(b.path(name), usertable.Options{}) })
		if err != nil {
			return err
		}
		b.row(name, 1000*reading, 1000*peer["read"])
	}
	return nil
}

func normalDraws(chains, n, variables int) *draws.Table {
	names := make([]string, variables)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i)
	}
	t, stream := draws.New(chains, n, names, nil), rng.New(1)
	for _, v := range t.Variables {
		for i := range v.Values {
			v.Values[i] = stream.Normal()
		}
	}
	return t
}

// writeFile writes as the commands do.
func writeFile(path string, write func(io.Writer) error) error {
	f, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}
