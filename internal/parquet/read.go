package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

var errDamaged = errors.New("the Parquet file is damaged or cut short")

// A Table is the contents of a file.
type Table struct {
	Names    []string
	Columns  [][]float64         // a missing value is NaN, and true is 1
	Labels   map[string][]string // of each column of text, whose values index them
	Metadata map[string]string
}

// Read decodes a file of at most limit values.
func Read(file []byte, limit int) (t *Table, err error) {
	defer func() {
		if recover() != nil { // an offset or a length in the file points outside it
			t, err = nil, errDamaged
		}
	}()
	if !bytes.HasSuffix(file, []byte(Magic)) {
		return nil, errDamaged
	}
	end := len(file) - 8
	var meta format.FileMetaData
	if thrift.Unmarshal(new(thrift.CompactProtocol), file[end-int(binary.LittleEndian.Uint32(file[end:])):end], &meta) != nil {
		return nil, errDamaged
	}
	fields := meta.Schema[1:]
	if meta.NumRows > int64(limit/max(1, len(fields))) {
		return nil, fmt.Errorf("it holds more than %d numbers", limit)
	}
	t = &Table{Labels: map[string][]string{}, Metadata: map[string]string{}}
	for _, pair := range meta.KeyValueMetadata {
		t.Metadata[pair.Key] = pair.Value
	}
	for j, field := range fields {
		if !isPlain(field) {
			return nil, fmt.Errorf("column %q does not hold plain numbers or text", field.Name)
		}
		c := column{kind: field.Type.V, optional: field.RepetitionType.V == format.Optional, rows: int(meta.NumRows)}
		for _, group := range meta.RowGroups {
			if err := c.readChunk(file, group.Columns[j].MetaData); err != nil {
				return nil, fmt.Errorf("column %q: %w", field.Name, err)
			}
		}
		if len(c.values) != c.rows {
			return nil, errDamaged
		}
		if integer, ok := field.LogicalType.Value.(*format.IntType); ok && !integer.IsSigned {
			c.dropSign()
		}
		if c.labels != nil {
			t.Labels[field.Name] = c.labels
		}
		t.Names, t.Columns = append(t.Names, field.Name), append(t.Columns, c.values)
	}
	return t, nil
}

func isPlain(field format.SchemaElement) bool {
	if !field.Type.Valid || field.RepetitionType.V == format.Repeated || field.Scale.V != 0 || field.Precision.V != 0 && field.Type.V == format.ByteArray {
		return false
	}
	switch field.Type.V {
	case format.Boolean, format.Int32, format.Int64, format.Float, format.Double, format.ByteArray:
		return true
	}
	return false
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
	buffer     []byte
}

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

func (c *column) readChunk(file []byte, meta format.ColumnMetaData) error {
	start := meta.DataPageOffset
	if meta.DictionaryPageOffset > 0 {
		start = meta.DictionaryPageOffset
	}
	c.codec, c.dictionary = meta.Codec, nil
	for chunk := file[start:][:meta.TotalCompressedSize]; len(chunk) > 0; {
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
