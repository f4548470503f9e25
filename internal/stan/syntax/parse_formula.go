package syntax

// ParseFormula parses a formula.
func ParseFormula(source Source) (Expr, error) {
	return parse(&source, scanner{formula: true}, (*parser).expr)
}

// Start returns the start of the source that a node is in.
func Start(n Node) Pos { return Pos{Source: n.Position().Source} }

// ParseDistribution parses the likes of normal(0, 1) T[45, ]. The arguments are formulas.
func ParseDistribution(source Source) (Distribution, error) {
	return parse(&source, scanner{formula: true}, (*parser).distribution)
}

// ParseTilde parses the likes of z ~ normal(m, 1). The result's X is an *Ident. Names after a
// bar, as in x | y ~ normal(y, 1), are there for the reader and are dropped.
func ParseTilde(source Source) (*Tilde, error) {
	return parse(&source, scanner{formula: true}, func(p *parser) *Tilde {
		name := p.name()
		return p.tildeOf(&Ident{name.Pos, name.text})
	})
}

// ParseJointTilde is [ParseTilde] for one or more names, as in x, y ~ multi_normal(m, S). They
// may be in square brackets. The result's X is a *RowLit of *Ident.
func ParseJointTilde(source Source) (*Tilde, error) {
	return parse(&source, scanner{formula: true}, func(p *parser) *Tilde {
		names := &RowLit{Pos: p.peek().Pos}
		bracketed := p.accept("[")
		for _, name := range list(p, p.name) {
			names.Elems = append(names.Elems, &Ident{name.Pos, name.text})
		}
		if bracketed {
			p.close("]", names.Pos)
		}
		return p.tildeOf(names)
	})
}

func (p *parser) tildeOf(x Expr) *Tilde {
	if p.accept("|") {
		list(p, p.name)
	}
	if !p.at("~") {
		panic(p.unexpected("'~'").WithHint("write it as z ~ normal(0, 1)"))
	}
	return &Tilde{Pos: p.take().Pos, X: x, Distribution: p.distribution()}
}

// A Range is Name=Low:High. A bound that is left out is nil.
type Range struct {
	Pos
	Name      string
	Low, High Expr
}

// ParseRanges parses the likes of y=x:inf, or several with commas between them.
func ParseRanges(source Source) ([]Range, error) {
	return parse(&source, scanner{formula: true}, func(p *parser) []Range { return list(p, p.namedRange) })
}

func (p *parser) namedRange() Range {
	const hint = "write a range as x=0:inf"
	if p.peek().class != word || p.ahead(1).text != "=" {
		panic(p.peek().Errorf("expected a name and '='").WithHint(hint))
	}
	name := p.name()
	p.take()
	r := Range{Pos: name.Pos, Name: name.text, Low: p.optional()}
	if !p.accept(":") {
		panic(p.unexpected("':'").WithHint(hint))
	}
	r.High = p.optional()
	if p.at(",") && p.ahead(1).class == integer {
		panic(p.unexpected("the end"))
	}
	return r
}

// ParseSettings parses the likes of x=5, y=2*pi. The Target of each result is an *Ident.
func ParseSettings(source Source) ([]*Assign, error) {
	return parse(&source, scanner{formula: true}, func(p *parser) []*Assign {
		return list(p, func() *Assign {
			name := p.name()
			return &Assign{Pos: p.expect("="), Target: &Ident{name.Pos, name.text}, Value: p.expr()}
		})
	})
}
