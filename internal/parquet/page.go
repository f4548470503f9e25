package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/brotli"
	"github.com/parquet-go/parquet-go/compress/gzip"
	"github.com/parquet-go/parquet-go/compress/lz4"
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
	codecs = [...]compress.Codec{
		format.Snappy: new(snappy.Codec), format.Gzip: new(gzip.Codec), format.Zstd: new(zstd.Codec),
		format.Brotli: new(brotli.Codec), format.Lz4Raw: new(lz4.Codec),
	}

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
			c.decoded = nil // the dictionary keeps that memory
		}
		return err
	case format.DataPage:
		if page, err = c.decompress(page); err != nil {
			return err
		}
		if e := header.DataPageHeader.V.DefinitionLevelEncoding; c.optional && e != format.RLE {
			return fmt.Errorf("encoding %v is not supported", e)
		} else if c.optional {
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
	c.unpacked, err = codecs[c.codec].Decode(c.unpacked[:0], page)
	return c.unpacked, err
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
	c.decoded, values = values, slices.Clip(values) // so that too few are noticed
	if c.optional {
		if c.present, err = (&rle.Encoding{BitWidth: 1}).DecodeLevels(c.present[:0], levels); err != nil {
			return err
		}
	}
	if !c.optional || bytes.IndexByte(slices.Clip(c.present)[:rows], 0) < 0 {
		c.values = append(c.values, values[:rows]...)
		return nil
	}
	for _, present := range c.present[:rows] {
		if present == 0 {
			c.values = append(c.values, math.NaN())
		} else {
			c.values, values = append(c.values, values[0]), values[1:]
		}
	}
	return nil
}

// decode returns the values in the data, and perhaps some padding.
func (c *column) decode(e format.Encoding, data []byte) (values []float64, err error) {
	values = c.decoded[:0]
	if e == format.PlainDictionary || e == format.RLEDictionary { //nolint:staticcheck // older files use it
		c.int32s, err = new(rle.DictionaryEncoding).DecodeInt32(c.int32s[:0], data)
		for _, index := range c.int32s {
			if int(index) >= len(c.dictionary) { // padding
				break
			}
			values = append(values, c.dictionary[index])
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
		return decoder.DecodeDouble(values, data)
	case format.Float:
		floats, err := decoder.DecodeFloat(nil, data)
		return widen(values, floats), err
	case format.Int64:
		c.int64s, err = decoder.DecodeInt64(c.int64s[:0], data)
		return widen(values, c.int64s), err
	case format.Int32:
		c.int32s, err = decoder.DecodeInt32(c.int32s[:0], data)
		return widen(values, c.int32s), err
	}
	packed, err := encodings[e].DecodeBoolean(nil, data)
	for i := range 8 * len(packed) {
		values = append(values, float64(packed[i/8]>>(i%8)&1))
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

func widen[T float32 | int32 | int64](values []float64, xs []T) []float64 {
	values = slices.Grow(values, len(xs))[:len(xs)]
	for i, x := range xs {
		values[i] = float64(x)
	}
	return values
}
