package library

import (
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A pattern is a set of types: for each kind, a bit for each number of array dimensions.
type pattern [value.Function + 1]uint16

func (p *pattern) has(t *value.Type) bool { return p[t.Kind]>>min(t.Arrays, 15)&1 != 0 }

type signature struct {
	params   []pattern
	variadic bool                         // any arguments may follow
	agree    func(args []value.Type) bool // if set, a further condition on the arguments
	result   func(args []value.Type) value.Type
}

// unions names the sets of types that Stan's reference names, and a few more.
var unions = [...][2]string{
	{"reals", "real|vector|row_vector|real[]"},
	{"ints", "int|int[]"},
	{"vectors", "vector|row_vector|vector[]|row_vector[]"},
	{"list", "vector|row_vector|real[]"},
	{"dense", "vector|row_vector|matrix"},
	{"numeric", "real[*]|vector[*]|row_vector[*]|matrix[*]"},
	{"array", "real[+]|vector[+]|row_vector[+]|matrix[+]|tuple[+]"},
	{"any", "numeric|tuple[*]"},
}

// parseSignature reads text such as "matrix, vector|row_vector, int[] -> vector".
//
// A parameter is a list of types or [unions] with bars between them. A real takes an int too.
// After a type, [] and [][] are arrays, [+] is an array of any depth and [*] is that or no array.
// A last parameter "..." takes any further arguments. The result is a type, "tuple(type; type)",
// "$n" for the type of argument n, "real $n" for that with reals in place of ints, or one of the
// rules of [parseResult].
func parseSignature(text string) signature {
	params, result := splitSignature(text)
	var s signature
	for param := range strings.SplitSeq(params, ", ") {
		switch param {
		case "":
		case "...":
			s.variadic = true
		default:
			s.params = append(s.params, pattern{})
			s.params[len(s.params)-1].add(param)
		}
	}
	s.result, s.agree = parseResult(result)
	return s
}

func splitSignature(text string) (params, result string) {
	params, result, _ = strings.Cut(text, "-> ")
	return strings.TrimSpace(params), result
}

func (p *pattern) add(text string) {
	for name := range strings.SplitSeq(text, "|") {
		if i := slices.IndexFunc(unions[:], func(u [2]string) bool { return u[0] == name }); i >= 0 {
			p.add(unions[i][1])
			continue
		}
		t := parseType(name)
		depths := uint16(1) << t.Arrays
		if strings.HasSuffix(name, "[*]") {
			depths = 0xffff
		} else if strings.HasSuffix(name, "[+]") {
			depths = 0xfffe
		}
		p[t.Kind] |= depths
		if t.Kind == value.Real {
			p[value.Int] |= depths
		}
	}
}

func parseType(text string) value.Type {
	if strings.HasPrefix(text, "tuple(") {
		t := value.Type{Kind: value.Tuple}
		for _, field := range tupleFields(text) {
			t.Fields = append(t.Fields, parseType(field))
		}
		return t
	}
	name, _, _ := strings.Cut(text, "[")
	for kind := value.Int; kind <= value.Function; kind++ {
		if kind.String() == name {
			return value.Type{Kind: kind, Arrays: strings.Count(text, "[")}
		}
	}
	panic("library: no type is called " + text)
}

func tupleFields(text string) []string { return strings.Split(text[len("tuple("):len(text)-1], "; ") }

// parseResult returns the rule for a result's type and any condition that it puts on the arguments.
func parseResult(text string) (result func([]value.Type) value.Type, agree func([]value.Type) bool) {
	if inner, ok := strings.CutPrefix(text, "real "); ok && inner != "each" {
		rule, agree := parseResult(inner)
		return func(a []value.Type) value.Type { return promoted(rule(a)) }, agree
	}
	switch {
	case text == "common": // the type that both arguments can be assigned to
		return commonType, func(a []value.Type) bool { return a[0].Accepts(a[1]) || a[1].Accepts(a[0]) }
	case text == "broadcast": // the container among two arguments, or a scalar
		return broadcastType, broadcasts
	case strings.Contains(text, " in $"): // another element in the array dimensions of an argument
		element, place, _ := strings.Cut(text, " in $")
		kind := parseType(element).Kind
		return func(a []value.Type) value.Type { return value.Type{Kind: kind, Arrays: a[place[0]-'1'].Arrays} }, nil
	case text == "$1 repeated": // an array with a dimension for each further argument
		return func(a []value.Type) value.Type {
			return value.Type{Kind: a[0].Kind, Arrays: a[0].Arrays + len(a) - 1, Fields: a[0].Fields}
		}, nil
	case strings.HasSuffix(text, " each"): // an array if any argument is a container
		t := parseType(strings.TrimSuffix(text, " each"))
		return func(a []value.Type) value.Type {
			if slices.ContainsFunc(a, func(u value.Type) bool { return !u.IsScalar() }) {
				return value.Type{Kind: t.Kind, Arrays: 1}
			}
			return t
		}, nil
	case text[0] == '$':
		return func(a []value.Type) value.Type { return a[text[1]-'1'] }, nil
	}
	t := parseType(text)
	return func([]value.Type) value.Type { return t }, nil
}

func promoted(t value.Type) value.Type {
	if t.Kind == value.Int {
		t.Kind = value.Real
	}
	return t
}

func commonType(a []value.Type) value.Type {
	if a[0].Accepts(a[1]) {
		return a[0]
	}
	return a[1]
}

// indexCount returns the number of indices that reach a scalar.
func indexCount(t value.Type) int {
	switch t.Kind {
	case value.Vector, value.RowVector:
		return t.Arrays + 1
	case value.Matrix:
		return t.Arrays + 2
	default:
		return t.Arrays
	}
}

// broadcasts reports whether two arguments can be paired scalar by scalar.
func broadcasts(a []value.Type) bool {
	x, y := a[0], a[1]
	return x.IsScalar() || y.IsScalar() || promoted(x).Equal(promoted(y)) ||
		(x.Kind == value.Int || y.Kind == value.Int) && indexCount(x) == indexCount(y)
}

func broadcastType(a []value.Type) value.Type {
	t := a[0]
	if t.IsScalar() || t.Kind == value.Int && !a[1].IsScalar() {
		t = a[1]
	}
	if a[0].Kind != value.Int || a[1].Kind != value.Int {
		return promoted(t)
	}
	return t
}

func (s *signature) takes(n int) bool { return n == len(s.params) || s.variadic && n > len(s.params) }

func (s *signature) matches(args []value.Type) bool {
	if !s.takes(len(args)) {
		return false
	}
	for i := range s.params {
		if !s.params[i].has(&args[i]) {
			return false
		}
	}
	return s.agree == nil || s.agree(args)
}

// matchesValues is matches, short of the further condition, which bodies find out from the sizes.
func (s *signature) matchesValues(args []value.Value) bool {
	if !s.takes(len(args)) {
		return false
	}
	for i := range s.params {
		if !s.params[i].has(&args[i].Type) {
			return false
		}
	}
	return true
}
