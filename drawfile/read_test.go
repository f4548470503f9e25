package drawfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/npy"
)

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
		{"1×2 x[1000.5 1001.5]", "0\n1000.5\n1001.5\n"},
		{"1×3 x[0 0 0.5]", "0\n0\n0.5\n"},
		{"1×2 x[1][0 1.5] x[2][1 2]", "0.0 1.0\n1.5 2\n"},
		{"1×2 chain[0.5 1] a[1 2]", "chain,a\n0.5,1\n1,2\n"},
		{"1×2 path[1 2] a[3 4]", "path,a\n1,3\n2,4\n"},
		{"2×2 x[a][1 2 3 4] x[b][5 6 7 8]", "draw,of,Chain 1,Chain 2\n1,a,1,3\n2,a,2,4\n1,b,5,7\n2,b,6,8\n"},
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
		{"1×4 x[-1 0 0 0]", npyFile("'i1', 'shape': (4,)", 255)},
		{two, "\"\",\"X1.a\",\"X2.a\"\n\"1\",1.5,3.5\n\"2\",2.5,4.5\n"},
		{two, "chain:1.a,chain:2.a\n1.5,3.5\n2.5,4.5\n"},
		{two, "a_chain1,a_chain2\n1.5,3.5\n2.5,4.5\n"},
		{"2×2 x[1 2 3 4]", "draw,0,1\n0,1,3\n1,2,4\n"},
		{"1×2 1.a[1 2] 2.b[3 4]", "1.a,2.b\n1,3\n2,4\n"},
		{two, "a\n1.5\n2.5\na\n3.5\n4.5\n"},
		{two, "chain,a\n1,1.5\n2,3.5\nchain,a\n1,2.5\n2,4.5\n"},
		{two, ",a\n\"(0, 0)\",1.5\n\"(0, 1)\",2.5\n\"(1, 0)\",3.5\n\"(1, 1)\",4.5\n"},
		{"1×2 a[1 3] b[2 4]", "draw,variable,value\n1,a,1\n2,a,3\n2,b,4\n1,b,2\n"},
		{"1×2 mu[1.5 2.5] t[p][3 5] t[q][4 7]", "chain,draw,school,mu,t\n0,0,p,1.5,3\n0,0,q,1.5,4\n0,1,p,2.5,5\n0,1,q,2.5,7\n"},
		{"2×1 a[0][0.1 0.5] a[1][0.2 0.6] b[0][1.5 3.5] b[1][2.5 4.5]", "chain,draw,i,j,a,b\n0,0,0,0,0.1,1.5\n0,0,0,1,0.1,2.5\n0,0,1,0,0.2,1.5\n" +
			"0,0,1,1,0.2,2.5\n1,0,0,0,0.5,3.5\n1,0,0,1,0.5,4.5\n1,0,1,0,0.6,3.5\n1,0,1,1,0.6,4.5\n"},
		{"1×1 mu[3] t[1][1] t[2][2]", "i,.chain,.iteration,.draw,.variable,.value\n1,1,1,1,t,1\n2,1,1,1,t,2\nNA,1,1,1,mu,3\n"},
		{"2×2 a[1 2 5 6] B[1,2][3 4 7 8]", "11 1\n12 2\n11 3\n12 4\n|a 1 2\nB[1,2] 3 4\n|11 5\n12 6\n11 7\n12 8\n"},
		{"1×1 a[1] t[0][2] lp__[3] odd__[4]", `"('posterior', 'a')","('posterior', 't[0]', 0)","('sample_stats', 'lp')","('sample_stats', 'odd')"` + "\n1,2,3,4\n"},
		{"1×1 a[1] energy__[2] divergent__[0]", "a,energy,diverging\n1,2,False\n"},
		{"1×1 A[1] divergent__[1]", "A,DIVERGENT__\n1,1\n"},
		{"1×2 a[1 3] b[2 4]", "a,,b,remark,unused\n1,,2,,\n3,,4,odd,\n"},
		{"2×2 x[1 2 3 4]", "Chain 1,Chain 2,remark\n1,3,p\n2,4,q\n"},
		{"1×1 a[1] energy[2]", "a,energy\n1,2\n"},
		{"1×2 mu[1 3] log s[2 4]", "# mu, log s\n1,2\n3,4\n"},
		{"2×1 a[3 5] lp__[0 0]", stanHead + "lp__,a\n0,2\n# Adaptation terminated\n0,3\n" + stanHead + "lp__,a\n0,4\n# Adaptation terminated\n0,5\n"},
		{"2×1 a[1 4] b[2 3]", "a,b\n1,2\n|b,a\n3,4\n"},
		{"1×2 a[NaN 2] b[1 0]", "a,b\nNA,TRUE\n2,False\n"},
		{"1×1 m[2,1][1] z[1].real[2] t[1].2[1][3] lp__[-7]", stanHead + "lp__,m.2.1,z.1.real,t.1:2.1\n-7,1,2,3\n"},
		{"1×1 a[3] lp__[0]", stanHead + "lp__,a\n0,1\n0,2\n# Adaptation terminated\n# 1, 2\n0,3\n# \n#  Elapsed Time: 1\n"},
		{"1×1 a[3] lp__[0]", stanHead + "# save_warmup = true\nlp__,a\n0,1\n0,2\n0,3\n"},
	} {
		if got, err := read(t, ReadOptions{}, strings.Split(c.files, "|")...); err != nil {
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
		"a,b\n1,2\n3,4\n5\n":              "line 4: the row has 1 cells, but 2 were expected; if the file was cut short",
		"a,b\n1,x\n3,4\n":                 "line 2, column 2",
		"p,v\na,1\nb,2\na,3\nb,4\n":       "puts the rows in groups",
		"variable,value\na,1\nb,2\na,3\n": "draw 2 is in 1",
		"draw,variable,value\n1,a,1\n1,b,2\n2,a,3\n2,a,4\n": "draw 2 comes twice or lacks a variable",
		"draw,run,a\n1,p,1.5\n2,p,2.5\n1,q,3.5\n2,q,4.5\n":  "comes twice",
		"a,b\n1,2\n3,\n":                "line 3, column 2: the cell is empty",
		",a\n1,2\n1,3\n":                "has no name",
		"Chain 1,Chain 2,mean\n1,3,2\n": "others are not",
		"of,Chain 1,Chain 2\na,1,3\nb,2,4\na,5,6\nb,7,8\n":               "puts the rows in groups",
		npyFile("'<i4', 'shape': (1,)", 1, 2):                            "several arrays",
		npyFile("'<i4', 'shape': (256, 100, 1)", make([]byte, 25600)...): "--axes chain,draw",
		npyFile("'<i4', 'shape': (32, 20, 1)", make([]byte, 640)...):     "--axes chain,draw",
		npyFile("[('a', '<f8')], 'shape': (1,)", 1, 0):                   "must hold float",
		"a,b\n1,\n3,4\n":                        "line 2, column 2: the cell is empty",
		"1 2 3\n4 5 6\n":                        "--axes",
		"a 1 2\n":                               "give the files of its chains",
		"a 1 2\n|1 1\n2 1\n3 1\n":               "calls for 2 rows",
		lines(10, "%d %v") + lines(10, "%d %v"): "give its index file",
		"\x89HDF\r\n":                           "NetCDF",
		npyFile("'<i4', 'shape': (1000000, 1000000)", 1): "cut short",
		npyFile("'<c8', 'shape': (1,)", 1, 0):            "must hold float",
		"a,a\n1,2\n":                                     `two columns are named "a"`,
		"chain,draw\n1,1\n":                              "no variables",
		"chain,a\n1,1\n1,2\n2,3\n":                       "--trim",
		"chain,a\n1,1\n1.5,1\n":                          "whole numbers",
		"draw,a\n1,1\n2,2\n1,3\n2,4\n":                   "comes twice",
		"a,.log_weight\n1,0\n":                           "weights",
		"a\n1\n|a,b\n1,2\n":                              `has no column "b"`,
		"PAR1\x15 and no more":                           "cut short",
		stanHead + "# method = diagnose\nlp__,a\n1,2\n":  "gives no draws",
	} {
		if _, err := read(t, ReadOptions{}, strings.Split(files, "|")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", files, err, want)
		}
	}
	if got, err := read(t, ReadOptions{Trim: true}, "chain,a\n1,1\n1,2\n2,3\n2"); err != nil || show(got) != "2×1 a[1 3]" {
		t.Errorf("trimming gives %v, %v", got, err)
	}
}

// lines repeats a format for i from 1 to n. It may use i, as %[1]d, and i + 0.5, as %[2]v.
func lines(n int, format string) (text string) {
	for i := 1; i <= n; i++ {
		text += fmt.Sprintf(format+"%.0[2]s\n", i, number(i))
	}
	return text
}

type number int

func (n number) String() string { return fmt.Sprint(float64(n) + 0.5) }

func TestCountersAreNotVariables(t *testing.T) {
	halves := "1.5 2.5 3.5 4.5 5.5 6.5 7.5 8.5 9.5 10.5"
	one, two := "1×10 a["+halves+"]", "2×10 a["+halves+" "+halves+"]"
	for file, want := range map[string]string{
		"Trial,a\n" + lines(10, "%d,%v"):                                  one,
		",Unnamed: 0,index,a\n" + lines(10, "%d,%[1]d,%[1]d,%v"):          one,
		"\"a\"\t\"a\"\n" + lines(10, "\"10%02d\"\t%v\t%[2]v"):             one,
		lines(10, "%d00 %v"):                                              "1×10 x[" + halves + "]",
		",a\n" + lines(10, "%d,%v") + lines(10, "%d,%v"):                  two,
		"ITER a\n" + lines(10, "%d %v") + lines(10, "%d %v"):              two,
		"Chain #,Iter.,a\n" + lines(10, "1,%d,%v") + lines(10, "2,%d,%v"): two,
		"path,step,a\n" + lines(10, "1,%d,%v") + lines(10, "2,%d,%v"):     two,
		"index,0,1\n" + lines(10, "%d,%v,%[2]v"):                          "1×10 0[" + halves + "] 1[" + halves + "]",
		"a\n" + lines(10, "%d"):                                           "1×10 a[1 2 3 4 5 6 7 8 9 10]",
		"n,draw\n" + lines(10, "%d,%[1]d"):                                "1×10 n[1 2 3 4 5 6 7 8 9 10]",
	} {
		if got, err := read(t, ReadOptions{}, file); err != nil || show(got) != want {
			t.Errorf("%q: got %v, %v, want %s", file, got, err, want)
		}
	}
}

func TestAxes(t *testing.T) {
	cube := npyFile("'<i4', 'fortran_order': False, 'shape': (2, 2, 2)", 1, 2, 3, 4, 5, 6, 7, 8)
	for _, c := range []struct{ axes, file, want string }{
		{"", cube, "1×2 x[1,1][1 5] x[1,2][2 6] x[2,1][3 7] x[2,2][4 8]"},
		{"chain,draw", cube, "2×2 x[1][1 3 5 7] x[2][2 4 6 8]"},
		{"Draws, Chains", cube, "2×2 x[1][1 5 3 7] x[2][2 6 4 8]"},
		{"variable,draw,chain", cube, "2×2 x[1][1 3 2 4] x[2][5 7 6 8]"},
		{"chain,draw", npyFile("'<i4', 'fortran_order': True, 'shape': (2, 3)", 1, 2, 3, 4, 5, 6), "2×3 x[1 3 5 2 4 6]"},
		{"", npyFile("'<i4', 'shape': (20, 2, 1)", bytes.Repeat([]byte{1, 2}, 20)...), "2×20 x[1][" + strings.Repeat("1 ", 20) + strings.Repeat("2 ", 19) + "2]"},
		{"", "5 4 3 2 1 5 4 3 2 1\n", "1×10 x[5 4 3 2 1 5 4 3 2 1]"},
		{"draw", "1 2 3\n4 5 6\n", "1×2 x[1][1 4] x[2][2 5] x[3][3 6]"},
		{"chain,draw", "1 2 3\n4 5 6\n", "2×3 x[1 2 3 4 5 6]"},
		{"variable,draw", "1 2 3\n4 5 6\n", "1×3 x[1][1 2 3] x[2][4 5 6]"},
		{"draw,chain", "left,right\n1,3\n2,4\n", "2×2 x[1 2 3 4]"},
		{"draw", "1.a,2.a\n1,3\n2,4\n", "1×2 1.a[1 2] 2.a[3 4]"},
	} {
		if got, err := read(t, ReadOptions{Axes: c.axes}, c.file); err != nil || show(got) != c.want {
			t.Errorf("%q as %s: got %v, %v, want %s", c.file, c.axes, got, err, c.want)
		}
	}
	for axes, file := range map[string]string{"draw,draw": "1\n", "chain": "1\n", "rows": "1\n", "chain,draw": "a,b\n1,2\n", "draw,chain": npyFile("'<i4', 'shape': (1,)", 1)} {
		if _, err := read(t, ReadOptions{Axes: axes}, file); err == nil || !strings.Contains(err.Error(), "axes") {
			t.Errorf("%q as %s: %v", file, axes, err)
		}
	}
}

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestPackedFilesAreRefusedBeforeTheyAreHeld(t *testing.T) {
	for name, file := range map[string]string{
		"text": strings.Repeat(gzipped(strings.Repeat("1\n", MaxRows/100)), 101),
		"npy":  gzipped(npyFile("'<f8', 'shape': (100000001,)")),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(t, ReadOptions{}, file)
		if runtime.ReadMemStats(&after); !errors.Is(err, errTooLarge) || after.TotalAlloc-before.TotalAlloc > 1e7 {
			t.Errorf("%s gives %v, having taken %d bytes", name, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestArchives(t *testing.T) {
	packed := gzipped("a\n" + lines(5000, "%[2]v"))
	if got, err := read(t, ReadOptions{}, packed); err != nil || got.Draws != 5000 {
		t.Errorf("gzip: %v", err)
	}
	if got, err := read(t, ReadOptions{}, gzipped(npyFile("'<i4', 'shape': (2,)", 1, 2))); err != nil || show(got) != "1×2 x[1 2]" {
		t.Errorf("npy in gzip: got %v, %v", got, err)
	}
	for _, file := range []string{packed[:len(packed)-500], gzipped(npyFile("'<i4', 'shape': (2,)", 1))} {
		if _, err := read(t, ReadOptions{}, file); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("a gzip file that is cut short gives %v", err)
		}
	}
	var npz strings.Builder
	archive := zip.NewWriter(&npz)
	for _, member := range [][2]string{{"b.npy", npyFile("'<u4', 'shape': (2, 3)", 1, 2, 3, 4, 5, 6)}, {"a.npy", npyFile("'>i2', 'shape': (2L,)", 1)}} {
		file, _ := archive.Create(member[0])
		_, _ = io.WriteString(file, member[1])
	}
	_ = archive.Close()
	if got, err := read(t, ReadOptions{}, npz.String()); err != nil || show(got) != "1×2 b[1][1 4] b[2][2 5] b[3][3 6] a[256 0]" {
		t.Errorf("npz: got %v, %v", got, err)
	}
}
