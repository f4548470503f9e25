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
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/npy"
	"github.com/carlo-mc/carlo/internal/parquet"
)

// The most numbers and rows that one file may hold.
const (
	MaxValues = 1_000_000_000
	MaxRows   = 100_000_000
)

var errTooLarge = fmt.Errorf("it is beyond the limit of %d rows and %d numbers", MaxRows, MaxValues)

// ReadOptions adjust reading. The zero value detects all but the encoding.
type ReadOptions struct {
	Separator string // of cells: one character, or comma, semicolon, tab or space
	Decimal   string // point or comma
	Encoding  string // such as windows-1252; by default UTF-8

	// Axes says what the first axes of an array, or the rows and columns of a table, run over, as in
	// "draw,chain". The words are chain, draw and variable. Any further axes are a variable's indices.
	Axes    string
	Trim    bool // cut chains of unequal length to the shortest, and drop an incomplete last row
	Threads int  // 0 means one

	OnNote func(sentence string) // if set, is told what was assumed or left out
}

// Read reads files that hold the same variables into one table, the chains of each after those of
// the last. The path "-" is standard input. Formats are told by their contents.
func Read(ctx context.Context, paths []string, o ReadOptions) (*draws.Table, error) {
	if len(paths) == 0 {
		return nil, errors.New("there are no files to read")
	}
	axes, err := parseAxes(o.Axes)
	if err != nil {
		return nil, err
	}
	sheets, errs := make([][]*sheet, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(max(1, o.Threads))
	o.Threads = max(1, o.Threads/len(paths)) // spare threads share a file
	for i, path := range paths {
		group.Go(func() error {
			sheets[i], errs[i] = (&input{ReadOptions: o, axes: axes}).read(ctx, path)
			return errs[i]
		})
	}
	if group.Wait() != nil { // the first file's error, whichever thread was quickest
		return nil, errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	}
	all, err := applyCodaIndex(slices.Concat(sheets...))
	if err != nil {
		return nil, err
	}
	return assemble(all, axes, o)
}

// An input is a file that is being read.
type input struct {
	ReadOptions
	axes axes
	name string
	file *os.File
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
	var read func(context.Context, *io.SectionReader) (*sheet, error)
	switch {
	case strings.HasPrefix(start, npy.Magic):
		read = in.readNpy
	case strings.HasPrefix(start, zipMagic) && strings.Contains(start, ".npy"):
		read = in.readNpz
	case strings.HasPrefix(start, parquet.Magic+"\x15"): // a binary header follows, unlike a column named PAR1
		read = in.readParquet
	case isCodaIndex(start):
		read = in.readCodaIndex
	default:
		return in.readText(ctx, source)
	}
	whole, err := in.whole(source)
	var s *sheet
	if err == nil {
		s, err = read(ctx, whole)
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
		source, in.size = bufio.NewReader(wholeGzip{unpacked}), 0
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
	if in.size > 0 {
		return io.NewSectionReader(in.file, 0, in.size), nil
	}
	data, err := io.ReadAll(io.LimitReader(source, 9*MaxValues))
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

func unreadable(name string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
