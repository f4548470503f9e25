package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chunk is how much is read at a time: little enough to stay in the processor's cache.
const chunk = 1 << 16

// Decode returns the source as UTF-8, without a byte-order mark. The encoding is the value of
// --encoding, and may be empty.
func Decode(source io.Reader, encoding string) (io.Reader, error) {
	decoder := transform.Transformer(transform.Nop)
	if encoding != "" {
		e, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("--encoding %q is unknown; try a name such as windows-1252, utf-16le, gbk or shift_jis", encoding)
		}
		decoder = e.NewDecoder()
	}
	return transform.NewReader(bufio.NewReaderSize(source, chunk), unicode.BOMOverride(decoder)), nil
}

// checkText refuses files that are not text, given their first bytes.
func checkText(start []byte) error {
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("this is a workbook or an archive; save the sheet as CSV")
	case bytes.HasPrefix(start, []byte("<?xml")), bytes.HasPrefix(start, []byte("%PDF-")), bytes.HasPrefix(start, []byte("MATLAB 5.0 MAT")):
		return errors.New("this is a workbook, a document or a workspace; save the table as CSV")
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return errors.New("this file is compressed; unpack it first")
	case bytes.HasPrefix(start, []byte("\x93NUMPY")), bytes.HasPrefix(start, []byte("PAR1\x15")), bytes.HasPrefix(start, []byte("\x89HDF")):
		return errors.New("this is a binary file of arrays, but a table of text was expected; save it as CSV")
	case bytes.IndexByte(start, 0) >= 0:
		return errors.New("this is not UTF-8 text; if it is text, name its encoding, as in --encoding utf-16le")
	}
	return nil
}

// lines cuts a stream into lines, which a quoted cell may extend.
type lines struct {
	source   io.Reader
	buffer   []byte
	start    int  // of what has not been returned
	unquoted int  // buffer[start:unquoted] holds no quote
	ended    bool // the source has no more
	keep     bool // returned lines must stay in the buffer
	newline  byte
	count    int // lines returned
}

// fill reads more into the buffer.
func (l *lines) fill() error {
	rest := len(l.buffer) - l.start
	if rest > MaxRowBytes {
		return fmt.Errorf("a row is longer than the limit of %d MiB, or a quote is never closed", MaxRowBytes>>20)
	}
	if !l.keep {
		l.buffer = l.buffer[:copy(l.buffer, l.buffer[l.start:])]
		l.start, l.unquoted = 0, 0
	}
	if held := len(l.buffer); cap(l.buffer) < max(chunk, 2*held) {
		l.buffer = append(make([]byte, 0, max(chunk, min(2*held, held+MaxRowBytes-rest+chunk))), l.buffer...)
	}
	n, err := io.ReadFull(l.source, l.buffer[len(l.buffer):cap(l.buffer)])
	l.buffer = l.buffer[:len(l.buffer)+n]
	if l.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); l.ended {
		return nil
	}
	return err
}

// next returns the next line without its ending. Bytes beyond it, up to its capacity, may be read.
func (l *lines) next(separator byte) ([]byte, error) {
	for {
		rest := l.buffer[l.start:]
		end, inner := bytes.IndexByte(rest, l.newline), 0
		if end < 0 && l.ended {
			if end = len(rest); end == 0 {
				return nil, io.EOF
			}
		}
		if end >= 0 && l.start+end > l.unquoted {
			if quote := bytes.IndexByte(rest, '"'); quote < 0 {
				l.unquoted = len(l.buffer)
			} else if l.unquoted = l.start + quote; quote < end && rest[0] != '#' && rest[0] != '%' {
				end = l.endOfQuoted(rest, separator)
				inner = bytes.Count(rest[:max(end, 0)], []byte{l.newline})
			}
		}
		switch {
		case end >= 0:
			l.start = min(l.start+end+1, len(l.buffer))
			l.count += 1 + inner
			if end > 0 && rest[end-1] == '\r' {
				end--
			}
			return rest[:end], nil
		case l.ended:
			return nil, errors.New("a quote is never closed")
		}
		if err := l.fill(); err != nil {
			return nil, err
		}
	}
}

// endOfQuoted returns where a row with quotes ends, or -1 if that lies beyond the text. A quote
// counts only at the start of a cell. Until the separator is known, it is 0 and any will do.
func (l *lines) endOfQuoted(text []byte, separator byte) int {
	atStart := true
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == l.newline:
			return i
		case c == '"' && atStart:
			n := quotedLength(text[i:])
			if n < 0 {
				return -1
			}
			i, atStart = i+n-1, false
		case c == separator || separator == 0 && bytes.IndexByte([]byte(separators), c) >= 0:
			atStart = true
		case c != ' ' && c != '\t':
			atStart = false
		}
	}
	if l.ended {
		return len(text)
	}
	return -1
}

// quotedLength returns the length of the quoted text at the start, with its quotes, or -1.
func quotedLength(text []byte) int {
	for i := 1; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return -1
		}
		if i += n + 1; i == len(text) || text[i] != '"' {
			return i
		}
	}
}
