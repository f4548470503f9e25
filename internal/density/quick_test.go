package density

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalargo"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// A printDrawer leaves calls on a stream in the code that is printed from its graph.
type printDrawer struct{ r value }

func (d printDrawer) call(function string, args ...value) value {
	return graph.Pointwise(function, 1+len(args), 1, nil).Call(append([]value{d.r}, args...)...)[0]
}

func (d printDrawer) Uniform() value                    { return d.call("density.stream.Float64") }
func (d printDrawer) Normal() value                     { return d.call("density.stream.Normal") }
func (d printDrawer) Exponential() value                { return d.call("density.stream.Exponential") }
func (printDrawer) reject() bool                        { return false }
func (printDrawer) bulk() bool                          { return false }
func (d printDrawer) exactly(m *method, p params) value { return d.call(m.name, p[:3]...) }

func (printDrawer) shortcut(applies graph.Cond, quick func() value, full value) value {
	return applies.Select(quick(), full)
}

func TestGenerated(t *testing.T) {
	densities, draws := scalargo.NewFile("density"), scalargo.NewFile("density")
	addDraw := func(name string, build func(d Drawer, p params) value) {
		draws.Add(name, "", []string{"r", "a", "b", "c"}, graph.Trace(4, func(x []value) []value {
			return []value{build(printDrawer{x[0]}, params{x[1], x[2], x[3]})}
		}))
	}
	addDensity := func(name string, build func(x value, p params) value) string {
		prepare, at := hoist(build)
		densities.Add("prepare"+name, "", []string{"a", "b", "c"}, prepare)
		densities.Add("at"+name, "", []string{"x", "k0", "k1", "k2", "k3", "k4", "k5", "k6"}, at)
		return fmt.Sprintf("quickDensity{prepare%s, at%[1]s}", name)
	}
	for _, m := range []*method{&gammaMethod, &poissonMethod, &binomialMethod, &hypergeometricMethod, &vonMisesMethod} {
		addDraw("attempt"+strings.TrimPrefix(m.name, "drawBy"), m.attempt)
	}
	index := "\nfunc quickFormsOf(name string) quickForms {\n\tswitch name {\n"
	for _, f := range Families() {
		var name string
		for word := range strings.SplitSeq(f.Name, "_") {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
		addDraw("quick"+name, func(d Drawer, p params) value { return f.bind(p).draw(d) })
		cheap, careful := addDensity(name, func(x value, p params) value { return f.bind(p).logDensity(x) }), "quickDensity{}"
		if slices.Contains([]string{"beta", "binomial", "chi_square", "gamma", "inv_gamma", "poisson"}, f.Name) { // the common ones
			careful = addDensity("Large"+name, func(x value, p params) value { return f.bind(p).(carefulLaw).carefulLogDensity(x) })
		}
		index += fmt.Sprintf("\tcase %q:\n\t\treturn quickForms{quick%s, %s, %s}\n", f.Name, name, cheap, careful)
	}
	syncFile(t, "quick_densities.go", densities, index+"\t}\n\treturn quickForms{}\n}\n")
	syncFile(t, "quick_draws.go", draws, "")
}

func syncFile(t *testing.T, path string, file *scalargo.File, ending string) {
	source, err := file.Source()
	if err != nil {
		t.Fatal(err)
	}
	source = append(bytes.ReplaceAll(source, []byte("(r float64,"), []byte("(r stream,")), ending...)
	source = bytes.ReplaceAll(source, []byte("scalar.LgammaPositive("), []byte("lgamma("))
	if *update {
		err = os.WriteFile(path, source, 0o644)
	}
	if old, _ := os.ReadFile(path); err != nil || !bytes.Equal(old, source) {
		t.Errorf("%s is out of date: run go generate (%v)", path, err)
	}
}

// hoist parts a log density into what depends on the parameters alone, and the rest. If the
// first has too many results, it only passes the parameters on.
func hoist(build func(x value, p params) value) (prepare, at *graph.Function) {
	const room = len(Member{}.constants)
	g, rest := graph.New(), graph.New()
	p, x := params{g.Input(), g.Input(), g.Input()}, g.Input()
	y := build(x, p)
	c := graph.NewCopier(g)
	c.Set(g.Node(x), rest.Input())
	for range room {
		rest.Input()
	}
	constants := make([]value, 0, room)
	varies := map[graph.ID]bool{g.Node(x): true}
	for i, live := range g.Live(y) {
		id := graph.ID(i)
		if g.Op(id) == graph.OpConst {
			c.Copy(id)
		}
		isTruth := g.Op(id) == graph.OpEqual || g.Op(id) == graph.OpLess // a constant must be a float64
		if !live || !isTruth && !slices.ContainsFunc(g.Operands(id), func(operand graph.ID) bool { return varies[operand] }) {
			continue
		}
		for _, operand := range g.Operands(id) {
			if v := g.Value(operand); !varies[operand] && v.Graph() != nil && !slices.Contains(constants, v) {
				if constants = append(constants, v); len(constants) > room {
					return graph.Trace(3, func(p []value) []value { return append(p, make([]value, room-3)...) }),
						graph.Trace(1+room, func(x []value) []value { return []value{build(x[0], pack(x[1:4]))} })
				}
				c.Set(operand, rest.Inputs()[len(constants)])
			}
		}
		varies[id] = true
		c.Copy(id)
	}
	whole := g.Function(constants[:room]...)
	return graph.Trace(3, func(p []value) []value { return whole.Apply(append(p, zero)...) }), rest.Function(c.Image(y))
}
