package syntax

import "strings"

// kindOf returns the kind that a word names.
func kindOf(text string) (Kind, bool) {
	for k := range kinds {
		if kinds[k].name == text {
			return Kind(k), true
		}
	}
	return 0, false
}

func typeWords() []string {
	words := []string{"array"}
	for _, k := range kinds {
		words = append(words, k.name)
	}
	return words
}

func isComplex(text string) bool {
	rest, ok := strings.CutPrefix(text, "complex")
	return ok && (rest == "" || rest == "_vector" || rest == "_row_vector" || rest == "_matrix")
}

// atType reports whether a declaration starts here.
func (p *parser) atType() bool {
	text, after := p.peek().text, p.ahead(1)
	kind, ok := kindOf(text)
	switch {
	case ok && kind <= Matrix:
		return true
	case ok && kind == Tuple:
		return after.text == "("
	case ok || text == "array" || isComplex(text):
		return after.text == "[" || after.text == "<" || after.class == word
	}
	return false
}

func (p *parser) kind() Kind {
	t := p.peek()
	kind, ok := kindOf(t.text)
	switch {
	case isComplex(t.text):
		panic(t.Errorf("complex numbers are not supported"))
	case !ok:
		panic(p.unexpected("a type").WithHint(suggestType(t.text)))
	}
	p.take()
	return kind
}

func suggestType(text string) string {
	switch text {
	case "double", "float", "numeric":
		return "did you mean real?"
	case "integer", "bool":
		return "did you mean int?"
	}
	return Suggest(text, typeWords())
}

// sizes parses [a, b, …].
func (p *parser) sizes() []Expr {
	open := p.expect("[")
	sizes := list(p, p.expr)
	p.close("]", open)
	return sizes
}

// sizedType parses the type of a variable.
func (p *parser) sizedType() *Type {
	p.enter()
	defer p.leave()
	t := &Type{Pos: p.peek().Pos}
	if p.accept("array") {
		t.Dims = p.sizes()
	}
	switch t.Kind = p.kind(); {
	case t.Kind == Tuple:
		t.Elems = p.members(p.sizedType)
	case p.at("<"):
		p.constraints(t)
	}
	if k := kinds[t.Kind]; k.maxSizes > 0 {
		at := p.peek().Pos
		if !p.at("[") {
			panic(p.unexpected("the size of the " + k.name + " in square brackets"))
		}
		if t.Sizes = p.sizes(); len(t.Sizes) < k.minSizes || len(t.Sizes) > k.maxSizes {
			panic(at.Errorf("a %s has %s, not %d", k.name, [...]string{1: "one size", 2: "two sizes"}[k.maxSizes], len(t.Sizes)))
		}
	}
	return t
}

func (p *parser) members(member func() *Type) []*Type {
	open := p.expect("(")
	members := []*Type{member()}
	for p.accept(",") && !p.at(")") {
		members = append(members, member())
	}
	p.close(")", open)
	return members
}

// constraints parses <lower=a, upper=b> or <offset=a, multiplier=b>, each in either order.
func (p *parser) constraints(t *Type) {
	open := p.take().Pos
	if t.Kind > Matrix {
		panic(open.Errorf("a %s takes no bounds, offset or multiplier", t.Kind))
	}
	slots := map[string]*Expr{"lower": &t.Lower, "upper": &t.Upper, "offset": &t.Offset, "multiplier": &t.Multiplier}
	for more := true; more; more = p.accept(",") {
		key := p.peek()
		switch slot := slots[key.text]; {
		case slot == nil:
			panic(p.unexpected("lower, upper, offset or multiplier").WithHint(Suggest(key.text, []string{"lower", "upper", "offset", "multiplier"})))
		case *slot != nil:
			panic(key.Errorf("%s is given twice", key.text))
		default:
			p.take()
			p.expect("=")
			*slot = p.binary(additive) // so that > closes the brackets
		}
	}
	p.close(">", open)
	switch affine := t.Offset != nil || t.Multiplier != nil; {
	case affine && t.Kind == Int:
		panic(open.Errorf("an int takes no offset or multiplier"))
	case affine && (t.Lower != nil || t.Upper != nil):
		panic(open.Errorf("bounds cannot be combined with an offset or a multiplier"))
	}
}

// unsizedType parses a type in the signature of a function.
func (p *parser) unsizedType() *Type {
	p.enter()
	defer p.leave()
	t := &Type{Pos: p.peek().Pos}
	if p.accept("array") {
		t.Dims = p.unsizedDims()
	}
	switch t.Kind = p.kind(); {
	case t.Kind == Tuple:
		t.Elems = p.members(p.unsizedType)
	case t.Kind > Matrix:
		panic(t.Errorf("a function's signature has no constrained types").WithHint("write " + t.Kind.Base().String()))
	case p.at("<"):
		panic(p.peek().Errorf("a function's signature has no bounds"))
	case p.at("[") && t.Dims == nil:
		t.Dims = p.unsizedDims()
	}
	return t
}

// unsizedDims parses [,,].
func (p *parser) unsizedDims() []Expr {
	p.expect("[")
	dims := list(p, func() Expr { return nil })
	if !p.accept("]") {
		panic(p.unexpected("']'").WithHint("a function's signature has no sizes"))
	}
	return dims
}

// declarations parses one declaration statement, which may name several variables.
func (p *parser) declarations() []*Decl {
	p.operators = 0
	shared := p.sizedType()
	decls := list(p, func() *Decl {
		if p.at("[") && shared.Sizes == nil {
			panic(p.unexpected("a name").WithHint("write an array as array[N] " + shared.Kind.String()))
		}
		name := p.name()
		d := &Decl{Pos: name.Pos, Name: name.text, Type: shared}
		if p.at("[") && shared.Dims == nil { // the older form, real y[N]
			own := *shared
			own.Dims, d.Type = p.sizes(), &own
		}
		if p.accept("=") || p.acceptArrow() {
			d.Init = p.expr()
		}
		p.jacobianDeclared = p.jacobianDeclared || d.Name == "jacobian"
		return d
	})
	p.semicolon()
	return decls
}
