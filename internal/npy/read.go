package npy

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/floatio"
)

var errDamaged = errors.New("the npy file is damaged or cut short")

// UnknownSize stands for the size of a stream.
const UnknownSize = 1 << 62

// A Reader gives the numbers of an array in the order in which they are stored.
type Reader struct {
	Shape   []int
	Fortran bool // the first index runs fastest, not the last

	source io.Reader
	kind   string // such as <f8
	width  int
	number func(bits uint64) float64
	bytes  []byte
	left   int // numbers
}

// NewReader reads the header of a file of the given size, and checks that there is room for the array.
func NewReader(source io.Reader, size int64) (*Reader, error) {
	header, size, err := readHeader(source, size)
	if err != nil {
		return nil, err
	}
	r := &Reader{source: source, kind: field(header, "descr", ",}"), Fortran: field(header, "fortran_order", ",}") == "True"}
	if r.number, r.width = decoder(strings.TrimLeft(r.kind, "<>|")); r.number == nil {
		return nil, errors.New("the array must hold float32, float64, integers or booleans, not objects, records or text")
	}
	declared := float64(r.width)
	for text := range strings.FieldsSeq(strings.ReplaceAll(field(header, "shape", ")"), ",", " ")) {
		length, err := strconv.Atoi(strings.TrimSuffix(text, "L")) // Python 2 marks long integers
		if err != nil || length < 0 {
			return nil, errDamaged
		}
		r.Shape, declared = append(r.Shape, length), declared*float64(length)
	}
	if declared > float64(size) {
		return nil, errDamaged
	}
	r.left = int(declared) / r.width
	return r, nil
}

// field returns a value of the header, which is a Python dictionary, up to one of the given ends.
func field(header, key, ends string) string {
	_, value, _ := strings.Cut(header, key)
	return strings.Trim(value[:max(0, strings.IndexAny(value, ends))], "'\": (\t\n")
}

// readHeader also returns the size of what follows the header.
func readHeader(source io.Reader, size int64) (header string, rest int64, err error) {
	const longest = 1 << 20
	var start [len(Magic) + 2]byte
	var length [4]byte
	if _, err := io.ReadFull(source, start[:]); err != nil || string(start[:len(Magic)]) != Magic {
		return "", 0, errDamaged
	}
	lengthSize := 4
	if major := start[len(Magic)]; major == 1 {
		lengthSize = 2
	} else if major > 3 {
		return "", 0, errors.New("the npy file has a version later than 3")
	}
	if _, err := io.ReadFull(source, length[:lengthSize]); err != nil || binary.LittleEndian.Uint32(length[:]) > longest {
		return "", 0, errDamaged
	}
	text := make([]byte, binary.LittleEndian.Uint32(length[:]))
	if _, err := io.ReadFull(source, text); err != nil {
		return "", 0, errDamaged
	}
	return string(text), size - int64(len(start)+lengthSize+len(text)), nil
}

// decoder returns the meaning of a number's bits, and its width, for a type such as f8.
func decoder(kind string) (number func(bits uint64) float64, width int) {
	if kind != "" {
		width, _ = strconv.Atoi(kind[1:]) // the types below all have one
	}
	switch kind {
	case "f8":
		number = math.Float64frombits
	case "f4":
		number = func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }
	case "b1", "u1", "u2", "u4", "u8":
		number = func(bits uint64) float64 { return float64(bits) }
	case "i1", "i2", "i4", "i8":
		spare := 64 - 8*width
		number = func(bits uint64) float64 { return float64(int64(bits<<spare) >> spare) }
	}
	return number, width
}

// Read fills the slice with the next numbers. After the last it checks that the file ends, which is
// also when a compressed source checks its sum.
func (r *Reader) Read(numbers []float64) error {
	if err := r.decode(numbers); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errDamaged
	} else if r.left -= len(numbers); err != nil || r.left > 0 {
		return err
	}
	more, err := io.Copy(io.Discard, io.LimitReader(r.source, 1))
	if more > 0 {
		return errors.New("the npy file is damaged, or holds several arrays; save them with numpy.savez")
	}
	return err
}

func (r *Reader) decode(numbers []float64) error {
	if r.kind == "<f8" {
		return floatio.Read(r.source, numbers)
	}
	size, spare := r.width*len(numbers), 64-8*r.width
	if len(r.bytes) < size+8 { // each number is read as part of a word
		r.bytes = make([]byte, size+8)
	}
	_, err := io.ReadFull(r.source, r.bytes[:size])
	for i := range numbers {
		word := r.bytes[i*r.width:]
		if r.kind[0] == '>' {
			numbers[i] = r.number(binary.BigEndian.Uint64(word) >> spare)
		} else {
			numbers[i] = r.number(binary.LittleEndian.Uint64(word) << spare >> spare)
		}
	}
	return err
}
