package drawfile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/npy"
)

func read(t *testing.T, o Options, contents ...string) (*draws.Table, error) {
	var paths []string
	for i, text := range contents {
		paths = append(paths, filepath.Join(t.TempDir(), fmt.Sprint("file", i+1)))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Read(context.Background(), paths, o)
}

func show(t *draws.Table) string {
	text := fmt.Sprint(t.Chains, "×", t.Draws)
	for _, c := range t.Columns() {
		text += fmt.Sprint(" ", c.Name, c.Values)
	}
	return text
}

func normals(chains, n int, names ...string) *draws.Table {
	t, r := draws.New(chains, n, names, []string{draws.LogDensity}), rand.New(rand.NewPCG(1, 2))
	for _, c := range t.Columns() {
		for i := range c.Values {
			c.Values[i] = r.NormFloat64()
		}
	}
	return t
}

func TestRoundTrip(t *testing.T) {
	want := normals(3, 4000, "# of", "beta[1,2]", `say "x"; y`, "=1+1", "-x", "'-x", "θ", "x.1", "draw", "chain", "0.5")
	copy(want.Variables[1].Values, []float64{math.Inf(1), math.Inf(-1), math.NaN(), 5e-324, math.MaxFloat64, 3})
	for _, format := range []Format{CSV, TSV, Parquet} {
		var file, threaded bytes.Buffer
		if Write(&file, want, Settings{Format: format}) != nil || Write(&threaded, want, Settings{format, 3}) != nil {
			t.Fatalf("%s cannot be written", format)
		}
		if file.String() != threaded.String() {
			t.Errorf("%s depends on the threads", format)
		}
		if got, err := read(t, Options{}, file.String()); err != nil || show(got) != show(want) {
			t.Errorf("%s does not read back: %v", format, err)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	var file strings.Builder
	if err := Write(&file, normals(1, 1, "=A1", "-x", "a-b"), Settings{}); err != nil || !strings.HasPrefix(file.String(), "'=A1,'-x,a-b,") {
		t.Errorf("got %s, %v", &file, err)
	}
}

const stanHead = "# stan_version_major = 2\n# method = sample (Default)\n#     num_warmup = 3\n#     thin = 2\n"

func npyFile(header string, values ...byte) string {
	header = "{'descr': " + header + ", }\n"
	file := append([]byte(npy.Magic+"\x01\x00"), byte(len(header)), 0)
	file = append(file, header...)
	for _, x := range values {
		file = append(file, x, 0, 0, 0)
	}
	return string(file)
}

func TestLayouts(t *testing.T) {
	const two = "2×2 a[1.5 2.5 3.5 4.5]"
	for _, c := range []struct{ want, files string }{
		{"1×3 x[1 2 3.5]", "1\n2\n3.5\n"},
		{"1×2 x[1][1.5 3] x[2][2 4]", "1.5 2\n3 4\n"},
		{"1×2 x[1][1.5 3] x[2][2 4]", "0,1\n1.5,2\n3,4\n"},
		{"1×2 draw[3 1]", "draw\n3\n1\n"},
		{"1×3 draw[0 0 1] win[1 1 0]", "draw,win\n0,1\n0,1\n1,0\n"},
		{two, "chain,draw,a\n0,0,1.5\n0,1,2.5\n1,0,3.5\n1,1,4.5\n"},
		{two, "a;Iteration;Chain\n4,5;2;2\n1,5;1;1\n3,5;1;2\n2,5;2;1\n"},
		{two, "chain,a\nfirst,1.5\nsecond,3.5\nfirst,2.5\nsecond,4.5\n"},
		{two, `"","a",".chain",".iteration",".draw"` + "\n\"1\",1.5,1,1,1\n\"2\",2.5,1,2,2\n\"3\",3.5,2,1,3\n\"4\",4.5,2,2,4\n"},
		{two, "\"a\" \".chain\"\n\"1\" 1.5 1\n\"2\" 2.5 1\n\"3\" 3.5 2\n\"4\" 4.5 2\n"},
		{two, "chain,model,a,remark\n1,m,1.5,ok\n1,m,2.5,\n2,m,3.5,\n2,m,4.5,\n"},
		{two, "walker,a\n0,1.5\n1,3.5\n0,2.5\n1,4.5\n"},
		{"2×1 a[1 3] b[2 4]", "Iteration,Chain,Parameter,value\n1,1,a,1\n1,2,a,3\n1,1,b,2\n1,2,b,4\n"},
		{"1×2 a[1 3] b[2 4]", "variable,value\na,1\nb,2\na,3\nb,4\n"},
		{"1×2 mu[1 3] s[2 4]", "# mu s\n1 2\n3 4\n"},
		{"1×2 a[1 2] divergent__[0 1]", "a,diverging\n1,False\n2,True\n"},
		{"1×2 state[1 2] a[3 4]", "state,a\n1,3\n2,4\n"},
		{"1×10 a[1 1 1 1 1 1 1 1 1 1]", "state,a\n0,1\n10,1\n20,1\n30,1\n40,1\n50,1\n60,1\n70,1\n80,1\n90,1\n"},
		{"1×3 x[1 2 3]", npyFile("'<i4', 'fortran_order': False, 'shape': (3,)", 1, 2, 3)},
		{"1×3 x[1][1 3 5] x[2][2 4 6]", npyFile("'<i4', 'fortran_order': False, 'shape': (3, 2)", 1, 2, 3, 4, 5, 6)},
		{"1×3 x[1][1 2 3] x[2][4 5 6]", npyFile("'<i4', 'fortran_order': True, 'shape': (3, 2)", 1, 2, 3, 4, 5, 6)},
		{"2×3 x[1 3 5 2 4 6]", npyFile("'<i4', 'fortran_order': True, 'shape': (2, 3)", 1, 2, 3, 4, 5, 6)},
		{"2×1 a[1 4] b[2 3]", "a,b\n1,2\n|b,a\n3,4\n"},
		{"1×2 a[NaN 2] b[1 0]", "a,b\nNA,TRUE\n2,False\n"},
		{"1×1 m[2,1][1] z[1].real[2] t[1].2[1][3] lp__[-7]", stanHead + "lp__,m.2.1,z.1.real,t.1:2.1\n-7,1,2,3\n"},
		{"1×1 a[3] lp__[0]", stanHead + "lp__,a\n0,1\n0,2\n# Adaptation terminated\n# 1, 2\n0,3\n# \n#  Elapsed Time: 1\n"},
		{"1×1 a[3] lp__[0]", stanHead + "# save_warmup = true\nlp__,a\n0,1\n0,2\n0,3\n"},
	} {
		if got, err := read(t, Options{}, strings.Split(c.files, "|")...); err != nil {
			t.Errorf("%q: %v", c.files, err)
		} else if show(got) != c.want {
			t.Errorf("%q: got %s, want %s", c.files, show(got), c.want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for files, want := range map[string]string{
		"":                                "empty",
		"a,b\n":                           "no draws",
		"a,b\n1,2\n3,x\n":                 "line 3, column 2",
		"a,b\n1,2\n3,4\n5\n":              "line 4",
		"a,b\n1,x\n3,4\n":                 "line 2, column 2",
		"p,v\na,1\nb,2\na,3\nb,4\n":       "puts the rows in groups",
		"variable,value\na,1\nb,2\na,3\n": "a has 2 draws, but b has 1",
		"draw,variable,value\n1,a,1\n2,a,2\n2,b,3\n1,b,4\n": "differ in draw",
		npyFile("'<i4', 'shape': (1000000, 1000000)", 1):    "cut short",
		npyFile("'<c8', 'shape': (1,)", 1, 0):               "must hold floats",
		"a,a\n1,2\n":                                        `two columns are named "a"`,
		"chain,draw\n1,1\n":                                 "no variables",
		"chain,a\n1,1\n1,2\n2,3\n":                          "--trim",
		"chain,a\n0.5,1\n":                                  "whole numbers",
		"draw,a\n1,1\n2,2\n1,3\n2,4\n":                      "comes twice",
		"a,.log_weight\n1,0\n":                              "weights",
		"a\n1\n|a,b\n1,2\n":                                 `has no column "b"`,
		"PAR1\x15 and no more":                              "cut short",
		stanHead + "# method = diagnose\nlp__,a\n1,2\n":     "gives no draws",
	} {
		if _, err := read(t, Options{}, strings.Split(files, "|")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", files, err, want)
		}
	}
	if got, err := read(t, Options{Trim: true}, "chain,a\n1,1\n1,2\n2,3\n"); err != nil || show(got) != "2×1 a[1 3]" {
		t.Errorf("trimming gives %v, %v", got, err)
	}
}

func TestCmdStanPutsTheFirstIndexFastest(t *testing.T) {
	table := normals(2, 5, "m[1,1]", "m[1,2]", "m[2,1]", "m[2,2]", "part[2]", "x + y", "x - y", "x_y", "1/x")
	var file strings.Builder
	if err := WriteCmdStan(&file, table, 1, Run{}); err != nil {
		t.Fatal(err)
	}
	if want := "\nlp__,m.1.1,m.2.1,m.1.2,m.2.2,part_2,x_y_2,x_y_3,x_y,v1_x\n"; !strings.Contains(file.String(), want) {
		t.Errorf("got %s, want the header %s", &file, want)
	}
	if !strings.Contains(file.String(), "# num_warmup = 1\n") {
		t.Error("cmdstanpy refuses a run with no warm-up")
	}
	if got, err := read(t, Options{}, file.String()); err != nil || !slices.Equal(got.Values("m[1,2]"), table.Chain(table.Values("m[1,2]"), 1)) {
		t.Errorf("m[1,2] does not read back: %v", err)
	}
}

func BenchmarkWrite(b *testing.B) {
	names := make([]string, 200)
	for i := range names {
		names[i] = fmt.Sprint("x", i)
	}
	table := normals(16, 250, names...)
	for b.Loop() {
		if err := Write(io.Discard, table, Settings{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*201*4000), "ns/number")
}
