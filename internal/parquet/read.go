package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

var errDamaged = errors.New("the Parquet file is damaged or cut short")

// A File is a table whose columns can be read, by several goroutines at once if need be.
type File struct {
	Names    []string // of the columns of numbers or text
	Skipped  []string // the columns of dates, of times or of nothing
	Rows     int64
	Metadata map[string]string

	source *io.SectionReader
	meta   format.FileMetaData
	fields []int // the place of each of Names among all the columns
}

// damagedOnPanic is deferred where an offset or a length in the file may point outside it.
func damagedOnPanic(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

// Open reads the footer of a file.
func Open(source *io.SectionReader) (_ *File, err error) {
	defer damagedOnPanic(&err)
	f := &File{source: source, Metadata: map[string]string{}}
	end, err := f.read(nil, source.Size()-8, 8)
	if err != nil || string(end[4:]) != Magic {
		return nil, errDamaged
	}
	size := int64(binary.LittleEndian.Uint32(end))
	footer, err := f.read(nil, source.Size()-8-size, size)
	if err != nil || thrift.Unmarshal(new(thrift.CompactProtocol), footer, &f.meta) != nil || f.meta.NumRows < 0 {
		return nil, errDamaged
	}
	for _, pair := range f.meta.KeyValueMetadata {
		f.Metadata[pair.Key] = pair.Value
	}
	for j, field := range f.meta.Schema[1:] {
		switch {
		case !field.Type.Valid || field.RepetitionType.V == format.Repeated:
			return nil, fmt.Errorf("column %q holds lists or records; give each number a column of its own", field.Name)
		case isTimeOrNull(field):
			f.Skipped = append(f.Skipped, field.Name)
		case field.Type.V == format.FixedLenByteArray || isConverted(field, deprecated.Decimal):
			return nil, fmt.Errorf("column %q holds decimals, half floats or raw bytes; save it as float64", field.Name)
		default:
			f.Names, f.fields = append(f.Names, field.Name), append(f.fields, j)
		}
	}
	f.Rows = f.meta.NumRows
	return f, nil
}

// Older files have only the converted type of a field, and newer ones may have only the logical type.
func isConverted(field format.SchemaElement, types ...deprecated.ConvertedType) bool {
	return field.ConvertedType.Valid && slices.Contains(types, field.ConvertedType.V)
}

func isTimeOrNull(field format.SchemaElement) bool {
	switch field.LogicalType.Value.(type) {
	case *format.DateType, *format.TimeType, *format.TimestampType, *format.NullType:
		return true
	}
	return field.Type.V == format.Int96 ||
		isConverted(field, deprecated.Date, deprecated.TimeMillis, deprecated.TimeMicros, deprecated.TimestampMillis, deprecated.TimestampMicros)
}

func isUnsigned(field format.SchemaElement) bool {
	integer, ok := field.LogicalType.Value.(*format.IntType)
	return ok && !integer.IsSigned || isConverted(field, deprecated.Uint32, deprecated.Uint64)
}

// read returns some bytes of the file, in the buffer if that has room.
func (f *File) read(buffer []byte, offset, size int64) ([]byte, error) {
	if offset < 0 || size < 0 || size > f.source.Size()-offset {
		return nil, errDamaged
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	_, err := io.ReadFull(io.NewSectionReader(f.source, offset, size), buffer)
	return buffer, err
}

// Column returns the values of column j of Names. A missing one is NaN, true is 1, and text is an
// index of the labels.
func (f *File) Column(j int) (values []float64, labels []string, err error) {
	defer damagedOnPanic(&err)
	field := f.meta.Schema[1+f.fields[j]]
	c := column{kind: field.Type.V, optional: field.RepetitionType.V == format.Optional, rows: int(f.Rows), scratch: scratches.Get().(*scratch)}
	defer scratches.Put(c.scratch)
	c.values = make([]float64, 0, min(f.Rows, f.source.Size())) // a damaged footer cannot ask for more
	for _, group := range f.meta.RowGroups {
		meta := group.Columns[f.fields[j]].MetaData
		start := meta.DataPageOffset
		if meta.DictionaryPageOffset > 0 {
			start = meta.DictionaryPageOffset
		}
		if c.chunk, err = f.read(c.chunk, start, meta.TotalCompressedSize); err == nil {
			err = c.readChunk(slices.Clip(c.chunk), meta.Codec)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("column %q: %w", field.Name, err)
		}
	}
	if len(c.values) != c.rows {
		return nil, nil, errDamaged
	}
	if isUnsigned(field) {
		c.dropSign()
	}
	return c.values, c.labels, nil
}

// A column gathers the values of one field.
type column struct {
	kind       format.Type
	optional   bool
	rows       int // in the whole file
	values     []float64
	dictionary []float64
	labels     []string
	indices    map[string]int // of the labels
	codec      format.CompressionCodec
	*scratch
}

// A scratch is memory that one page after another uses, in any column.
type scratch struct {
	chunk, unpacked, present []byte
	decoded                  []float64
	int32s                   []int32
	int64s                   []int64
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// dropSign undoes the reading of unsigned integers as signed.
func (c *column) dropSign() {
	wrap := 0x1p64
	if c.kind == format.Int32 {
		wrap = 0x1p32
	}
	for i, x := range c.values {
		if x < 0 {
			c.values[i] += wrap
		}
	}
}

func (c *column) readChunk(chunk []byte, codec format.CompressionCodec) error {
	for c.codec, c.dictionary = codec, nil; len(chunk) > 0; {
		var header format.PageHeader
		r := new(thrift.CompactProtocol).NewReaderFromBytes(chunk)
		if thrift.NewDecoder(r).Decode(&header) != nil {
			return errDamaged
		}
		chunk = chunk[r.BytesRead():]
		if err := c.readPage(&header, chunk[:header.CompressedPageSize]); err != nil {
			return err
		}
		chunk = chunk[header.CompressedPageSize:]
	}
	return nil
}
