package model

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// A writer makes random Stan code that branches, loops, indexes and slices on its variables.
type writer struct {
	*rand.Rand
	names     int
	canCall   bool
	canReturn bool
	canDraw   bool
}

func (w *writer) oneOf(choices ...func() string) string { return choices[w.IntN(len(choices))]() }

func text(format string, parts ...func() string) func() string {
	return func() string {
		values := make([]any, len(parts))
		for i, part := range parts {
			values[i] = part()
		}
		return fmt.Sprintf(format, values...)
	}
}

func (w *writer) word(words string) func() string {
	return func() string { list := strings.Fields(words); return list[w.IntN(len(list))] }
}

// index returns an int from 1 to 3.
func (w *writer) index() string {
	return w.oneOf(w.word("1 2 3 k k n[2] n[k]"), w.word("1 2 3 k"), text("1 + (x > %s)", w.word("0.1 y")))
}

func (w *writer) real() string {
	simple := w.word("x y x y 0.3 -0.7 k")
	choices := []func() string{
		simple, simple, simple, text("v[%s]", w.index), text("sin(%s + %s)", w.real, simple), text("(%s * tanh(%s))", simple, simple),
		text("(%s ? %s : %s)", w.test, simple, w.real), text("(x > 0 ? sqrt(x) : %s)", simple),
		text("sum(v[%s:%s])", w.index, w.index), text("mean(head(v, %s))", w.index), text("sum(rest(v, %s) * x)", w.index),
		text("0.1 * normal_lpdf(v[k:] | %s, 2)", simple),
	}
	if w.canCall {
		choices = append(choices, text("f(%s, %s)", simple, simple))
	}
	if w.canDraw {
		choices = append(choices, text("uniform_rng(-1, 1)"))
	}
	return w.oneOf(choices...)
}

func (w *writer) test() string {
	compare := text("%s > %s + 0.013", w.word("x y v[1] v[k]"), w.word("0 x y v[2]"))
	return w.oneOf(compare, compare, text("k == %s", w.index), text("(%s && %s)", compare, w.test), text("(k < 2 || !(%s))", compare))
}

func (w *writer) block(depth int, inLoop bool) func() string {
	return func() string {
		var code strings.Builder
		for range 1 + w.IntN(3) {
			code.WriteString(w.statement(depth, inLoop) + "\n")
		}
		return "{\n" + code.String() + "}"
	}
}

func (w *writer) statement(depth int, inLoop bool) string {
	w.names++
	own := fmt.Sprint("t", w.names)
	choices := []func() string{
		text("%s = %s;", w.word("x y"), w.real), text("v[%s] += %s;", w.index, w.real),
		text("k = %s;", w.index), text("n[%s] = %s;", w.index, w.index), text("v[n] = v;"),
		text("{ real "+own+" = %s; if (%s) "+own+" = %s; y += sin("+own+"); }", w.real, w.test, w.real),
		text("v[:k] = tanh(v[4 - k:]) * %s;", w.real),
		text("if (b > 1.2 && %s) reject(1);", w.test),
	}
	if inLoop {
		choices = append(choices, text("if (%s) %s;", w.test, w.word("break continue")), text("if (%s) break; else continue;", w.test))
	}
	if w.canReturn {
		choices = append(choices, text("if (%s) return %s;", w.test, w.real))
	}
	if depth > 0 {
		inner, body := w.block(depth-1, inLoop), w.block(depth-1, true)
		choices = append(choices, text("if (%s) %s", w.test, inner), text("if (%s) %s else %s", w.test, inner, inner),
			text("{ vector[%s] "+own+"; %s y += size("+own+"); }", w.index, inner),
			text("for ("+own+" in 1:%s) %s", w.index, body),
			text("{ real "+own+" = %s; while ("+own+" < 2) { "+own+" += 0.77; %s } }", w.word("0 tanh(x)"), body))
	}
	return w.oneOf(choices...)
}

func TestRandomProgramsAgreeWithRunsOnNumbers(t *testing.T) {
	programs := uint64(40)
	if os.Getenv("CARLO_LONG") != "" {
		programs = 2000
	}
	const (
		locals = "real x = a; real y = b; vector[3] v = [a, b, 1]'; int k = 1; array[3] int n = {2, 3, 1};\n"
		result = "x + 2 * y + k * a + dot_product(v, to_vector(n))"
	)
	for seed := range programs {
		w := writer{Rand: rand.New(rand.NewPCG(seed, 0)), canReturn: true}
		source := "functions { vector rest(vector v, int k) { int i = k; if (v[1] > 0.2) i = 2; return v[i:]; }\n"
		source += "real f(real a, real b) {\n" + locals + w.block(2, false)() + "return " + result + "; } }\n"
		w.canReturn, w.canCall = false, true
		source += "parameters { real a; real b; }\nmodel {\n" + locals + w.block(2, false)() + "target += " + result + "; }\n"
		w.canDraw = true
		source += "generated quantities {\n" + locals + w.block(2, false)() + "}"
		if compareWithNumbers(t, bindText(t, source), 2); t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, source)
		}
	}
}
