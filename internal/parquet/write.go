// Package parquet reads and writes flat tables of numbers as Parquet files.
//
// The metadata, encodings and codecs are parquet-go's; this only lays out their pages. That
// library's root package also links protocol buffers and a geometry library, which would add 7 MB to the
// program and a tenth to the time that every command takes to start.
package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/carlo-mc/carlo/internal/floatio"
)

// Magic begins and ends a Parquet file.
const Magic = "PAR1"

// A Column describes a column to write.
type Column struct {
	Name  string
	Whole bool // it is stored as integers
}

// A Writer writes rows without compression, which would gain little on random numbers.
type Writer struct {
	w        *bufio.Writer // keeps the first error
	offset   int64
	meta     format.FileMetaData
	pending  [][]float64 // rows that are too few for a group
	integers []float64   // the bits of a page of them
	err      error
}

const (
	groupValues = 1 << 20 // and at least groupRows
	groupRows   = 1 << 12
	pageValues  = 1 << 16
)

// NewWriter starts a file of at least one column, with one pair of metadata.
func NewWriter(w io.Writer, columns []Column, key, value string) *Writer {
	p := &Writer{w: bufio.NewWriterSize(w, 1<<16), pending: make([][]float64, len(columns))}
	p.meta = format.FileMetaData{
		Version: 1, CreatedBy: "carlo", RowGroups: []format.RowGroup{},
		Schema:           []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}},
		KeyValueMetadata: []format.KeyValue{{Key: key, Value: value}},
	}
	for _, c := range columns {
		element := format.SchemaElement{Name: c.Name, Type: thrift.New(format.Double), RepetitionType: thrift.New(format.Required)}
		if c.Whole {
			element.Type = thrift.New(format.Int64)
		}
		p.meta.Schema = append(p.meta.Schema, element)
	}
	p.put([]byte(Magic), nil)
	return p
}

// Write adds rows, given as columns of equal length.
func (p *Writer) Write(columns [][]float64) error {
	enough := max(groupRows, groupValues/len(columns))
	if len(p.pending[0]) == 0 && len(columns[0]) >= enough {
		return p.WriteGroup(columns)
	}
	for j, values := range columns {
		p.pending[j] = append(p.pending[j], values...)
	}
	if len(p.pending[0]) >= enough {
		p.flush()
	}
	return p.err
}

func (p *Writer) flush() {
	if len(p.pending[0]) > 0 {
		p.err = p.WriteGroup(p.pending)
	}
	for j := range p.pending {
		p.pending[j] = p.pending[j][:0]
	}
}

// WriteGroup adds rows as a group of their own. It is not to be mixed with [Writer.Write].
func (p *Writer) WriteGroup(columns [][]float64) error {
	group := format.RowGroup{NumRows: int64(len(columns[0])), FileOffset: p.offset}
	for j, values := range columns {
		element, start := p.meta.Schema[j+1], p.offset
		for page := range slices.Chunk(values, pageValues) {
			p.writePage(page, element.Type.V)
		}
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: format.ColumnMetaData{
			Type: element.Type.V, Encoding: []format.Encoding{format.Plain}, PathInSchema: []string{element.Name},
			NumValues: group.NumRows, DataPageOffset: start,
			TotalUncompressedSize: p.offset - start, TotalCompressedSize: p.offset - start,
		}})
	}
	group.TotalByteSize = p.offset - group.FileOffset
	p.meta.RowGroups, p.meta.NumRows = append(p.meta.RowGroups, group), p.meta.NumRows+group.NumRows
	return p.err
}

func (p *Writer) writePage(values []float64, kind format.Type) {
	size := 8 * len(values)
	if kind == format.Int64 {
		p.integers = slices.Grow(p.integers[:0], len(values))[:len(values)]
		for i, x := range values {
			p.integers[i] = math.Float64frombits(uint64(int64(x)))
		}
		values = p.integers
	}
	p.put(thrift.Marshal(new(thrift.CompactProtocol), &format.PageHeader{
		Type: format.DataPage, UncompressedPageSize: int32(size), CompressedPageSize: int32(size),
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(len(values)), Encoding: format.Plain,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}),
	}))
	p.offset += int64(size)
	p.err = cmp.Or(p.err, floatio.Write(p.w, values))
}

// put writes data, unless making it or an earlier write failed.
func (p *Writer) put(data []byte, err error) {
	if p.err == nil {
		p.err = err
	}
	if p.err == nil {
		_, p.err = p.w.Write(data)
		p.offset += int64(len(data))
	}
}

// Close ends the file. It does not close the underlying writer.
func (p *Writer) Close() error {
	p.flush()
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &p.meta)
	p.put(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), Magic...), err)
	if p.err != nil {
		return p.err
	}
	return p.w.Flush()
}
