package syntax

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Statements, and the faults of programs, are tested with the checker's sources.

// bracketed prints an expression with every operation in brackets.
func bracketed(e Expr) string {
	all := func(list []Expr) string {
		texts := make([]string, len(list))
		for i, e := range list {
			texts[i] = bracketed(e)
		}
		return strings.Join(texts, ",")
	}
	switch e := e.(type) {
	case *IntLit:
		return fmt.Sprint(e.Value)
	case *RealLit:
		return fmt.Sprintf("%gr", e.Value)
	case *Ident:
		return e.Name
	case *Unary:
		return "(" + e.Op.String() + bracketed(e.X) + ")"
	case *Binary:
		return "(" + bracketed(e.X) + e.Op.String() + bracketed(e.Y) + ")"
	case *Conditional:
		return "(" + bracketed(e.Cond) + "?" + bracketed(e.Then) + ":" + bracketed(e.Else) + ")"
	case *Call:
		return e.Name + "(" + all(e.Args) + ")"
	case *Projection:
		return fmt.Sprintf("(%s.%d)", bracketed(e.X), e.Field)
	case *Indexed:
		text := bracketed(e.X)
		for _, i := range e.Indices {
			text += "[" + all([]Expr{i.At, i.Low, i.High}) + "]"
		}
		return text
	}
	return ""
}

func TestStanPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c":         "((a-b)-c)",
		"-a ^ b ^ c":        "(-(a^(b^c)))",
		"a ^ -b * c":        "((a^(-b))*c)",
		"a * b .* c ./ d":   "(((a*b).*c)./d)",
		`a * b \ c`:         `(a*(b\c))`,
		"a * b %/% c":       "(a*(b%/%c))",
		"-a' * b":           "((-('a))*b)",
		"a < b < c":         "((a<b)<c)",
		"!a == b || c && d": "(((!a)==b)||(c&&d))",
		"a ? b : c ? d : e": "(a?b:(c?d:e))",
		"a<-1":              "(a<(-1))",
		"t.1.2 .^ 2":        "(((t.1).2).^2)",
		"x[c ? 1 : 2, :3,]": "x[(c?1:2),,][,,3][,,]",
		"1_000 + 1.e3":      "(1000+1000r)",
	} {
		p, err := ParseProgram("m", "model { target += "+text+"; }", nil)
		if err != nil {
			t.Error(err)
		} else if got := bracketed(p.Model[0].(*Increment).Value); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}

var formulas = map[string]string{
	"0 < x <= y < 1":     "(((0<x)&&(x<=y))&&(y<1))",
	"(0 < x) < y":        "((0<x)<y)",
	"a == b == c":        "((a==b)&&(b==c))",
	"a < b == c < d":     "((a<b)==(c<d))",
	"-x**2":              "(-(x^2))",
	"3000000000":         "3e+09r",
	"−x² × y⁻¹ ÷ 1e−3":   "(((-(x^2))*(y^(-1)))/0.001r)",
	"0 ≤ θ ∧ ¬(θ ≥ π)":   "((0<=θ)&&(!(θ>=π)))",
	"(x + y)/√2 ≠ ∞":     "(((x+y)/sqrt(2))!=inf)",
	"𝑥₁\u00a0·\u200bµ":   "(x1*μ)",
	"½ * （x＋1）":          "((1/2)*(x+1))",
	"3x²(1−x)":           "((3*(x^2))*(1-x))",
	"x(1-x)^2 y":         "((x*((1-x)^2))*y)",
	"-2πσ + (a)(b)":      "((((-2)*π)*σ)+(a*b))",
	"x^2(1-x)/2":         "(((x^2)*(1-x))/2)",
	"x^2 exp(-2|x|)":     "((x^2)*exp(((-2)*abs(x))))",
	"|x|+|2(y-|x|)|":     "(abs(x)+abs((2*(y-abs(x)))))",
	"f_lpdf(|x| | |y|)":  "f_lpdf(abs(x),abs(y))",
	"e⁻²ᵃᵗ":              "(e^(((-2)*a)*t))",
	"2^k/k!":             "((2^k)/factorial(k))",
	"a>0 and b or c & d": "(((a>0)&&b)||(c&&d))",
	"np.exp(math.pi)":    "exp(pi)",
	" ‘exp{-x}’":         "exp((-x))",
	"OR > 1 or or":       "((OR>1)||or)",
	"1 > |x| and y":      "((1>abs(x))&&y)",
	"0 < 2x < y z":       "((0<(2*x))&&((2*x)<(y*z)))",
	"2 x + 3 y > 4":      "(((2*x)+(3*y))>4)",
	"0 < exp(a x) < 1":   "((0<exp((a*x)))&&(exp((a*x))<1))",
	"|x|exp(-2|x|)":      "(abs(x)*exp(((-2)*abs(x))))",
	"1e3x2":              "(1000r*x2)",
	"x!=y!":              "(x!=factorial(y))",
	"exp{x}y":            "(exp(x)*y)",
	"int + in":           "(int+in)",
}

func TestFormulas(t *testing.T) {
	for text, want := range formulas {
		e, err := ParseFormula(Source{"formula", text})
		if err != nil {
			t.Error(err)
		} else if got := bracketed(e); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}

func TestFormulaHints(t *testing.T) {
	for text, want := range map[string]string{
		"x 2":               "formula:1:3: expected an operator or the end, found '2'; write * to multiply",
		"1/2x":              "in the divisor",
		"x^2/2σ²":           "in the divisor",
		"1/√(2π) exp(x)":    "in the divisor",
		"√2π":               "under the root",
		"e^-2x":             "in the exponent",
		"e^-(x-1)(x-2)":     "in the exponent",
		"x>1 y>1":           "write * or &&",
		"exp(-x) x>0":       "start a condition",
		"1-x^2 |x|<1":       "start a condition",
		"|2|x|-1|":          "which bars",
		"a | b | c":         "which bars",
		"a|b|!c":            "which bars",
		"2e-2x":             "Euler",
		"e^-𝑥(1+𝑥)+𝑥":       "in the exponent",
		"max([x y])":        "another element",
		"2^2(x-1)":          "in the exponent",
		"x^2y":              "in the exponent",
		"sin x":             "brackets around the argument",
		"-sin²(x)":          "sin(x)^2",
		"x^2 dx":            "leave it out",
		"2½":                "a sum or a product",
		"e⁻ˣ²":              "^ for a power",
		"n!!":               "found '!'",
		"x<0 | x>1 | y>1":   `|| for "or"`,
		"(x<0)|(x>1)|(y>1)": `|| for "or"`,
		"x if x>0 else 0":   "condition ? a : b",
		"x %% 2":            "fmod",
		"x*0,5":             "write decimals with a point",
		"x = 1":             "write ==",
		"x // 2":            "floor(a / b)",
		`\exp(x)`:           "LaTeX",
		"θ + exp(x":         "1:10: expected ')', found the end; the bracket at line 1, column 8 is still open",
		"":                  "expected an expression, found the end",
		"x + \xff":          "not UTF-8",
		"x + \x1b[2J y":     `unexpected character '\x1b'`,
	} {
		if _, err := ParseFormula(Source{"formula", text}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestErrorShowsTheLine(t *testing.T) {
	_, err := ParseProgram("m.stan", "\uFEFFdata {\r\n\t/* é */ real x y;\r\n}\r\n", nil)
	want := "m.stan:2:17: expected ';', found 'y'\n" +
		"     /* é */ real x y;\n" +
		"                    ^"
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestRangesAndDistributions(t *testing.T) {
	r, err := ParseRanges(Source{"range", "y = x > 0 ? -x : 0 : , z=:1"})
	if err != nil || len(r) != 2 || r[0].Name != "y" || bracketed(r[0].Low) != "((x>0)?(-x):0)" || r[0].High != nil {
		t.Errorf("got %+v, %v", r, err)
	}
	s, err := ParseTilde(Source{"distribution", "x | y ∼ normal(y/2, 1) T[, 45]"})
	if err != nil || s.Family != "normal" || len(s.Args) != 2 || s.Low != nil || bracketed(s.High) != "45" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestInclude(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.stan":    "functions {\n#include \"lib/f.stan\"\n}\n#include data.stan // the data\n#included in no sense\n",
		"lib/f.stan":   "#include <g.stan>\nreal f() { return g(); }",
		"lib/g.stan":   "real g() { return 1; }",
		"data.stan":    "data { int N; }",
		"cycle.stan":   "#include cycle.stan",
		"missing.stan": "#include nowhere.stan",
		"faulty.stan":  "model {\n#include lib/g.stan\n}",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if p, err := ParseFile(filepath.Join(dir, "main.stan")); err != nil || len(p.Functions) != 2 || len(p.Data) != 1 {
		t.Errorf("got %+v, %v", p, err)
	}
	for name, want := range map[string]string{"cycle.stan": "includes itself", "missing.stan": "cannot include nowhere.stan", "faulty.stan": "g.stan:1:7"} {
		if _, err := ParseFile(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	doubling := func(path string) ([]byte, error) {
		if len(path) > 60 {
			return nil, nil
		}
		return []byte(strings.Repeat("#include "+path+"a\n", 2)), nil
	}
	for _, text := range []string{
		strings.Repeat(" ", MaxSize+1),
		"model " + strings.Repeat("{", 2*MaxNesting),
		"model { target += " + strings.Repeat("(", 2*MaxNesting),
		"model { target += " + strings.Repeat("-", 2*MaxNesting),
		"model { target += " + strings.Repeat("1 ? 1 : ", 2*MaxNesting),
		"model { target += " + strings.Repeat("1+", MaxOperators+1),
		"data { " + strings.Repeat("tuple(", 2*MaxNesting),
		"#include a",
	} {
		if _, err := ParseProgram("m", text, doubling); err == nil || !strings.Contains(err.Error(), "limit") || len(err.Error()) > 1000 {
			t.Errorf("%.30s…: got %.200v", text, err)
		}
	}
	chains := strings.Repeat("(0<", 60) + "x" + strings.Repeat("<1)", 60) // each level doubles the tree
	if _, err := ParseFormula(Source{"formula", chains}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("nested chains: got %v", err)
	}
}
