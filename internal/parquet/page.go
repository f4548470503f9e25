package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/gzip"
	"github.com/parquet-go/parquet-go/compress/snappy"
	"github.com/parquet-go/parquet-go/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

var (
	codecs = [...]compress.Codec{format.Snappy: new(snappy.Codec), format.Gzip: new(gzip.Codec), format.Zstd: new(zstd.Codec)}

	encodings = [...]encoding.Encoding{
		format.Plain: new(plain.Encoding), format.RLE: new(rle.Encoding),
		format.DeltaLengthByteArray: new(delta.LengthByteArrayEncoding), format.DeltaByteArray: new(delta.ByteArrayEncoding),
		format.DeltaBinaryPacked: new(delta.BinaryPackedEncoding), format.ByteStreamSplit: new(bytestreamsplit.Encoding),
	}
)

func (c *column) readPage(header *format.PageHeader, page []byte) (err error) {
	var levels []byte // which rows have a value
	switch header.Type {
	case format.DictionaryPage:
		if page, err = c.decompress(page); err == nil {
			c.dictionary, err = c.decode(format.Plain, page)
		}
		return err
	case format.DataPage:
		if page, err = c.decompress(page); err != nil {
			return err
		}
		if c.optional {
			size := binary.LittleEndian.Uint32(page)
			levels, page = page[4:][:size], page[4:][size:]
		}
		return c.add(int(header.DataPageHeader.V.NumValues), levels, header.DataPageHeader.V.Encoding, page)
	case format.DataPageV2:
		h := header.DataPageHeaderV2.V
		page = page[h.RepetitionLevelsByteLength:]
		levels, page = page[:h.DefinitionLevelsByteLength], page[h.DefinitionLevelsByteLength:]
		if len(page) > 0 && (h.IsCompressed.V || !h.IsCompressed.Valid) {
			if page, err = c.decompress(page); err != nil {
				return err
			}
		}
		return c.add(int(h.NumValues), levels, h.Encoding, page)
	}
	return nil
}

func (c *column) decompress(page []byte) (_ []byte, err error) {
	if c.codec == format.Uncompressed {
		return page, nil
	}
	if int(c.codec) >= len(codecs) || codecs[c.codec] == nil {
		return nil, fmt.Errorf("compression %v is not supported; save the file with snappy, zstd or gzip", c.codec)
	}
	c.buffer, err = codecs[c.codec].Decode(c.buffer[:0], page)
	return c.buffer, err
}

// add appends the rows of a page.
func (c *column) add(rows int, levels []byte, e format.Encoding, data []byte) error {
	if rows > c.rows-len(c.values) {
		return errDamaged
	}
	values, err := c.decode(e, data)
	if err != nil {
		return err
	}
	values = slices.Clip(values) // so that too few are noticed
	if !c.optional {
		c.values = append(c.values, values[:rows]...)
		return nil
	}
	present, err := (&rle.Encoding{BitWidth: 1}).DecodeLevels(nil, levels)
	if err != nil {
		return err
	}
	c.values = slices.Grow(c.values, rows)
	for i := range rows {
		if present[i] == 0 {
			c.values = append(c.values, math.NaN())
		} else {
			c.values, values = append(c.values, values[0]), values[1:]
		}
	}
	return nil
}

// decode returns the values in the data, and perhaps some padding.
func (c *column) decode(e format.Encoding, data []byte) ([]float64, error) {
	if e == format.PlainDictionary || e == format.RLEDictionary { //nolint:staticcheck // older files use it
		indices, err := new(rle.DictionaryEncoding).DecodeInt32(nil, data)
		values := make([]float64, len(indices))
		for i, index := range indices {
			if int(index) >= len(c.dictionary) { // padding
				return values[:i], err
			}
			values[i] = c.dictionary[index]
		}
		return values, err
	}
	if int(e) >= len(encodings) || encodings[e] == nil {
		return nil, fmt.Errorf("encoding %v is not supported", e)
	}
	switch decoder := encodings[e]; c.kind {
	case format.ByteArray:
		return c.index(decoder.DecodeByteArray(nil, data, nil))
	case format.Double:
		return decoder.DecodeDouble(nil, data)
	case format.Float:
		return widen(decoder.DecodeFloat(nil, data))
	case format.Int64:
		return widen(decoder.DecodeInt64(nil, data))
	case format.Int32:
		return widen(decoder.DecodeInt32(nil, data))
	}
	packed, err := encodings[e].DecodeBoolean(nil, data)
	values := make([]float64, 8*len(packed))
	for i := range values {
		values[i] = float64(packed[i/8] >> (i % 8) & 1)
	}
	return values, err
}

// index numbers each piece of text.
func (c *column) index(text []byte, offsets []uint32, err error) ([]float64, error) {
	if c.indices == nil {
		c.indices = map[string]int{}
	}
	var values []float64
	for i := 1; i < len(offsets); i++ {
		label := text[offsets[i-1]:offsets[i]]
		index, ok := c.indices[string(label)]
		if !ok {
			index, c.labels = len(c.labels), append(c.labels, string(label))
			c.indices[c.labels[index]] = index
		}
		values = append(values, float64(index))
	}
	return values, err
}

func widen[T float32 | int32 | int64](xs []T, err error) ([]float64, error) {
	values := make([]float64, len(xs))
	for i, x := range xs {
		values[i] = float64(x)
	}
	return values, err
}
