package chainfile

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// readText reads text as if from a file.
func readText(t testing.TB, text string, o Options, data bool) (*Reading, error) {
	path := filepath.Join(t.TempDir(), "t")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if data {
		return ReadData(path, o)
	}
	return ReadChain(path, o)
}

func describe(r *Reading, err error) string {
	if err != nil {
		return err.Error()
	}
	var labels []string
	for i := range r.Chain.Len() {
		labels = append(labels, r.Chain.Label(i))
	}
	return fmt.Sprintf("%v%.4g %s. %s", labels, r.Chain.Matrix(), r.How, strings.Join(r.Notes, " "))
}

func TestFormsOfOneChain(t *testing.T) {
	const matrix = "[[0 0.25 0.75] [0.5 0.5 0] [1 0 0]]"
	for labels, texts := range map[string][]string{
		"[1 2 3]": {
			"0,0.25,0.75\n0.5,0.5,0\n1,0,0\n",
			",0.25,0.75\n0.5,0.5,\n1,,\n",
			",,0,0.25,0.75\n,,0.5,0.5,0\n,,1,0,0\n",
			"0 1/4 3/4\n1/2 1/2 0\n1 - -\n",
			"0;25%;75 %\n50%;50%;0\n100%;0;0\n",
			"0\t25\t75\n50\t50\t0\n100\t0\t0\n",
			"0 0,25 0,75\n0,5 0,5 0\n1 0 0\n",
			"0,0.5,1\n0.25,0.5,0\n0.75,0,0\n",
			"My chain, 2020\n\n0,0.25,0.75\n0.5,0.5,0\n1,0,0\nSource: made up, 2020\n",
			",1,2,3\n1,0,0.25,0.75\n2,0.5,0.5,0\n3,1,0,0\n",
			"array([[0.  , 0.25,\n  0.75],\n       [0.5 , 0.5 , 0.  ],\n       [1.  , 0.  , 0.  ]], dtype=float32)\n",
			"[[0.   0.25 0.75]\n [0.5  0.5  0.  ]\n [1.   0.   0.  ]]\n",
			"[\n  [0, 0.25, 0.75],\n  [0.5, 0.5, 0],\n  [1, 0, 0]\n]\n",
			"{{0, 1/4, 3/4}, {1/2, 1/2, 0}, {1, 0, 0}}",
			"     [,1] [,2] [,3]\n[1,]  0.0 0.25 0.75\n[2,]  0.5 0.50 0.00\n[3,]  1.0 0.00 0.00\n",
			"\\begin{pmatrix}\n0 & \\frac{1}{4} & 0.75 \\\\\n.5 & .5 & 0 \\\\ 1 & 0 & 0\n\\end{pmatrix}",
			">> P\n\nP =\n\n         0    0.2500    0.7500\n    0.5000    0.5000         0\n    1.0000         0         0\n\n>> \n",
			"% my chain\nP = [0, .25 ...\n .75; % first\n .5 .5 0\n 1 0 0];\n",
			"P = np.array([[0, .25, .75],  # first\n  [.5, .5, 0], [1, 0, 0]])\n",
			"P <- matrix(c(0, 1/4, 3/4,\n  .5, .5, 0, 1, 0, 0), nrow = 3, byrow = TRUE)\n",
			"matrix(c(0, .5, 1, .25, .5, 0, .75, 0, 0), 3)",
			"rbind(c(0, .25, .75),\n c(.5, .5, 0), c(1, 0, 0))",
			"0 .25 .75; .5 .5 0; 1 0 0\n",
			"3×3 Matrix{Float64}:\n 0.0  0.25  0.75\n 0.5  0.5  0.0\n 1.0  0.0  0.0\n",
			"    ⎛ 0 ¼ 3⁄4 ⎞\nP = ⎜ 0·5\u00a05×10⁻¹ 0 ⎟\n    ⎝ 1 0 0 ⎠\n",
			"$$P = \\begin{bmatrix} 0 & \\frac14 & \\tfrac{3}{4} \\\\ .5 & .5 & 0 \\\\ 1 & 0 & 0 \\end{bmatrix}$$\n",
			"0 25 % 75 %\n50 % 50 % 0\n100 % 0 0\n",
			`"","X3","X1","X2"` + "\n1,.75,0,.25\n2,0,.5,.5\n3,0,1,0\n",
			"\n%MatrixMarket matrix coordinate real general\n3 3 5\n3 1 1\n1 2 2.5D-01\n1 3 .75\n2 1 .5\n2 2 .5\n",
			"3,1,1\n1,2,0.25\n1,3,0.75\n2,1,0.5\n2,2,0.5\n",
			"%%MatrixMarket matrix coordinate real general\n% note\n3 3 5\n3 1 1\n1 2 .25\n1 3 .75\n2 1 .5\n 2  2  5e-1\n",
			"%%MatrixMarket matrix array real general\n3 3\n0\n.5\n1\n.25\n.5\n0\n.75\n0\n0\n",
		},
		"[0 1 2]": {
			",0,1,2\n0,0,0.25,0.75\n1,0.5,0.5,0\n2,1,0,0\n",
			"state,0,1,2\n0.0,0,0.25,0.75\n1.0,0.5,0.5,0\n2.0,1,0,0\n",
			"0,1,2\n0,0.25,0.75\n0.5,0.5,0\n1,0,0\n",
			"     0     1     2\n0  0.0  0.25  0.75\n1  0.5  0.50  0.00\n2  1.0  0.00  0.00\n",
			"i j p\n0 1 0.25\n0 2 0.75\n1 0 0.5\n1 1 0.5\n2 0 1\n",
		},
		"[晴 #b c d]": {
			",晴,#b,c d\n晴,0,0.25,0.75\n#b,0.5,0.5,0\nc d,1,0,0\n",
			"Title\nfrom/to;C D;晴;#b\n晴;0,75;;0,25\n#b;;0,5;0,5\nc d;;1;\n",
			"晴,#b,c d\n晴,0,0.25,0.75\n#b,0.5,0.5,0\nc d,1,0,0\n",
			"晴,#b,c d\n0,0.25,0.75\n0.5,0.5,0\n1,0,0\n",
			"2020\n,晴,#b,c d\n晴,0,0.25,0.75\n#b,0.5,0.5,0\nc d,1,0,0\nNote: rounded, as usual\nEnd\n",
			"晴,0,0.25,0.75\n#b,0.5,0.5,0\nc d,1,0,0\n",
			",,晴,#b,c d,Total\n,晴,0,0.25,0.75,1\n,#b,0.5,0.5,0,1\n,c d,1,0,0,1\n",
			",to c d,to 晴,to #b\nfrom 晴,0.75,0,0.25\nfrom #b,0,0.5,0.5\nfrom c d,0,1,0\n",
			",c d_next,晴_next,#b_next\n晴,0.75,0,0.25\n#b,0,0.5,0.5\nc d,0,1,0\n",
			",Firms,晴,#b,c d\n晴,1200,0,0.25,0.75\n#b,40,0.5,0.5,0\nc d,7,1,0,0\n",
			",晴,#b,c d,N\n晴,0,0.25,0.75,8\n#b,0.5,0.5,0,4\nc d,1,0,0,1\n",
			",,To,,\n,,晴,#b,c d\nFrom,晴,0,0.25,0.75\n,#b,0.5,0.5,0\n,c d,1,0,0\n",
			",state,晴,#b,c d\n0,晴,0,0.25,0.75\n1,#b,0.5,0.5,0\n2,c d,1,0,0\n",
			",晴,#b,c.d,,\n晴,0,0.25,0.75,,1\n#b,0.5,0.5,0,,1\nc d,1,0,0,,1\n",
			"Table 4.1 Some weather\n晴 #b c d\n晴 0 0.25 0.75\n#b 0.5 0.5 0\nc d 1 0 0\n",
			"，晴，#b，c d\n晴，0，0.25，0.75\n#b，0.5，0.5，0\nc d，1，0，0\n",
			",Var1,Var2,Freq\n1,晴,#b,0.25\n2,晴,c d,0.75\n3,#b,晴,0.5\n4,#b,#b,0.5\n5,c d,晴,1\n",
			"from,to,count,prob\n晴,#b,1,0.25\n晴,c d,3,0.75\n#b,晴,2,0.5\n#b,#b,2,0.5\nc d,晴,7,1\n",
			"p,source,target\n1/4,晴,#b\n3/4,晴,c d\n0.5,#b,晴\n0.5,#b,#b\n1,c d,晴\n",
			"晴,#b,0.25\n晴,c d,0.75\n#b,晴,0.5\n#b,#b,0.5\nc d,晴,1\n",
		},
	} {
		for _, text := range texts {
			got := describe(readText(t, text, Options{}, false))
			if !strings.HasPrefix(strings.ReplaceAll(got, ".0 ", " "), strings.TrimSuffix(labels, "]")) || !strings.Contains(got, matrix) {
				t.Errorf("%q: got %s", text, got)
			}
		}
	}
}

func TestChainReadings(t *testing.T) {
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{",1\n1,\n", Options{}, "[1 2][[0 1] [1 0]]"},
		{",0,1\n0,1,0\n1,0,1\n", Options{}, "[0 1][[1 0] [0 1]]"},
		{",0.3,0.7\n0.3,,0.7\n0.7,0.3,\n", Options{}, "[1 2 3][[0 0.3 0.7]"},
		{"0,1\n0.9,0.1\n0.5,0.5\n", Options{}, "[0 1][[0.9 0.1] [0.5 0.5]]"},
		{"0 0 1\n1 0 0\n0 1 0\n", Options{}, "It is read by rows; --from columns"},
		{"0 0 1\n1 0 0\n0 1 0\n", Options{From: Columns}, "[[0 1 0] [0 0 1] [1 0 0]]"},
		{"0 1 1\n1 2 1\n2 0 1\n", Options{}, "[0 1 2][[0 1 0] [0 0 1] [1 0 0]] a list"},
		{"0.49 0.5\n0.51 0.5\n", Options{}, "whose columns sum to 1"},
		{",A,D,NR\nA,90.1,0.4,9.4\n", Options{}, "from D, NR, so the chain is taken to stay there"},
		{",A,B\nA,.5,.2\nB,.4,.3\nD,.1,.5\n", Options{}, "[[0.5 0.4 0.1] [0.2 0.3 0.5] [0 0 1]]"},
		{"0.33,0.33,0.33\n0,0,1\n0,0,1\n", Options{}, "Rescaled 1 of the rows"},
		{"0.49995,0.50000\n0,1\n", Options{}, "Rescaled 1 of the rows"},
		{"0.500,0.490\n0,1\n", Options{}, "line 1: row 1 sums to 0.99, not 1, which is further off than its digits explain"},
		{"1,0.02\n0,1\n", Options{}, "row 1 sums to 1.02"},
		{"0.5,0.5\n0.5,0.4\n", Options{}, "line 2: row 2 sums to 0.9, not 1"},
		{"0.5,0.5\nNaN,NaN\n", Options{}, "line 2: row 2 has NaN"},
		{",a,b\na,1.1,-0.1\nb,0,1\n", Options{}, "line 2: row a has -0.1 in column b"},
		{"0.5,0.5\n0.5,x\n", Options{}, `line 2, column 2: "x" is not a number`},
		{"0.5,x\n0.5,0.5\n", Options{}, `line 1, column 2: "x" is not a number`},
		{"0.5,0.5\nx,0.5\n", Options{}, `line 2, column 1: "x" is not a number`},
		{"0.5,0.5\n0.5,0.5\n0.5,0.5\n", Options{}, "3 rows and 2 columns"},
		{"0.5,0.5,0\n0.5,0.5,0\n", Options{}, "2 rows and 3 columns"},
		{",a,b\na,1,0\nbb,0,1\n", Options{}, `row "bb" has no column, and column "b" has no row`},
		{",a,b\na,1,0\na,0,1\n", Options{}, `line 3: two rows are labelled "a"`},
		{",source,target\nsource,.5,.5\ntarget,0,1\n", Options{}, "[source target][[0.5 0.5] [0 1]]"},
		{"state,a,b\na,n/a,3\nb,5,7\n", Options{Counts: true}, `"n/a" is not a number`},
		{"from,to,p\n0,00,1\n00,0,1\n", Options{}, "[0 00][[0 1] [1 0]]"},
		{"from to n p\na a 1 .5\na b 1 .5\nb a 1 .5\nb b 1 .5\n", Options{}, "[a b][[0.5 0.5] [0.5 0.5]]"},
		{",a,b\na,1,0\nb,02-Jan,02-Jan\n", Options{}, "which a spreadsheet may have made of a fraction"},
		{"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 .5\n2 1 .5\n", Options{}, "line 4: a symmetric matrix"},
		{strings.Repeat(strings.Repeat("1,", 15_000)+"\n", 3), Options{}, "beyond the limit"},
		{"30,10\n5,15\n", Options{}, "row 1 sums to 40, not 1; if these are counts, add --counts"},
		{"30,10\n5,15\n", Options{Counts: true}, "[[0.75 0.25] [0.25 0.75]]"},
		{"from,to\na,b\na,a\nb,a\n", Options{Counts: true}, "[a b][[0.5 0.5] [1 0]]"},
		{"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", Options{Counts: true}, "[[0 1 0] [0.5 0 0.5] [0 1 0]]"},
		{"%%MatrixMarket matrix array real symmetric\n2 2\n.9\n.1\n.9\n", Options{}, "[[0.9 0.1] [0.1 0.9]]"},
		{"%%MatrixMarket matrix coordinate real general\n2 2 3\n1 2 1\n2 1 1\n", Options{}, "ends after 2 of the 3 entries"},
		{"%%MatrixMarket matrix coordinate real general\n2 2 2\n0 1 1\n1 0 1\n", Options{}, "line 3: the entry is at (0, 1)"},
		{"%%MatrixMarket matrix coordinate real general\n1e9 1e9 1\n1 1 1\n", Options{}, "beyond the limit"},
	} {
		if got := describe(readText(t, c.text, c.o, false)); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestLongMarketFile(t *testing.T) {
	const n = 9000
	text := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", n, n, 3*n)
	for i := range n {
		text = fmt.Appendf(text, "%d %d 0.25\r\n%[1]d %[3]d 75e-2\n%[1]d 7 0%[4]s\n", i+1, i+1, (i+1)%n+1, []string{"", "", " ", "\n% note"}[i%4])
	}
	r, err := readText(t, string(text), Options{}, false)
	for i := 0; err == nil && i < n; i++ {
		if to, _ := r.Chain.Row(i); len(to) != 2 || r.Chain.At(i, (i+1)%n) != 0.75 {
			t.Fatalf("row %d is wrong", i)
		}
	}
	check := func(old, with, want string) {
		if got := describe(readText(t, strings.Replace(string(text), old, with, 1), Options{}, false)); err != nil || !strings.Contains(got, want) {
			t.Errorf("got %v and %.200s, want %s", err, got, want)
		}
	}
	check("\n2 3 75", "\n2 9001 75", "line 7: the entry is at (2, 9001)")
	check("27000", "9", "line 12: there are more entries")
}

// Past its first rows, a large table is read a quicker way.
func TestLargeLabelledMatrix(t *testing.T) {
	const n = 120
	for _, form := range []struct{ label, separator string }{{"s%d", ","}, {`"%d"`, ";"}, {"%d", " "}, {`"a, %d" `, ","}} {
		header, body := "from", ""
		for i := range n {
			cells := slices.Repeat([]string{"0.005"}, n)
			cells[(i+1)%n] = "0.4050"
			header += form.separator + fmt.Sprintf(form.label, i)
			body += "\n" + fmt.Sprintf(form.label, i) + form.separator + strings.Join(cells, form.separator)
		}
		r, err := readText(t, header+body, Options{}, false)
		if err != nil || r.Chain.Len() != n || r.Chain.At(n-2, n-1) != 0.405 || r.From != Rows {
			t.Errorf("%v: got %.200s", form, describe(r, err))
		}
	}
}

// Transcribing a large file would be slow, and has a limit.
func TestCleanFilesAreNotTranscribed(t *testing.T) {
	for _, start := range []string{
		"%%MatrixMarket matrix coordinate real general\n% entry (i, j) is i -> j\n2 2 2\n",
		"# P = (p[i, j]), 5 % off\nfrom,to,p\nlight\u00a0rain,x = 1,0.5\n",
		"id\ttime\tstate\n(a)\t1\t> 90 days\n",
	} {
		if (transcriber{}).changes(start) || (transcriber{sequences: true}).changes(start) {
			t.Errorf("%q would be transcribed", start)
		}
	}
}

func TestFormsOfOneSample(t *testing.T) {
	for _, text := range []string{
		"a b a a b\nb b\n",
		"a,b,a,a,b\nb,b,,,\n",
		"Observed weather\na;b;a;a;b;NA;b;b\n",
		"a > b > a > a > b > b\n",
		"state\na\nb\na\na\nb\nb\n",
		"day,weather\n1,a\n2,b\n3,a\n4,a\n5,b\n6,b\n",
		"id,t1,t2,t3,t4\n1,a,b,a,a\n2,a,b,b,\n",
		"id,time,state\n1,10,b\n2,1,b\n1,6,a\n1,7,b\n2,2,b\n1,8,a\n1,9,a\n",
		"x,1,a\nx,2,b\nx,3,a\nx,4,a\nx,5,b\nx,9,b\nx,10,b\n",
		"id,date,state\n1,1.2.2020,a\n1,30.1.2020,a\n1,31.1.2020,b\n1,2.2.2020,a\n1,3.2.2020,b\n1,4.2.2020,b\n",
		"a b a a b b.",
		"['a', 'b', 'a', 'a',\n 'b', 'b']\n",
		"x <- c(\"a\", \"b\", \"a\", \"a\", \"b\", \"b\")\n",
		"[1] a b a a\n[5] b b\nLevels: a b\n",
		"a>b>a>a>b\nb>b\n",
		",0\n0,a\n1,b\n2,a\n3,a\n4,b\n5,b\n",
		",0,1,2,3\n0,a,b,a,a\n1,a,b,b,\n",
		",day,weather\n0,1,a\n1,2,b\n2,3,a\n3,4,a\n4,5,b\n5,6,b\n",
		"id time state\n1 7 1 a\n2 7 2 b\n3 7 3 a\n4 7 4 a\n5 7 5 b\n6 7 6 b\n",
		"2024-01-10,b\n2024-01-09,b\n2024-01-08,a\n2024-01-05,a\n2024-01-04,b\n2024-01-03,a\n",
		"Grade;Firm;Date\na;x;2020-11\nb;x;2020-12\na;x;2021-01\na;x;2021-02\nb;x;2021-03\nb;x;2021-04\n",
	} {
		if got := describe(readText(t, text, Options{}, true)); !strings.HasPrefix(got, "[a b][[0.3333 0.6667] [0.5 0.5]]") {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestSampleReadings(t *testing.T) {
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{"a b a a b z", Options{}, "no data for the row of z"},
		{"10 2 10 2 2\n", Options{}, "[2 10][[0.5 0.5] [1 0]]"},
		{"0 1 1\n1 0 1\n1 1 0\n", Options{}, "[0 1][[0 1] [0.5 0.5]]"},
		{"ACCA\nCAAC\n", Options{}, "--layout letters"},
		{"ACCA\nCA\n", Options{Layout: Letters}, "[A C][[0 1] [0.6667 0.3333]]"},
		{"30,10\n5,15\n", Options{}, "add --counts"},
		{",a,b\na,3,1\nb,1,3\n", Options{}, "add --counts"},
		{"9,1\n1,9\n", Options{}, "add --counts"},
		{"0,0,30\n0,1,10\n1,0,5\n1,1,15\n", Options{}, "add --counts"},
		{"a,b,3\nb,a,1\na,a,2\n", Options{}, "add --counts"},
		{"id,time,state\n1,1,a\n1,1,b\n", Options{}, "line 3: this id and time are also on line 2"},
		{"id,time,state\n1,01/02/2024,a\n1,02/02/2024,b\n", Options{}, "line 2: dates such as"},
		{"id,time,state\n1,1,a\n1,soon,b\n", Options{}, "line 3: the time"},
		{"day,temp,weather\n1,20,sun\n2,15,rain\n3,21,sun\n4,22,sun\n", Options{}, "the lines are not sequences"},
		{"up. UP down Up", Options{}, "[UP down][[0.5 0.5] [1 0]]"},
		{"AA Aa aa AA", Options{}, "[AA Aa aa][[0 1 0] [0 0 1] [1 0 0]]"},
		{"a A a", Options{}, "differ only in letter case"},
		{"é e\u0301 é", Options{}, "[é][[1]]"},
		{"who,when,what,x\n1,2,b,0\n1,1,a,0\n", Options{Columns: []string{"who", "when", "what"}}, "[a b][[0 1] [0 1]]"},
		{",0\n0,0\n1,1\n2,0\n3,0\n4,1\n", Options{}, "[0 1][[0.3333 0.6667] [1 0]]"},
		{"household,w1,w2\n1,1,2\n2,1,1\n3,2,1\n", Options{}, "[1 2][[0.5 0.5] [1 0]]"},
		{"0,1,2,3\n0,1,0,1\n0,1,0,1\n1,0,1,0\n1,0,1,0\n", Options{}, "[0 1][[0 1] [1 0]]"},
		{"Paid search > Email > Paid search\n", Options{}, "[Email Paid search][[0 1] [1 0]]"},
		{"light rain\nheavy rain\nsun\nlight rain\n", Options{}, "--separator tab"},
		{"1.52\n1.61\n1.33\n", Options{}, "they are not states"},
		{"00 01 1 00", Options{}, "[00 01 1][[0 1 0] [0 0 1] [1 0 0]]"},
		{"1 2 3\n1 2 3\n1 2 3\n1 2 3\n", Options{}, "[1 2 3][[0 1 0] [0 0 1] [0 0 1]]"},
		{"10\n11\n12\n11\n12\n11\n", Options{}, "[10 11 12]"},
		{"0\n1\n2\n1\n2\n1\n", Options{}, "line 1: this may be a header or data"},
		{"0\n1\n2\n1\n2\n1\n", Options{Layout: Lines}, "[0 1 2][[0 1 0] [0 0 1] [0 1 0]]"},
		{"0\na\nb\na\na\n", Options{}, "[a b]"},
		{"al,1,2,3\nbo,2,2,1\ncy,3,1,1\n", Options{}, "a header or data"},
		{"id,1,2,3\nbo,2,2,1\ncy,3,1,1\n", Options{}, "[1 2 3][[1 0 0] [0.5 0.5 0] [1 0 0]]"},
		{"0 1 2 3\n0 0 1 1\n0 1 1 2\n0 0 0 1\n1 1 2 2\n", Options{}, "a header or data"},
		{"1 2 1 1 2\n2 1 1 2 2\n3 1 2 2 1\n", Options{}, "its name or a state"},
		{"al,a,b,a\nbo,b,a,a\n", Options{}, "its name or a state"},
		{"9,1,2,1\n2,2,1,1\n7,1,1,2\n8,2,2,1\n5,1,1,1\n", Options{}, "[1 2][["},
		{"t0,t1,t2\nA,B,B\nB,B,A\nC,A,B\n", Options{}, "[A B C]"},
		{"1 2 3\n1 3 2\n2 1 1\n2 2 3\n1 1 1\n3 1 1\n3 2 2\n", Options{}, "--layout lines, --layout long or --counts"},
		{"2024-01 2024-02 2024-01\n", Options{}, "[2024-01 2024-02][[0 1] [1 0]]"},
		{"(0,1) (1,0) (0,1)\n", Options{}, "--separator space"},
		{"[0,10) [10,20) [0,10)\n", Options{}, "--separator space"},
		{"[0,10) [10,20) [0,10)\n", Options{Table: table.Options{Separator: "space"}}, "[[0,10) [10,20)][[0 1] [1 0]]"},
		{"0,5,3\n1,2,1\n2,4,4\n", Options{Counts: true}, "[1 2 3][[0 0.625 0.375] [0.25 0.5 0.25] [0.2 0.4 0.4]]"},
		{"0,1,2\n1,0,3\n0,0,4\n1,1,5\n", Options{Counts: true}, "--layout matrix or --layout edges"},
		{"1,2,5\n2,1,3\n1,1,5\n", Options{Layout: Edges}, "[1 2][[0.5 0.5] [1 0]]"},
		{",bet,fold,check\nbet,5,5,30\nfold,10,10,5\ncheck,10,10,15\n", Options{Counts: true}, "[[0.125 0.125 0.75]"},
		{`matrix(c(3, 2, 1, 2), 2, dimnames = list(c("H", "T"), c("H", "T")))`, Options{Counts: true}, "[[0.75 0.25] [0.5 0.5]]"},
		{"t1,t2,t3,id\n1,2,1,1\n2,2,1,2\n1,1,2,3\n", Options{}, `the column "id" does not`},
		{"id,age,t1,t2\n1,34,1,2\n2,51,2,2\n3,34,1,1\n", Options{}, `the column "age" does not`},
		{"id,baseline,m6,m12\n1,a,a,b\n2,a,b,b\n3,c,a,a\n", Options{}, "[a b c]"},
		{"a\n", Options{}, "no move"},
		{"?\n", Options{}, "no states"},
	} {
		if got := describe(readText(t, c.text, c.o, true)); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

// In each list the times are a step apart.
func TestFormsOfTime(t *testing.T) {
	for _, times := range [][3]string{
		{"202311", "202312", "202401"},
		{"20240228", "20240229", "20240301"},
		{"2024-01-01 11:00 AM", "2024-01-01 12:00 PM", "2024-01-01 1:00 PM"},
		{"1/13/2024 23:00", "1/14/2024", "1/14/2024 1:00"},
		{"2024-03-31T01:30:00+01:00", "2024-03-31T03:30:00+02:00", "2024-03-31 02:30:00.000 UTC"},
		{"30-Dec-23", "31-Dec-23", "01-Jan-24"},
		{"Nov 2023", "Dec 2023", "Jan 2024"},
		{"2023年11月", "2023年12月", "2024年1月"},
		{"9:58", "9:59", "10:00"},
		{"2023Q4", "2024-Q1", "Q2 2024"},
		{"2020-W52", "2020-W53", "2021-W01"},
		{"wave 9", "wave 10", "wave 11"},
		{"0,5", "1", "1,5"},
	} {
		text := fmt.Sprintf("time;state\n%s;c\n%s;a\n%s;b\n", times[2], times[0], times[1])
		if got := describe(readText(t, text, Options{}, true)); !strings.HasPrefix(got, "[a b c][[0 1 0] [0 0 1] [0 0 1]]") || strings.Contains(got, "gap") {
			t.Errorf("%q: got %s", times, got)
		}
	}
}

// The rows beyond those that show the layout are read another way.
func TestLongSamples(t *testing.T) {
	const n = 240_000
	for header, row := range map[string]func(i int) string{
		"weather":        func(i int) string { return "aab"[i%3:][:1] },
		",time,state":    func(i int) string { return fmt.Sprintf("%d,%d,%c", i, 1e9+i, "aab"[i%3]) },
		"id,time,state":  func(i int) string { return fmt.Sprintf("x%d,%d,%c", i%5, i/5, "aab"[i/5%3]) },
		"id,t1,t2,t3,t4": func(i int) string { return fmt.Sprint(i, ",a,a,b,a") },
	} {
		lines := []string{header}
		for i := range n {
			lines = append(lines, row(i))
		}
		r, err := readText(t, strings.Join(lines, "\n"), Options{}, true)
		if got := describe(r, err); !strings.HasPrefix(got, "[a b][[0.5 0.5] [1 0]]") || r.Fit.Totals[0] < 2*n/3 {
			t.Errorf("%s: got %.200s", header, got)
		}
	}
}

func TestWrittenChainsReadBack(t *testing.T) {
	for _, labels := range [][]string{{"=1+1", "a;b", "#"}, {"-1", "0", "1"}, {"1", "2", "x \"y\""}, {"to", "a", "-x"}, {"0.5", "1/2", "50%"}} {
		chain, err := markov.New([][]float64{{0.1, 0.4, 0.5}, {0.25, 0.25, 0.5}, {0, 0, 1}}, labels)
		var text bytes.Buffer
		if err != nil || Write(&text, chain, []int{2}, ',') != nil || strings.Contains(text.String(), ",=") {
			t.Fatal(err, &text)
		}
		want, _, _ := strings.Cut(describe(&Reading{Chain: chain}, nil), " .")
		if got := describe(readText(t, text.String(), Options{}, false)); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s", &text, got)
		}
	}
}

// FuzzReaders checks that any text gives an error or a chain that can be analysed.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		",a,b\na,1/2,50%\nb,,1\n", "0 1 1\n1 0 .5\n1 1 .5\n0 0 0\n", "id,time,state\n1,2020-01,a\n1,2020-02,b\n", "a b a\nb b\n",
		"%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1\n", "P = [1 0; 0 1]", "matrix(c(1), 1)", ",0\n0,a\n1,a\n2,b\n",
		"x,0,1,sum\n0,33,66,99\n1,1,99,100\n",
	} {
		for mode := range uint8(4) {
			f.Add(seed, mode)
		}
	}
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		o := Options{Counts: mode&3 == 1, Layout: []string{"", "", Matrix, Edges, Long, Lines, Letters, ""}[mode>>2&7], From: []string{"", "", Rows, Columns}[mode>>5&3]}
		r, err := readText(t, text, o, mode&3 == 2)
		if err != nil {
			return
		}
		a, err := markov.Analyse(t.Context(), r.Chain, markov.Settings{Only: markov.StationaryPart | markov.AbsorptionPart})
		if err != nil || !(math.Abs(vector.Sum(a.Stationary[0].P)-1) < 1e-12) {
			t.Fatal(a, err)
		}
	})
}
