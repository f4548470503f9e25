package library

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/rng"
)

func TestEachNameIsOnOneShelf(t *testing.T) {
	names := Names()
	for i, name := range names {
		if i > 0 && name == names[i-1] || Lookup(name) == nil {
			t.Errorf("%s is on two shelves, or cannot be found", name)
		}
	}
}

func TestTheDocsListWhatIsLeftOut(t *testing.T) {
	page, err := os.ReadFile("../../../docs/stan-functions.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Left out")
	section, _, _ = strings.Cut(section, "\n## ")
	var listed, omitted []string
	for _, row := range regexp.MustCompile(`(?m)^\|.*`).FindAllString(section, -1) {
		for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(row, -1) {
			listed = append(listed, name[1])
		}
	}
	for _, group := range omissions {
		omitted = append(omitted, group.names...)
	}
	if !slices.Equal(listed, omitted) {
		t.Errorf("the page lists %v, but the library leaves out %v", listed, omitted)
	}
	for _, name := range omitted {
		if Lookup(name) != nil {
			t.Errorf("%s is both defined and left out", name)
		}
	}
}

// try calls a function, and returns the rejection or fault that stops it.
func try(source *random.Source, name string, args ...value.Value) (result value.Value, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case Reason:
			err = stop
		case *value.Error:
			err = stop
		default:
			panic(stop)
		}
	}()
	return Lookup(name).Call(&Context{Source: source, Jacobian: func(scalar) {}, Reject: func(when graph.Cond, why Reason) {
		if when == graph.Bool(true) {
			panic(why)
		}
	}}, args...), nil
}

func numbers(x ...float64) []scalar {
	return tabulate(len(x), func(i int) scalar { return graph.Const(x[i]) })
}

func vector(x ...float64) value.Value { return value.VectorOf(numbers(x...)) }

func matrix(rows int, x ...float64) value.Value {
	return value.MatrixOf(rows, len(x)/rows, numbers(x...))
}

func TestBadArgumentsAreNamed(t *testing.T) {
	float, integer := value.OfFloat, value.OfInt
	long := value.New(value.VectorShape(1 << 15))
	for _, c := range []struct {
		name string
		args []value.Value
		want string
	}{
		{"normal_lpdf", []value.Value{float(0), float(0), float(-1)}, "normal_lpdf: sigma is -1, but must be positive"},
		{"normal_lpdf", []value.Value{vector(1, 2), vector(1), float(1)}, "the sizes of vector[2] and vector[1] do not match"},
		{"normal_lpdf", []value.Value{float(math.NaN()), float(0), float(1)}, "the variate is NaN"},
		{"bernoulli_lupmf", []value.Value{integer(2), float(0.5)}, "the variate is 2, but must be at most 1"},
		{"poisson_rng", []value.Value{float(-1)}, "is -1"},
		{"categorical_lpmf", []value.Value{integer(1), vector(0.5, 0.25)}, "a simplex, but it sums to 0.75"},
		{"categorical_lpmf", []value.Value{integer(3), vector(0.5, 0.5)}, "the outcome is 3"},
		{"cholesky_decompose", []value.Value{matrix(2, -1, 0, 0, 1)}, "positive definite"},
		{"multi_normal_lpdf", []value.Value{vector(0, 0), vector(0, 0), matrix(2, 1, 0.5, 0, 1)}, "symmetric"},
		{"ordered_logistic_lpmf", []value.Value{integer(1), float(0), vector(2, 1)}, "in rising order"},
		{"segment", []value.Value{vector(1, 2), integer(2), integer(2)}, "indices 2 to 3 are not within 1 to 2"},
		{"rep_matrix", []value.Value{float(0), integer(1 << 30), integer(1 << 30)}, "limit"},
		{"*", []value.Value{long, value.RowVectorOf(long.Elems)}, "limit"},
		{"tcrossprod", []value.Value{ofMatrix(asMatrix(long))}, "limit"},
		{"lmgamma", []value.Value{integer(1 << 30), float(1)}, "limit"},
		{"*", []value.Value{vector(1), matrix(1, 1)}, "cannot take (vector, matrix)"},
		{"hypergeometric_2F1", []value.Value{float(1), float(1), float(2), float(3)}, "convergent"},
	} {
		if _, err := try(random.Numbers(rng.New(1)), c.name, c.args...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%v: got %v, want %q", c.name, c.args, err, c.want)
		}
	}
}

// Whatever its arguments, a function gives a value of the type that it declares or says what is wrong.
func TestResultsHaveTheirDeclaredTypes(t *testing.T) {
	stream := rng.New(3)
	source, g := random.Numbers(stream), graph.New()
	below := func(n int) int { return int(stream.Uint64() % uint64(n)) }
	kinds := []value.Kind{value.Int, value.Real, value.Vector, value.RowVector, value.Matrix}
	argument := func(p *pattern, size int, nodes bool) value.Value {
		n := func() int { return []int{size, size, size, below(4)}[below(4)] }
		for {
			want := value.Type{Kind: kinds[below(len(kinds))], Arrays: below(3)}
			if !p.has(&want) {
				continue
			}
			shape := [...]*value.Shape{value.IntShape, value.RealShape, value.VectorShape(n()), value.RowVectorShape(n()), value.MatrixShape(n(), n())}
			return generate(value.ArrayShape(shape[want.Kind-value.Int], []int{n(), n()}[:want.Arrays]...), func(int) scalar {
				if nodes && (want.Kind != value.Int || below(8) == 0) {
					return g.Input()
				}
				return number(below(5) - below(2))
			})
		}
	}
	for _, name := range Names() {
		f := Lookup(name)
		f.parsed.Do(f.parse)
		for trial := 0; trial < 40 && !f.TakesFunction(); trial++ {
			var args []value.Value
			var types []value.Type
			size := below(4)
			for _, p := range f.overloads[trial%len(f.overloads)].params {
				args = append(args, argument(&p, size, trial%3 == 0))
				types = append(types, args[len(args)-1].Type)
			}
			if want, ok := f.Result(types); ok {
				got, err := try(source, name, args...)
				if err == nil && (!got.Equal(want) || len(got.Flat()) != got.Size) {
					t.Errorf("%s(%s) gives %v with %d numbers, want %v", name, value.List(types), got.Shape, len(got.Flat()), want)
				}
			}
		}
	}
}

func TestGradientsAtTheEdge(t *testing.T) {
	for _, c := range []struct {
		name           string
		args           func(x value.Value) []value.Value
		at, want, rise float64
	}{
		{"neg_binomial_lcdf", func(a value.Value) []value.Value { return []value.Value{intArray(numbers(0, 1)), a, value.OfInt(1)} }, 2, -3 * math.Ln2, 0.25 - 2*math.Ln2},
		{"poisson_lpmf", func(r value.Value) []value.Value { return []value.Value{value.OfInt(0), r} }, 0, 0, -1},
		{"normal_lccdf", func(x value.Value) []value.Value { return []value.Value{x, value.OfInt(0), value.OfInt(1)} }, 45, -1017.2260942420, -45.0222003283},
		{"log_sum_exp", func(x value.Value) []value.Value {
			return []value.Value{realArray([]scalar{infinity.Neg(), x.Scalar, infinity.Neg()})}
		}, -800, -800, 1},
		{"log_mix", func(x value.Value) []value.Value { return []value.Value{x, value.OfFloat(math.Ln2), value.OfInt(0)} }, 0.5, math.Log(1.5), 1 / 1.5},
	} {
		f := graph.Trace(1, func(x []scalar) []scalar {
			y, _ := try(nil, c.name, c.args(value.RealOf(x[0]))...)
			return append(graph.Gradient(y.Scalar, x), y.Scalar)
		})
		got := f.Apply(graph.Const(c.at))
		if !(math.Abs(got[1].Float()-c.want) < 1e-9 && math.Abs(got[0].Float()-c.rise) < 1e-9) {
			t.Errorf("%s is %v with derivative %v, want %v and %v", c.name, got[1].Float(), got[0].Float(), c.want, c.rise)
		}
	}
}

// The generators that this package puts together follow the densities that CmdStan vouches for.
func TestDrawsFollowTheirMasses(t *testing.T) {
	const n = 5000
	source := random.Numbers(rng.New(4))
	check := func(name string, args []value.Value, outcome func(value.Value) scalar, chance float64) {
		hits := 0.0
		for range n {
			draw, _ := try(source, name+"_rng", args...)
			hits += outcome(draw).Equal(number(2)).Indicator().Float()
		}
		if !(math.Abs(hits/n-chance) < 4*math.Sqrt(chance*(1-chance)/n)) {
			t.Errorf("%s gives 2 with frequency %v, want %v", name, hits/n, chance)
		}
	}
	for name, args := range map[string][]value.Value{
		"categorical":       {vector(0.2, 0.3, 0.5)},
		"categorical_logit": {vector(1, 2, -1)},
		"ordered_logistic":  {value.OfFloat(0.4), vector(-1, 0.5, 2)},
		"ordered_probit":    {value.OfFloat(0.4), vector(-1, 0.5, 2)},
	} {
		source = random.Numbers(rng.New(4))
		mass, _ := try(nil, name+"_lpmf", append([]value.Value{value.OfInt(2)}, args...)...)
		check(name, args, func(v value.Value) scalar { return v.Scalar }, math.Exp(mass.Scalar.Float()))
	}
	source = random.Numbers(rng.New(5))
	hmm := []value.Value{matrix(2, 0, -1, 2, 0.5, 1, -1), matrix(2, 0.9, 0.1, 0.4, 0.6), vector(0.3, 0.7)}
	chances, _ := try(nil, "hmm_hidden_state_prob", hmm...)
	for time := range 3 {
		check("hmm_latent", hmm, func(v value.Value) scalar { return v.Elems[time] }, asMatrix(chances).At(1, time).Float())
	}
}

func TestTheSortingNetworkSorts(t *testing.T) {
	for n := range 12 {
		for bits := range 1 << n { // a network that sorts all lists of 0 and 1 sorts everything
			x := make([]int, n)
			for i := range x {
				x[i] = bits >> i & 1
			}
			mergeExchange(n, func(i, j int) { x[i], x[j] = min(x[i], x[j]), max(x[i], x[j]) })
			if !slices.IsSorted(x) {
				t.Fatalf("%b comes out as %v", bits, x)
			}
		}
	}
}

func TestSortingKeepsTheGradientAtTies(t *testing.T) {
	for _, name := range []string{"sort_asc", "sort_desc"} {
		slopes := graph.Trace(3, func(x []scalar) []scalar {
			sorted, _ := try(nil, name, value.VectorOf(x))
			return graph.Gradient(total(sorted.Elems), x)
		}).Apply(one, one, one)
		if !slices.Equal(slopes, []scalar{one, one, one}) {
			t.Errorf("the sum of %s has the slopes %v", name, slopes)
		}
	}
}
