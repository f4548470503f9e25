// Package runfile reads and writes checkpoints and shards. The two share one format:
//
//	magic    8 bytes   \x89CARLO\r\n
//	version  uint32    little-endian, like the other numbers
//	length   uint32    of the header
//	header   JSON      a [Header]
//	body               what the header's Contents names
//	checksum uint32    CRC-32C of all that comes before
package runfile

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

const (
	magic = "\x89CARLO\r\n"
	// Version changes when a file would no longer mean the same. Keep a sample of each in testdata.
	Version = 1

	prefixSize    = len(magic) + 4 + 4
	longestHeader = 1 << 26
	bufferSize    = 1 << 16
)

// ErrNewer marks a file whose format is later than [Version].
var ErrNewer = errors.New("it needs a newer Carlo, or is damaged")

// A Header says what a file is.
type Header struct {
	Release  string   `json:"release"` // of the program that wrote it
	Job      Job      `json:"job"`
	Shard    Shard    `json:"shard,omitzero"`
	Contents Contents `json:"contents"`
	Finished bool     `json:"finished"`
}

// Contents is a kind of body.
type Contents string

// The kinds of body.
const (
	State   Contents = "state"   // of a sampler or an estimator, which can go on from it
	Draws   Contents = "draws"   // independent draws
	Summary Contents = "summary" // the moments and quantiles of such draws
)

// Write writes a file whose body is what the function writes.
func Write(w io.Writer, h Header, body func(io.Writer) error) error {
	header, err := json.Marshal(h)
	if err != nil {
		return err
	}
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	buffered := bufio.NewWriterSize(io.MultiWriter(w, sum), bufferSize)
	prefix := binary.LittleEndian.AppendUint32([]byte(magic), Version)
	prefix = binary.LittleEndian.AppendUint32(prefix, uint32(len(header)))
	if _, err := buffered.Write(append(prefix, header...)); err != nil {
		return err
	}
	if err := body(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

// A File is an open checkpoint or shard whose checksum holds.
type File struct {
	Header
	Path string

	file       *os.File
	start, end int64 // of the body
}

// Open opens a file and checks all of it. An error starts with the path.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() { // opening a pipe could wait for ever
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	f := &File{Path: path}
	if err == nil {
		f.file, err = os.Open(path)
	}
	if err == nil {
		if err = f.check(); err != nil {
			f.Close()
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s cannot be read: %w", path, failure.Err)
	} else if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return f, nil
}

func (f *File) check() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	prefix := make([]byte, min(int64(prefixSize), info.Size()))
	if _, err := io.ReadFull(f.file, prefix); err != nil {
		return err
	}
	switch n := min(len(prefix), len(magic)); {
	case n == 0:
		return errors.New("is empty")
	case string(prefix[:n]) != magic[:n]:
		return errors.New("is not a checkpoint or a shard, or its start is damaged")
	case len(prefix) < prefixSize:
		return errors.New("is damaged: it is cut short")
	}
	if v := binary.LittleEndian.Uint32(prefix[len(magic):]); v > Version {
		return fmt.Errorf("has format %d, and this release reads up to %d: %w", v, Version, ErrNewer)
	}
	length := int64(binary.LittleEndian.Uint32(prefix[len(magic)+4:]))
	f.start, f.end = int64(prefixSize)+length, info.Size()-crc32.Size
	if f.start > f.end || length > longestHeader {
		return errors.New("is damaged: it is cut short")
	}
	if err := f.checkSum(); err != nil {
		return err
	}
	if err := json.NewDecoder(io.NewSectionReader(f.file, int64(prefixSize), length)).Decode(&f.Header); err != nil {
		return fmt.Errorf("is damaged: %w", err)
	}
	if f.Shard != (Shard{}) && checkShard(f.Shard) != nil {
		return fmt.Errorf("is damaged: there is no %v", f.Shard)
	}
	return nil
}

func (f *File) checkSum() error {
	sum, stored := crc32.New(crc32.MakeTable(crc32.Castagnoli)), uint32(0)
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(f.file, 0, f.end), make([]byte, bufferSize)); err != nil {
		return err
	}
	if err := binary.Read(io.NewSectionReader(f.file, f.end, crc32.Size), binary.LittleEndian, &stored); err != nil {
		return err
	}
	if sum.Sum32() != stored {
		return errors.New("is damaged or cut short: its checksum does not match")
	}
	return nil
}

// Body returns a new reader of the body.
func (f *File) Body() *io.SectionReader { return io.NewSectionReader(f.file, f.start, f.end-f.start) }

// Close closes the file, if there is one. Its header stays valid.
func (f *File) Close() {
	if f != nil {
		f.file.Close()
	}
}
