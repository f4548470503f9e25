package parquet

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

func load(t *testing.T, name string) []byte {
	file, err := os.ReadFile("testdata/" + name + ".parquet")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

type contents struct {
	*File
	Columns [][]float64
	Labels  []string
}

func read(file []byte) (c contents, err error) {
	c.File, err = Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	for j := 0; err == nil && j < len(c.Names); j++ {
		c.Columns = append(c.Columns, nil)
		c.Columns[j], c.Labels, err = c.Column(j)
	}
	return c, err
}

func TestReadsPyarrow(t *testing.T) {
	for _, name := range []string{"default", "gzip", "v2", "lz4", "brotli"} {
		table, err := read(load(t, name))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for i := range 100 {
			x := float64(i)
			want := []float64{x / 8, x / 4, float64(i%7 - 3), 4e9 + x, float64(1 - min(1, i%3)), x, 2.5}
			if i%5 == 0 {
				want[5] = math.NaN()
			}
			var got []float64
			for _, column := range table.Columns {
				got = append(got, column[i])
			}
			if slices.Compare(got, want) != 0 {
				t.Fatalf("%s, row %d: got %v, want %v", name, i, got, want)
			}
		}
	}
}

func TestTextBecomesIndicesAndDatesAreSkipped(t *testing.T) {
	table, err := read(load(t, "text"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(table.Names, table.Columns, table.Labels, table.Skipped), "[label] [[0]] [a] [when none]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDamageIsAnError(t *testing.T) {
	whole := load(t, "default")
	if _, err := read(whole[:len(whole)/2]); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("half a file gives %v", err)
	}
	if _, err := read(slices.Delete(whole, 100, 900)); err == nil {
		t.Error("a file with a piece missing was read")
	}
}

func TestStreamsSeveralGroups(t *testing.T) {
	want := make([]float64, groupValues+12345)
	for i := range want {
		want[i] = float64(i)
	}
	var file bytes.Buffer
	w := NewWriter(&file, []Column{{Name: "x"}, {Name: "n", Whole: true}}, "key", "value")
	for rows := range slices.Chunk(want, 100_000) {
		if err := w.Write([][]float64{rows, rows}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	table, err := read(file.Bytes())
	if err != nil || !slices.Equal(table.Columns[0], want) || !slices.Equal(table.Columns[1], want) || table.Metadata["key"] != "value" {
		t.Errorf("the file does not read back: %v", err)
	}
}
