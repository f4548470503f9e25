package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// read returns a table of named numbers as text, or the error.
func read(text string, o Options) string {
	o.Header = true
	r, err := NewReader("t", strings.NewReader(text), o)
	if err != nil {
		return err.Error()
	}
	names, err := r.Header()
	if err != nil {
		return err.Error()
	}
	out, row := fmt.Sprint(names), make([]float64, len(names))
	for r.Next() {
		if err := r.Floats(row); err != nil {
			return err.Error()
		}
		out += fmt.Sprint(row)
	}
	if r.Err() != nil {
		return r.Err().Error()
	}
	return out
}

func TestFormsAgree(t *testing.T) {
	for _, text := range []string{
		"x,μ\n1.5,-2\n3,1234.25\n",
		"x,μ\r\n1.5,-2\r\n3,1234.25",
		"x,μ\r1.5,-2\r3,1234.25\r",
		"\ufeffx;μ\n1,5;-2\n3;1234,25\n",
		"x;μ\n1,5;−2\n3;1.234,25\n",
		"x;μ\n1,5;-2\n3;1\u202f234,25\n",
		"sep=;\nx;μ\n1.5;-2\n3;1234.25\n",
		"x\tμ\n1,5\t-2\n3\t1234,25\n",
		"x|μ\n150%|-2\n3|1,234.25\n",
		"  x   μ\n 1.5 \t-2 \n 3  1234.25\n",
		"x μ\n1,5 -2\n3 1234,25\n",
		"x , μ \n 1.5 , -2\n+3,\u00a01.23425E3\n",
		`"x","μ"` + "\n" + `"1,5","-2"` + "\n" + `3, "1234,25"`,
		"\n\nx,μ,,\n,,,\n1.5,-2,,\n\n3,1234.25,,\n,,,\n",
		",x,μ\n,1.5,-2\n,3,1234.25\n",
		"```\n| x | μ |\n|---|--:|\n| 1.5 | -2 |\n| 3 | 1234.25 |\n```\n",
		"Results\nx,μ\n1.5,-2\n3,1234.25\n",
		"Results,\n,\nx,μ\n1.5,-2\n3,1234.25\n",
		"Results; first, second, third\nx,μ\n1.5,-2\n3,1234.25\n",
		"Results, final\n\nx,μ\n1.5,-2\n3,1234.25\n",
		"One\nTwo\nThree\nFour\nx;μ\n1,5;-2\n3;1234,25\n",
		"The results of a run\nx μ\n1.5 -2\n3 1234.25\n",
		"# a = \"1\n#b\nx,μ\n# 1, 2\n1.5,-2\n3,1234.25\n# \n",
		"\xff\xfex\x00,\x00\xbc\x03\n\x001\x00.\x005\x00,\x00-\x002\x00\n\x003\x00,\x001\x002\x003\x004\x00.\x002\x005\x00",
	} {
		if got := read(text, Options{}); got != "[x μ][1.5 -2][3 1234.25]" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestReadings(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"my x\n1,5\n2\n", Options{}, "[my x][1.5][2]"},
		{"Title\nx\n1.5\n2\n", Options{}, "[x][1.5][2]"},
		{"a,b,c\ninf,-Inf,NaN\n", Options{}, "[a b c][+Inf -Inf NaN]"},
		{"#a,x\n1,2\n3,4\n", Options{}, "[#a x][1 2][3 4]"},
		{"#,x\n1,2\n", Options{}, "[# x][1 2]"},
		{"\"a\n\"\"b\"\"\",5\" c\n1,x\n", Options{}, `line 3, column 2: "x" is not a number`},
		{"x,y\n1,2\n#N/A,3\n", Options{}, `line 3, column 1: "#N/A" is not a number`},
		{"x,y\n1,2\n3\n4,5\n", Options{}, "line 3: the row has 1 cells, but 2 were expected"},
		{"x,y,z\n1,,2\n", Options{}, "line 2, column 2: the cell is empty"},
		{"x,y\n1,1e-400\n", Options{}, "too large or too small"},
		{"x,y\n1,2\n\"3,4\n", Options{}, "line 3: a quote is never closed"},
		{"x;y\n1,234;2\n", Options{}, "--decimal"},
		{"x;y\n1.234;2\n", Options{}, "--decimal"},
		{"x;y\n1,234;2\n", Options{Decimal: "comma"}, "[1.234 2]"},
		{"x;y\n1,234;2\n", Options{Decimal: "point"}, "[1234 2]"},
		{"x;y\n1.234;0,5\n", Options{}, "[1234 0.5]"},
		{"x,y\n1.234,2\n", Options{}, "[1.234 2]"},
		{"x\ty\n" + strings.Repeat("1.234\t2\n", 70) + "1\t0,5\n", Options{}, "line 72, column 2: \"0,5\" has a decimal comma"},
		{"x\ty\n١٫٥\t\u200e2×10⁻³\n", Options{}, "[1.5 0.002]"},
		{"x:y\n1:2\n", Options{Separator: ":"}, "[x y][1 2]"},
		{"\xe9,y\n1,2\n", Options{}, "line 1: this is not UTF-8 text"},
		{"\xe9,y\n1,2\n", Options{Encoding: "latin1"}, "[é y][1 2]"},
		{"PK\x03\x04", Options{}, "save the sheet as CSV"},
		{"\n\n", Options{}, "the table is empty"},
	} {
		if got := read(c.text, c.options); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestScanNumberAgreesWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"0", "-0", "0e999", ".5", "5.", "9007199254740993", "9007199254740992.5", "4503599627370497.5",
		"18446744073709551616", "0.000000000000000000000000", "5e-324", "1.7976931348623157e308"}
	for range 100_000 {
		x := random.NormFloat64() * math.Pow10(random.IntN(60)-40)
		texts = append(texts, strconv.FormatFloat(x, "efg"[random.IntN(3)], random.IntN(24)-1, 64))
	}
	for _, text := range texts {
		want, _ := strconv.ParseFloat(text, 64)
		for _, tail := range []string{"", ",12345678", "e", "\xff\xff45678901"} {
			if got, size := ScanNumber([]byte(text + tail)); math.Float64bits(got) != math.Float64bits(want) || size != len(text) {
				t.Fatalf("%q: got %v in %d bytes", text+tail, got, size)
			}
		}
	}
}

func numericTable(rows, columns, digits int) (text string, values []float64) {
	random := rand.New(rand.NewPCG(3, 4))
	var out []byte
	for range rows {
		for range columns {
			cell := strconv.FormatFloat(random.NormFloat64(), 'g', digits, 64)
			x, _ := strconv.ParseFloat(cell, 64)
			out, values = append(append(out, cell...), ','), append(values, x)
		}
		out[len(out)-1] = '\n'
	}
	return string(out), values
}

func readNumbers(t testing.TB, text string, columns int, values []float64) {
	r, err := NewReader("t", strings.NewReader(text), Options{})
	for ; err == nil && r.Next(); values = values[columns:] {
		err = r.Floats(values[:columns])
	}
	if err != nil || r.Err() != nil || len(values) > 0 {
		t.Fatal(err, r.Err(), len(values))
	}
}

func TestRowsSpanChunks(t *testing.T) {
	for _, columns := range []int{3, 20_000} {
		text, want := numericTable(200_000/columns, columns, -1)
		got := make([]float64, len(want))
		if readNumbers(t, text, columns, got); !slices.Equal(got, want) {
			t.Errorf("%d columns: the numbers differ", columns)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessRowIsRefused(t *testing.T) {
	if _, err := NewReader("t", endless('1'), Options{}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

// FuzzReader checks that the quick way to read a row agrees with the general one.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{"x;y\n1,5;2\n", "Title\n\"a\",b\r\n1e3, .5\n", "%%M\n1 2\t3\n", "#a,b\n1.234,5%"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, header bool) {
		r, err := NewReader("t", strings.NewReader(text), Options{Header: header})
		for row := make([]float64, 8); err == nil && r.Next(); {
			n, plain := r.Plain(row)
			if plain && n != r.Len() {
				t.Fatalf("line %d has %d cells or %d", r.Line(), n, r.Len())
			}
			for i := range r.Len() {
				if x, err := r.Cell(i).Number(); plain && len(text) < 1000 && (err != nil || x.Value != row[i]) {
					t.Fatalf("line %d: %v is not %v: %v", r.Line(), x, row[i], err)
				}
			}
		}
	})
}

func BenchmarkFloats(b *testing.B) {
	for _, digits := range []int{8, 17} {
		text, values := numericTable(1000, 1000, digits)
		b.Run(fmt.Sprint(digits, " digits"), func(b *testing.B) {
			for b.Loop() {
				readNumbers(b, text, 1000, values)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(values)), "ns/number")
		})
	}
}
