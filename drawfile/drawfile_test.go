package drawfile

import (
	"bytes"
	"context"
	"errors"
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
)

func read(t *testing.T, o ReadOptions, contents ...string) (*draws.Table, error) {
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
		if Write(&file, want, WriteOptions{Format: format}) != nil || Write(&threaded, want, WriteOptions{format, 3}) != nil {
			t.Fatalf("%s cannot be written", format)
		}
		if file.String() != threaded.String() {
			t.Errorf("%s depends on the threads", format)
		}
		if got, err := read(t, ReadOptions{}, file.String()); err != nil || show(got) != show(want) {
			t.Errorf("%s does not read back: %v", format, err)
		}
	}
}

func TestNpyKeepsTheChains(t *testing.T) {
	want := normals(3, 3000, "x[1]", "x[2]")
	var file bytes.Buffer
	err := Write(&file, want, WriteOptions{Format: Npy})
	want.Sampler = nil
	if got, readErr := read(t, ReadOptions{}, file.String()); err != nil || readErr != nil || show(got) != show(want) {
		t.Errorf("npy does not read back: %v, %v", err, readErr)
	}
}

// A fullDisk takes a number of writes.
type fullDisk int

func (d *fullDisk) Write(p []byte) (int, error) {
	if *d--; *d < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestAFailedWriteIsAnError(t *testing.T) {
	table := normals(4, 20_000, "a", "b")
	for _, o := range []WriteOptions{{CSV, 1}, {CSV, 4}, {Parquet, 1}, {Npy, 1}} {
		for writes := range 4 {
			if err := Write(new(fullDisk(writes)), table, o); !errors.Is(err, io.ErrShortWrite) {
				t.Errorf("%v: %v", o, err)
			}
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	var file strings.Builder
	if err := Write(&file, normals(1, 1, "=A1", "-x", "a-b"), WriteOptions{}); err != nil || !strings.HasPrefix(file.String(), "'=A1,'-x,a-b,") {
		t.Errorf("got %s, %v", &file, err)
	}
}

func TestCmdStanPutsTheFirstIndexFastest(t *testing.T) {
	table := normals(2, 5, "m[1,1]", "m[1,2]", "m[2,1]", "m[2,2]", "part[2]", "x + y", "x - y", "x_y", "1/x")
	var file strings.Builder
	if err := WriteCmdStan(&file, table, 1, CmdStanInfo{}); err != nil {
		t.Fatal(err)
	}
	if want := "\nlp__,m.1.1,m.2.1,m.1.2,m.2.2,part_2,x_y_2,x_y_3,x_y,v1_x\n"; !strings.Contains(file.String(), want) {
		t.Errorf("got %s, want the header %s", &file, want)
	}
	if !strings.Contains(file.String(), "# num_warmup = 1\n") {
		t.Error("cmdstanpy refuses a run with no warm-up")
	}
	if got, err := read(t, ReadOptions{}, file.String()); err != nil || !slices.Equal(got.Values("m[1,2]"), table.Chain(table.Values("m[1,2]"), 1)) {
		t.Errorf("m[1,2] does not read back: %v", err)
	}
}

func numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("x", i)
	}
	return names
}

func BenchmarkWrite(b *testing.B) {
	table := normals(16, 250, numbered(200)...)
	for b.Loop() {
		if err := Write(io.Discard, table, WriteOptions{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*201*4000), "ns/number")
}

func BenchmarkRead(b *testing.B) {
	for _, format := range []Format{CSV, Parquet, Npy} {
		for _, width := range []int{2, 1000} {
			table, path := normals(4, 250_000/width, numbered(width)...), filepath.Join(b.TempDir(), "draws")
			var file bytes.Buffer
			if err := errors.Join(Write(&file, table, WriteOptions{Format: format}), os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
				b.Fatal(err)
			}
			b.Run(fmt.Sprint(format, width), func(b *testing.B) {
				for b.Loop() {
					if _, err := Read(b.Context(), []string{path}, ReadOptions{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
