package scalargo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A printer prints one expanded function.
type printer struct {
	file    *File
	g       *graph.Graph
	outputs []graph.Value
	nodes   []node
	top     *block
}

type node struct {
	expression
	uses  int
	block *block    // the innermost one that holds every use
	sides [2]*block // of a select
}

// A block is the body of the function or one side of an if statement.
type block struct {
	parent *block
	depth  int
	nodes  []graph.ID // last first
}

func commonBlock(a, b *block) *block {
	for a != nil && a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.parent
	}
	return b
}

func newPrinter(file *File, f *graph.Function) *printer {
	g := f.Graph()
	p := &printer{file: file, g: g, outputs: f.Outputs(), nodes: make([]node, g.Len()), top: &block{}}
	for _, v := range p.outputs {
		if v.Graph() != nil {
			p.use(g.Node(v), p.top)
		}
	}
	for id := graph.ID(len(p.nodes)) - 1; id >= 0; id-- {
		n := &p.nodes[id]
		if n.uses == 0 {
			continue
		}
		n.block.nodes = append(n.block.nodes, id)
		for i, operand := range g.Operands(id) {
			if g.Op(id) == graph.OpSelect && i > 0 {
				n.sides[i-1] = &block{parent: n.block, depth: n.block.depth + 1}
				p.use(operand, n.sides[i-1])
			} else {
				p.use(operand, n.block)
			}
		}
	}
	return p
}

func (p *printer) use(id graph.ID, in *block) {
	p.nodes[id].uses++
	p.nodes[id].block = commonBlock(p.nodes[id].block, in)
}

func (p *printer) function(name string, parameters []string) {
	declarations := make([]string, len(parameters))
	for i, input := range p.g.Inputs() {
		parameter, typeName, _ := strings.Cut(parameters[i], " ")
		e := expression{text: parameter, kind: float}
		if kind(typeName) == bits {
			e.kind = bits
		}
		p.nodes[p.g.Node(input)].expression, declarations[i] = e, parameter+" "+string(e.kind)
	}
	body := p.statements(p.top)
	var results, types []string
	for _, v := range p.outputs {
		e, k := p.value(v), float
		if e.kind == truth {
			k = truth
		}
		results, types = append(results, e.as(k)), append(types, string(k))
	}
	fmt.Fprintf(&p.file.body, "\nfunc %s(%s) (%s) {\n%sreturn %s\n}\n",
		name, strings.Join(declarations, ", "), strings.Join(types, ", "), body, strings.Join(results, ", "))
}

func (p *printer) value(v graph.Value) expression {
	if x, known := v.Number(); known {
		return expression{number: x, kind: constant}
	}
	return p.nodes[p.g.Node(v)].expression
}

func (p *printer) statements(b *block) string {
	var text strings.Builder
	for _, id := range slices.Backward(b.nodes) {
		text.WriteString(p.define(id))
	}
	return text.String()
}

// define sets the expression that stands for a node, and returns the statements that it needs.
func (p *printer) define(id graph.ID) string {
	n, name := &p.nodes[id], fmt.Sprint("v", id)
	operand := func(i int) expression { return p.value(p.g.Value(p.g.Operands(id)[i])) }
	switch op := p.g.Op(id); op {
	case graph.OpConst, graph.OpInput, graph.OpResult:
		return ""
	case graph.OpCall:
		return p.call(id)
	case graph.OpSelect:
		yes, no := p.statements(n.sides[0]), p.statements(n.sides[1])
		n.expression = expression{text: name, kind: float}
		if operand(1).kind == bits || operand(2).kind == bits {
			n.kind = bits
		}
		return fmt.Sprintf("var %[1]s %[2]s\nif %[3]s {\n%[4]s%[1]s = %[5]s\n} else {\n%[6]s%[1]s = %[7]s\n}\n",
			name, n.kind, operand(0).as(truth), yes, operand(1).as(n.kind), no, operand(2).as(n.kind))
	case graph.OpMin, graph.OpMax:
		n.expression = expression{text: name, kind: float}
		return fmt.Sprintf("%[1]s := float64(%[2]s)\nif other := float64(%[3]s); other %[4]s %[1]s {\n%[1]s = other\n}\n",
			name, operand(1).as(float), operand(0).as(float), infix[op])
	}
	const longest = 60
	if n.expression = p.primitive(id, operand); n.uses == 1 && len(n.text) < longest {
		return ""
	}
	statement := name + " := " + n.text + "\n"
	n.expression = expression{text: name, kind: n.kind}
	return statement
}

func (p *printer) call(id graph.ID) string {
	var args, results []string
	for _, operand := range p.g.Operands(id) {
		args = append(args, p.value(p.g.Value(operand)).as(float))
	}
	routine := p.g.Routine(id)
	for i := range graph.ID(routine.Outputs) {
		result := &p.nodes[id+1+i]
		result.expression = expression{text: "_", kind: float}
		if result.uses > 0 {
			result.text = fmt.Sprint("v", id+1+i)
		}
		results = append(results, result.text)
	}
	return fmt.Sprintf("%s := %s(%s)\n", strings.Join(results, ", "), p.file.qualified(routine.Name), strings.Join(args, ", "))
}
