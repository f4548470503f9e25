package drawfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/npy"
)

var errDamagedNpy = errors.New("the npy file is damaged or cut short")

// An npyArray is a NumPy array whose numbers are still bytes. Package npyio is not used because it
// allocates whatever a header declares.
type npyArray struct {
	shape   []int
	fortran bool
	at      func(i int) float64
}

// readNpy takes the axes for draws and then a variable's indices. If the first is shorter than the
// second, it holds chains, as in ArviZ.
func readNpy(name string, file []byte) (*sheet, error) {
	a, err := parseNpy(file)
	if err != nil {
		return nil, unreadable(name, err)
	}
	s := &sheet{source: name}
	if len(a.shape) == 1 || a.shape[0] >= a.shape[1] {
		a.shape = slices.Insert(a.shape, 0, 1)
	}
	chains, n, inner := a.shape[0], a.shape[1], a.shape[2:]
	if chains > 1 || len(inner) > 0 {
		s.notef("is read as chains × draws × variables = %d × %d × %d.", chains, n, product(inner))
	}
	strides := make([]int, len(a.shape))
	for k := range strides {
		if strides[k] = product(a.shape[k+1:]); a.fortran {
			strides[k] = product(a.shape[:k])
		}
	}
	for element := range product(inner) {
		c, start := draws.Column{Name: "x", Values: make([]float64, chains*n)}, 0
		var indices []string
		for k := range inner {
			index := element / product(inner[k+1:]) % inner[k]
			indices, start = append(indices, strconv.Itoa(index+1)), start+index*strides[k+2]
		}
		if indices != nil {
			c.Name += "[" + strings.Join(indices, ",") + "]"
		}
		for i := range c.Values {
			c.Values[i] = a.at(start + i/n*strides[0] + i%n*strides[1])
		}
		s.columns = append(s.columns, c)
	}
	if chains > 1 {
		c := draws.Column{Name: chainColumn, Values: make([]float64, chains*n)}
		for i := range c.Values {
			c.Values[i] = float64(i / n)
		}
		s.columns = append(s.columns, c)
	}
	return s, nil
}

func product(sizes []int) int {
	n := 1
	for _, size := range sizes {
		n *= size
	}
	return n
}

func parseNpy(file []byte) (*npyArray, error) {
	const lengthAt = len(npy.Magic) + 2
	if len(file) < lengthAt+4 {
		return nil, errDamagedNpy
	}
	length, rest := uint32(binary.LittleEndian.Uint16(file[lengthAt:])), file[lengthAt+2:]
	if major := file[len(npy.Magic)]; major > 1 {
		length, rest = binary.LittleEndian.Uint32(file[lengthAt:]), file[lengthAt+4:]
	}
	if uint64(length) > uint64(len(rest)) {
		return nil, errDamagedNpy
	}
	field := func(key, value string) string {
		if found := regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + value).FindSubmatch(rest[:length]); found != nil {
			return string(found[1])
		}
		return ""
	}
	a, data, count := &npyArray{fortran: field("fortran_order", `(\w+)`) == "True"}, rest[length:], 1.0
	for _, text := range strings.Fields(strings.ReplaceAll(field("shape", `\((.*?)\)`), ",", " ")) {
		size, err := strconv.Atoi(text)
		if err != nil || size < 0 {
			return nil, errDamagedNpy
		}
		a.shape, count = append(a.shape, size), count*float64(size)
	}
	var width int
	switch a.at, width = npyNumbers(field("descr", `['"](.*?)['"]`), data); {
	case a.at == nil:
		return nil, errors.New("the array must hold floats or signed integers, of 32 or 64 bits")
	case a.shape == nil || !(count > 0):
		return nil, errors.New("the array has no draws")
	case count*float64(width) != float64(len(data)):
		return nil, errDamagedNpy
	case count > MaxValues:
		return nil, fmt.Errorf("it holds more than %d numbers", MaxValues)
	}
	return a, nil
}

// npyNumbers returns a reader of the data's numbers and their width, for a type such as <f8.
func npyNumbers(kind string, data []byte) (at func(i int) float64, width int) {
	order := binary.ByteOrder(binary.LittleEndian)
	if strings.HasPrefix(kind, ">") {
		order = binary.BigEndian
	}
	switch strings.TrimLeft(kind, "<>") {
	case "f8":
		return func(i int) float64 { return math.Float64frombits(order.Uint64(data[8*i:])) }, 8
	case "f4":
		return func(i int) float64 { return float64(math.Float32frombits(order.Uint32(data[4*i:]))) }, 4
	case "i8":
		return func(i int) float64 { return float64(int64(order.Uint64(data[8*i:]))) }, 8
	case "i4":
		return func(i int) float64 { return float64(int32(order.Uint32(data[4*i:]))) }, 4
	}
	return nil, 0
}
