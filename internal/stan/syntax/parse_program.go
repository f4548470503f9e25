package syntax

import "strings"

// ParseProgram parses a Stan program. Messages call it by name. The function include returns the
// file that an #include line names; if it is nil, such lines are refused.
func ParseProgram(name, text string, include func(path string) ([]byte, error)) (*Program, error) {
	source := &Source{name, strings.TrimPrefix(text, "\uFEFF")}
	return parse(source, scanner{includes: includer{read: include}}, (*parser).program)
}

var titles = [...]string{
	"functions", "data", "transformed data", "parameters", "transformed parameters", "model", "generated quantities",
}

// blockTitle returns the place in titles of the block that opens here, or -1.
func (p *parser) blockTitle() int {
	text := p.peek().text
	if p.ahead(1).class == word && p.ahead(2).text == "{" {
		text += " " + p.ahead(1).text
	} else if p.ahead(1).text != "{" {
		return -1
	}
	for i, title := range titles {
		if text == title {
			return i
		}
	}
	return -1
}

func (p *parser) program() *Program {
	p.findArrayBraces()
	program := &Program{}
	bodies := [len(titles)]func(){
		func() { program.Functions = p.functions() },
		func() { program.Data = p.declarationBlock("data") },
		func() { program.TransformedData = p.block().Stmts },
		func() { program.Parameters = p.declarationBlock("parameters") },
		func() { program.TransformedParameters = p.block().Stmts },
		func() { program.Model = p.block().Stmts },
		func() { program.GeneratedQuantities = p.block().Stmts },
	}
	for last := -1; p.peek().class != end; {
		i := p.blockTitle()
		switch {
		case i < 0:
			panic(p.unexpected("a block, such as data { or model {").WithHint(p.suggestTitle()))
		case i == last:
			panic(p.peek().Errorf("there are two %s blocks", titles[i]))
		case i < last:
			panic(p.peek().Errorf("the %s block must come before the %s block", titles[i], titles[last]))
		}
		p.next += 1 + strings.Count(titles[i], " ")
		bodies[i]()
		last = i
	}
	return program
}

func (p *parser) suggestTitle() string {
	text := p.peek().text
	if p.ahead(1).class == word {
		text += " " + p.ahead(1).text
	}
	if p.at("}") {
		return "this brace closes nothing"
	}
	if p.atType() || p.at("void") {
		return "a variable belongs in a block such as parameters { }, and a function in functions { }"
	}
	return Suggest(text, titles[:])
}

// findArrayBraces notes each { whose partner is followed by ~, as in {a, b} ~ normal(0, 1).
func (p *parser) findArrayBraces() {
	p.arrayBraces = map[int]bool{}
	var open []int
	for i, t := range p.tokens {
		if t.text == "{" {
			open = append(open, i)
		} else if n := len(open) - 1; t.text == "}" && n >= 0 {
			if p.tokens[i+1].text == "~" {
				p.arrayBraces[open[n]] = true
			}
			open = open[:n]
		}
	}
}

// inBlock reports whether the body of a program's block goes on.
func (p *parser) inBlock() bool { return !p.at("}") && p.peek().class != end && p.blockTitle() < 0 }

func (p *parser) declarationBlock(title string) []*Decl {
	var decls []*Decl
	open := p.expect("{")
	for p.inBlock() {
		if p.accept(";") {
			continue
		}
		if !p.atType() && suggestType(p.peek().text) == "" {
			panic(p.unexpected("a type").WithHint("the " + title + " block holds only declarations"))
		}
		for _, d := range p.declarations() {
			if d.Init != nil {
				panic(d.Errorf("%s cannot be given a value in the %s block", d.Name, title).WithHint("move it to transformed " + title))
			}
			decls = append(decls, d)
		}
	}
	p.close("}", open)
	return decls
}

func (p *parser) functions() []*Function {
	var functions []*Function
	open := p.expect("{")
	for p.inBlock() {
		if !p.accept(";") {
			functions = append(functions, p.function())
		}
	}
	p.close("}", open)
	return functions
}

func (p *parser) function() *Function {
	f := &Function{}
	if !p.accept("void") {
		f.Result = p.unsizedType()
	}
	name := p.name()
	f.Pos, f.Name = name.Pos, name.text
	open := p.expect("(")
	if !p.at(")") {
		f.Params = list(p, p.param)
	}
	p.close(")", open)
	if !p.accept(";") {
		f.Body = p.block()
	}
	return f
}

func (p *parser) param() Param {
	dataOnly, t, name := p.accept("data"), p.unsizedType(), p.name()
	return Param{name.Pos, name.text, t, dataOnly}
}
