package drawfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/carlo-mc/carlo/internal/npy"
	"github.com/carlo-mc/carlo/internal/parquet"
)

// An input is a file that is being read.
type input struct {
	ReadOptions
	axes   axes
	name   string
	file   *os.File
	packed bool // with gzip
	*scratch
	*meter // of the file
}

// A scratch is memory that one file after another uses. Fresh pages are much of the cost of a small file.
type scratch struct {
	buffer *bufio.Reader
	block  []float64
}

var scratches = sync.Pool{New: func() any { return &scratch{buffer: bufio.NewReaderSize(nil, bufferSize)} }}

// bufferSize is that of the table reader's own buffer, which then needs none.
const bufferSize = 1 << 16

// read returns one sheet, unless several tables were joined to make the file.
func (in *input) read(ctx context.Context, path string) (sheets []*sheet, err error) {
	in.file, in.name, in.meter, in.scratch = os.Stdin, "standard input", &meter{}, scratches.Get().(*scratch)
	defer scratches.Put(in.scratch)
	if path != "-" {
		if in.file, err = os.Open(path); err != nil {
			return nil, unreadable(path, err)
		}
		defer in.file.Close()
		if info, err := in.file.Stat(); err == nil && info.Mode().IsRegular() {
			in.size = info.Size()
		}
		in.name = path
	}
	source, start, err := in.unpack()
	if err != nil {
		return nil, unreadable(in.name, err)
	}
	var s *sheet
	switch {
	case strings.HasPrefix(start, npy.Magic):
		s, err = in.readNpy(ctx, source)
	case strings.HasPrefix(start, zipMagic) && strings.Contains(start, ".npy"):
		s, err = in.readNpz(ctx, source)
	case strings.HasPrefix(start, parquet.Magic+"\x15"): // a binary header follows, unlike a column named PAR1
		s, err = in.readParquet(ctx, source)
	case isCodaIndex(start):
		s, err = in.readCodaIndex(source)
	default:
		return in.readText(ctx, source)
	}
	if err != nil {
		return nil, unreadable(in.name, err)
	}
	return []*sheet{s}, nil
}

// unpack returns the contents of the file, unpacked if they are in gzip's format, and their start.
func (in *input) unpack() (source *bufio.Reader, start string, err error) {
	const startSize = 4096
	in.Reader, source = in.file, in.buffer
	source.Reset(in.meter)
	first, err := source.Peek(startSize)
	if bytes.HasPrefix(first, []byte("\x1f\x8b")) {
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(source); err != nil {
			return nil, "", err
		}
		source, in.packed = bufio.NewReader(wholeGzip{unpacked}), true
		first, err = source.Peek(startSize)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, "", err
	}
	return source, string(first), refuseForeign(string(first))
}

// wholeGzip keeps a file that is cut short from passing for one that has ended.
type wholeGzip struct{ io.Reader }

func (g wholeGzip) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the gzip file is cut short")
	}
	return n, err
}

// refuseForeign says how to convert the other formats in which draws are often kept.
func refuseForeign(start string) error {
	for _, format := range []struct{ magic, advice string }{
		{"\x89HDF|CDF\x01|CDF\x02", "it is NetCDF or HDF5; from ArviZ, write data.posterior.to_dataset().to_dataframe().to_csv(FILE), " +
			"without to_dataset() before version 1"},
		{"X\n\x00\x00|RDX2\n|RDX3\n", "it is one of R's binary files; in R, use write.csv(posterior::as_draws_df(x), FILE)"},
		{"ARROW1\x00", "it is an Arrow or Feather file; save it as Parquet or CSV"},
		{"\x80\x02|\x80\x03|\x80\x04|\x80\x05", "it is a Python pickle; save the draws as CSV, Parquet, npy or npz"},
		{"{\"|{\n|[{|[[", "it is JSON; save the draws as CSV, Parquet, npy or npz"},
	} {
		for magic := range strings.SplitSeq(format.magic, "|") {
			if strings.HasPrefix(start, magic) {
				return errors.New(format.advice)
			}
		}
	}
	return nil
}

// whole returns the contents in a form that can be read in any order.
func (in *input) whole(source io.Reader) (*io.SectionReader, error) {
	if in.packed { // its size stands at its end, so all of it would have to be held before it could be refused
		return nil, errors.New("it is Parquet or npz inside gzip; unpack it first")
	} else if in.size > 0 {
		return io.NewSectionReader(in.file, 0, in.size), nil
	}
	data, err := io.ReadAll(io.LimitReader(source, 9*MaxValues))
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

// hasMoreLines lets a file that is beyond a limit be refused in a moment and with no memory. It leaves
// a file to its reader as soon as the lines so far make that unlikely.
func (in *input) hasMoreLines(limit int) bool {
	const mostExpansion, readAhead = 1032, 4096 // of gzip
	m := &meter{Reader: io.NewSectionReader(in.file, 0, in.size)}
	source, err := io.Reader(m), error(nil)
	if in.packed && in.size > MaxRows/mostExpansion {
		source, err = gzip.NewReader(m)
	} else if in.size <= MaxRows {
		return false
	}
	buffer, lines := make([]byte, 1<<18), 0
	for err == nil && lines <= limit && 2*float64(lines+1)*float64(in.size) > float64(limit)*float64(m.done-readAhead) {
		var n int
		n, err = io.ReadFull(source, buffer)
		lines += bytes.Count(buffer[:n], []byte{'\n'})
	}
	return lines > limit
}

func unreadable(name string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
