package data

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/table"
)

// show prints an array as shape, i or r for its type, and numbers.
func show(a *Array) string {
	if a.Members != nil {
		var members []string
		for _, m := range a.Members {
			members = append(members, show(m))
		}
		return fmt.Sprintf("%v(%s)", a.Shape, strings.Join(members, " "))
	}
	return fmt.Sprintf("%v%c%v", a.Shape, "ir"[min(a.FirstReal+1, 1)], a.Values)
}

// outcome prints the named values, or all, or else the first error.
func outcome(s *Set, err error, names ...string) string {
	if names == nil {
		names = s.Names()
	}
	var parts []string
	for _, name := range names {
		var a *Array
		if err == nil {
			a, err = s.Get(name)
		}
		if a != nil {
			parts = append(parts, name+"="+show(a))
		}
	}
	if err != nil {
		return "error " + err.Error()
	}
	return strings.Join(parts, " ")
}

// expect compares outcomes. An error need only begin with what is wanted.
func expect(t *testing.T, input, got, want string) {
	t.Helper()
	if got != want && (!strings.HasPrefix(want, "error") || !strings.HasPrefix(got, want)) {
		t.Errorf("%.80q\n got %s\nwant %s", input, got, want)
	}
}

var jsonCases = map[string]string{
	"{}": "",
	"\uFEFF{\"N\": 2,\r\n \"x\": 3.0, \"\\u0079\": [1e2]}":                "N=[]i[2] x=[]r[3] y=[1]r[100]",
	`{"m": [[1, 2, 3], [4, 5, -6]]}`:                                      "m=[2 3]i[1 2 3 4 5 -6]",
	`{"x": [NaN, "Inf", -Infinity, "+inf"]}`:                              "x=[4]r[NaN +Inf -Inf +Inf]",
	`{"a": [], "b": [[], []]}`:                                            "a=[0]i[] b=[2 0]i[]",
	`{"t": {"2": [1, 2], "1": 0.5}}`:                                      "t=[]([]r[0.5] [2]i[1 2])",
	`{"t": [{"1": 1, "2": {"1": [2, 3]}}, {"1": 4, "2": {"1": [5, 6]}}]}`: "t=[2]([2]i[1 4] [2]([2 2]i[2 3 5 6]))",

	"{\"m\": [[1, 2],\n[3]]}":             "error d:2: m[2] has length 1, but those before it have length 2",
	`{"m": [[1], 2]}`:                     "error d:1: m[2] is not nested like",
	`{"m": [1, []]}`:                      "error d:1: m[2] is not nested like",
	`{"m": [[1, 2], [3, null]]}`:          "error d:1: m[2,2] is missing (null)",
	`{"x": [1, "NA"]}`:                    "error d:1: x[2] is missing (NA)",
	`{"x": true}`:                         "error d:1: x is true; write 1 or 0",
	`{"x": "3"}`:                          `error d:1: expected a number for x, found the string "3"`,
	`{"x": 1e999}`:                        "error d:1: the number",
	`{"x": [1, 2,]}`:                      `error d:1: expected a number for x[3], found "]`,
	`{"x": [1 2]}`:                        `error d:1: expected ',' or ']' after x[1], found "2"`,
	`{"x": [1, 2`:                         "error d:1: expected ',' or ']' after x[2], found the end of the file",
	`{"x": 1,}`:                           "error d:1: expected a name in double quotes",
	`{"x": 1} {}`:                         "error d:1: expected nothing after",
	"{\"x\": 1,\n\"x\": 1}":               "error d:2: x is given twice: it is also at d:1",
	`{"t": {"a": 1}}`:                     `error d:1: t has the key "a"`,
	`{"t": [{"1": 1, "2": 2}, {"1": 1}]}`: "error d:1: t[2] lacks member 2",
	`{"t": {"1": 1, "1": 2}}`:             "error d:1: t.1 is given twice",
	`[1]`:                                 "error d:1: expected '{'",
	`{"x": ` + strings.Repeat("[", 100):   "error d:1: x is nested deeper than the limit",
}

func TestJSON(t *testing.T) {
	for text, want := range jsonCases {
		s, err := ParseJSON("d", []byte(text))
		expect(t, text, outcome(s, err), want)
	}
}

var dumpCases = map[string]string{
	"list(N = 2L, X = structure(1:4, dim = c(2, 2)))":                     "N=[]i[2] X=[2 2]i[1 3 2 4]",
	"list(X = structure(.Data = 1:4, .Dim = c(2, 2)))":                    "error d:1: X is in the format of BUGS",
	"N <-\n3L\n\"y\" <- c(1, 2.5, -Inf) # note\n`z` = 1e+05; w<--1":       "N=[]i[3] y=[3]r[1 2.5 -Inf] z=[]i[100000] w=[]i[-1]",
	"a <- 3:1\nb <- c(-1:1, 7)\nc <- integer(0)\nd <- double(2)":          "a=[3]i[3 2 1] b=[4]i[-1 0 1 7] c=[0]i[] d=[2]i[0 0]",
	"m <- structure(c(1, 2, 3, 4, 5, 6), .Dim = c(2L, 3L))":               "m=[2 3]i[1 3 5 2 4 6]",
	"a <- structure(1:8, dim = c(2, 2, 2))":                               "a=[2 2 2]i[1 5 3 7 2 6 4 8]",
	`m <- structure(1:2, .Dim = 1:2, dimnames = list(NULL, c("(", "b")))`: "m=[1 2]i[1 2]",
	`v <- c(a = TRUE, "b c" = FALSE)`:                                     "v=[2]i[1 0]",
	"e <- structure(numeric(0), .Dim = c(0, 3))":                          "e=[0]i[]",

	"\ny <- c(1, NA)":                     "error d:2: element 2 of y is missing (NA)",
	"m <- structure(1:5, .Dim = c(2, 3))": "error d:1: m has 5 numbers, but its dimensions [2 3] call for 6",
	"y <- rnorm(3)":                       "error d:1: y is made with rnorm",
	"y <- 1 + 2":                          "error d:1: expected the name of a variable",
	"y <- 1:199000000":                    "error d:1: the file holds more than the limit",
	"y <- 1:1e12":                         "error d:1: the file holds more than the limit",
	"y <- " + strings.Repeat("c(", 100):   "error d:1: y is nested deeper than the limit",
}

func parseRDump(name string, text []byte) (*Set, error) {
	return scan(name, strings.NewReader(string(text)), len(text), rDump)
}

func TestRDump(t *testing.T) {
	for text, want := range dumpCases {
		s, err := parseRDump("d", []byte(text))
		expect(t, text, outcome(s, err), want)
	}
}

const regression = "int N; int K; vector[N] y; matrix[N, K] X;"

var tableCases = []struct{ declarations, text, want string }{
	{regression, "y,X.1,X.2,name\n1.5,1,2,ann\n2.5,3,4.0,bo\n", "N=[]i[2] K=[]i[2] y=[2]r[1.5 2.5] X=[2 2]i[1 2 3 4]"},
	{regression, "\uFEFFTrial one\r\n\r\nx2;Y;x1\r\n2;1,5;1\r\n\r\n4;2,5;3\r\n", "N=[]i[2] K=[]i[2] y=[2]r[1.5 2.5] X=[2 2]i[1 2 3 4]"},
	{regression, "\"\",y,X\n\"1\",TRUE,5\n\"2\",false,6\n", "N=[]i[2] K=[]i[1] y=[2]i[1 0] X=[2 1]i[5 6]"},
	{regression, "y,X,\n1,5,0\n2,6,1\n", "N=[]i[2] K=[]i[1] y=[2]i[1 2] X=[2 1]i[5 6]"},
	{regression, "\"y\" \"X\"\n\"1\" 1.5 5\n\"2\" 2 6\n", "N=[]i[2] K=[]i[1] y=[2]r[1.5 2] X=[2 1]i[5 6]"},
	{"int N; array[N] int n;", "n\n4\n4\n", "N=[]i[2] n=[2]i[4 4]"},
	{"int N; real s; vector[N] y;", "y,s,N\n1,0.5,2\n2,0.5,\n", "N=[]i[2] s=[]r[0.5] y=[2]i[1 2]"},
	{"int J; vector[J] u; vector[3] y;", "J,u,y\n2,1,1\n,2,2\n,,3\n", "J=[]i[2] u=[2]i[1 2] y=[3]i[1 2 3]"},

	{regression, "y,X\n1,2\nNA,3\n", `error d, line 3, column 1: "NA" is not a number (in y)`},
	{regression, "y,X\n1,2\n,3\n4,5\n", "error d, line 3, column 1: the cell of y is empty"},
	{"int N; vector[N] y;", "y,id\n1,2\n3,4\n,5\n", "error d, line 4, column 1: the cell of y is empty"},
	{regression, "y,y,X\n1,2,3\n", "error d, line 1, column 2: y is given twice"},
	{regression, "y,X1,X3\n1,2,3\n", "error d, line 1, column 3: there is a column X3, but none numbered 2"},
	{regression, "y,X\n1,2,5\n2,3,5\n", "error d, line 2: the row has 3 cells, but the header names 2"},
	{regression, "y X\n1 2 5\n1 3 5\n", "error d, line 3: the header names 2 columns"},
	{regression, "y,X\n", "error d: the table has names but no rows"},
	{regression, "1,2\n3,4\n", "error d, line 1: the first row must name the columns"},
	{regression, "y,X\n1,2\n3,4\n5,6,7\n8,9\n", "error d, line 4: the row has 3 cells, but the header names 2"},
}

func declare(t testing.TB, declarations string) (decls []*syntax.Decl, names []string) {
	p, err := syntax.ParseProgram("m", "data {"+declarations+"}", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range p.Data {
		names = append(names, d.Name)
	}
	return p.Data, names
}

func bindTable(text string, decls []*syntax.Decl) (*Set, error) {
	s, err := readTable("d", strings.NewReader(text), table.Options{})
	if err != nil {
		return nil, err
	}
	return s.Bind(decls)
}

func TestTables(t *testing.T) {
	for _, c := range tableCases {
		decls, names := declare(t, c.declarations)
		s, err := bindTable(c.text, decls)
		expect(t, c.text, outcome(s, err, names...), c.want)
	}
}

func TestPlaceNamesTheCell(t *testing.T) {
	decls, _ := declare(t, regression)
	s, err := bindTable("y,X.1,X.2\n1,2,3\n\n# note\n4,5,6\n7,8,9.5\n", decls)
	if err != nil {
		t.Fatal(err)
	}
	x, _ := s.Get("X")
	if got := x.Place(x.FirstReal) + " " + x.Subscript(x.FirstReal); got != "d, line 6, column 3 [3,2]" {
		t.Error(got)
	}
}

func TestMergeAndAssignments(t *testing.T) {
	first, _ := ParseJSON("a", []byte(`{"N": 2, "K": 1, "x": 1}`))
	second, _ := parseRDump("b", []byte("N <- 2\nx <- 2"))
	assigned, err := Assignments([]string{"K=1e3", "v = [−1, 0.5]"})
	s := Merge(assigned, first, second)
	expect(t, "merged", outcome(s, err, "N", "K", "v"), "N=[]i[2] K=[]i[1000] v=[2]r[-1 0.5]")
	expect(t, "clash", outcome(s, nil, "x"), "error b:2: x is given twice: it is also at a:1")

	decls, _ := declare(t, "int k; vector[2] v;")
	s, err = s.Bind(decls)
	expect(t, "misspelt", outcome(s, err), "error --set K: the data block declares no K; did you mean k?")
	for item, want := range map[string]string{"K": `error --set "K": write a name and a value`, "s=0,5": "error --set s: expected one value"} {
		s, err := Assignments([]string{item})
		expect(t, item, outcome(s, err), want)
	}
}

func TestGoValues(t *testing.T) {
	type pair struct {
		Count uint8
		Rates [2]float32
	}
	cycle := []any{nil}
	cycle[0] = cycle
	for _, c := range []struct {
		value any
		want  string
	}{
		{3, "x=[]i[3]"},
		{[]bool{true, false}, "x=[2]i[1 0]"},
		{[][]float64{{1, 2}, {3, 4.5}}, "x=[2 2]r[1 2 3 4.5]"},
		{[]any{1, 2.0}, "x=[2]i[1 2]"},
		{mat.NewDense(1, 2, []float64{1, 2}), "x=[1 2]i[1 2]"},
		{mat.NewVecDense(2, []float64{1, 2}), "x=[2]i[1 2]"},
		{[]pair{{1, [2]float32{0.5, 2}}}, "x=[1]([1]i[1] [1 2]r[0.5 2])"},
		{[][]int{{1}, {}}, "error data: x[2] has length 0"},
		{[]string{"a"}, "error data: x[1] is a string"},
		{nil, "error data: x is nil"},
		{struct{ hidden int }{}, "error data: x.1 is an unexported field"},
		{cycle, "error data: x is nested deeper"},
	} {
		s, err := FromGo(map[string]any{"x": c.value})
		expect(t, c.want, outcome(s, err), c.want)
	}
}

// writeColumns writes normal numbers with all their digits, in the format of an extension.
func writeColumns(t testing.TB, extension string, rows, columns int) (path string, last []float64) {
	r := rand.New(rand.NewPCG(1, 2))
	var text []byte
	number := func(kept bool, after string) {
		x := r.NormFloat64()
		if text = append(strconv.AppendFloat(text, x, 'g', -1, 64), after...); kept {
			last = append(last, x)
		}
	}
	if extension == ".csv" {
		for j := range columns {
			text = fmt.Appendf(text, "x%d%c", j, ",\n"[(j+1)/columns])
		}
		for i := range rows * columns {
			end := (i%columns + 1) / columns
			number(end == 1, ",\n"[end:end+1])
		}
	} else {
		forms := map[string][4]string{".json": {"{", `"x%d": [`, "],", "]}"}, ".R": {"", "x%d <- c(", ")\n", ")"}}[extension]
		text = append(text, forms[0]...)
		for j := range columns {
			text = fmt.Appendf(text, forms[1], j)
			for range rows - 1 {
				number(j == columns-1, ", ")
			}
			number(j == columns-1, forms[2+(j+1)/columns])
		}
	}
	path = filepath.Join(t.TempDir(), "data"+extension)
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	return path, last
}

var extensions = []string{".json", ".R", ".csv"}

func TestFilesLargerThanTheWindow(t *testing.T) {
	for _, extension := range extensions {
		path, want := writeColumns(t, extension, 20_000, 2)
		s, err := ReadFile(path, table.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if a, _ := s.Get("x1"); !slices.Equal(a.Values, want) {
			t.Errorf("%s: the numbers differ", extension)
		}
	}
}

func TestTheFirstLineTellsTheFormat(t *testing.T) {
	for _, text := range []string{"\n {\"y\": [1, 2]}", "# data\ny <-\nc(1, 2)", "list(y = 1:2)", "sep=;\ny\n1\n2\n", "\xff\xfey\x00\n\x001\x00\n\x002\x00"} {
		for _, name := range []string{"data", "data.txt"} {
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
			s, err := ReadFile(path, table.Options{})
			expect(t, text, outcome(s, err), "y=[2]i[1 2]")
		}
	}
}

func TestACSVFileIsATableWhateverItsFirstLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte("y,t<-5\n1,0\n2,0\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got := outcome(ReadFile(path, table.Options{})); !strings.Contains(got, "y=[2]i[1 2]") {
		t.Error(got)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, rows := range []int{8, 1_000_000} {
		for _, extension := range extensions {
			b.Run(fmt.Sprint(rows, extension), func(b *testing.B) {
				path, _ := writeColumns(b, extension, rows, 11)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := ReadFile(path, table.Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func checkShapes(t *testing.T, s *Set) {
	var check func(a *Array)
	check = func(a *Array) {
		size := 1.0
		for _, n := range a.Shape {
			size *= float64(n)
		}
		if a.Members == nil && size != float64(len(a.Values)) || math.Signbit(size) || a.FirstReal >= len(a.Values) {
			t.Errorf("inconsistent array %s", show(a))
		}
		for _, m := range a.Members {
			check(m)
		}
	}
	for _, name := range s.Names() {
		if a, _ := s.Get(name); a != nil {
			check(a)
		}
	}
}

func FuzzJSON(f *testing.F) {
	for text := range jsonCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := ParseJSON("d", []byte(text))
		checkShapes(t, s)
	})
}

func FuzzRDump(f *testing.F) {
	for text := range dumpCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := parseRDump("d", []byte(text))
		checkShapes(t, s)
	})
}

func FuzzTable(f *testing.F) {
	for _, c := range tableCases {
		f.Add(c.text)
	}
	decls, _ := declare(f, regression+"real s;")
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := bindTable(text, decls)
		checkShapes(t, s)
	})
}

func TestValuesThatStanCannotHoldMatterOnlyIfUsed(t *testing.T) {
	for _, other := range []string{`"a"`, `["a", "]"]`, `[1, null]`, `true`, `{}`, `{"a": [1, {"b": 2}]}`, `[[1], [1, 2], 3]`} {
		s, err := ParseJSON("d", []byte(`{"other": `+other+`, "N": 2}`))
		expect(t, other, outcome(s, err, "N"), "N=[]i[2]")
		expect(t, other, outcome(s, err, "other"), "error d:1:")
	}
	for _, other := range []string{`"a"`, `c("a", ")")`, `c(1, NA)`, `NULL`, `character(0)`, `structure(list(a = 1:2), class = "data.frame")`} {
		s, err := parseRDump("d", []byte("other <- "+other+"\nN <- 2"))
		expect(t, other, outcome(s, err, "N"), "N=[]i[2]")
		expect(t, other, outcome(s, err, "other"), "error d:1:")
	}
	s, err := ParseJSON("d", []byte(`{"y": [1, "N": 2}`))
	expect(t, "an open list", outcome(s, err, "N"), "error d:1: expected a number for y[2]")
}
