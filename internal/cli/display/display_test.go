package display

import (
	"math"
	"strings"
	"testing"
)

func TestRounded(t *testing.T) {
	for _, c := range []struct {
		x, se float64
		want  string
	}{
		{3.14159265, 0.0016, "3.1416"}, {0.0016, 0.0016, "0.0016"}, {0.0996, 0.0996, "0.10"}, {-0.0001, 0.3, "0.00"},
		{300123.4, 520, "300120"}, {2.8665157e-7, 6.8e-9, "2.867e-07"}, {1e-12, 1e-7, "0"}, {2.5, 0, "2.5"},
		{1234567.125, 0, "1234567.125"}, {1.23456e20, 3e17, "1.2346e+20"}, {math.NaN(), 1, "-"}, {math.Inf(-1), 1, "-inf"},
	} {
		if got := Rounded(c.x, c.se); got != c.want {
			t.Errorf("%v ± %v: got %s, want %s", c.x, c.se, got, c.want)
		}
	}
}

func TestPlusMinus(t *testing.T) {
	for want, c := range map[string][2]float64{
		"0.500008 ± 0.000016": {0.500008, 1.6e-5}, "2.867e-07 ± 6.8e-09": {2.8665157e-7, 6.8e-9}, "0.333333333333333 ± 3.2e-14": {1.0 / 3, 3.2e-14},
	} {
		if got := PlusMinus(c[0], c[1]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTableAlignsAnyScript(t *testing.T) {
	var got strings.Builder
	Table(&got, []string{"state", "p"}, [][]string{{"晴れ", "0.25"}, {"e\u0301", "10"}, {"\x1b[2J", "-"}})
	if want := "state        p\n晴れ      0.25\ne\u0301        10\n\\x1b[2J   -\n"; got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestNearest(t *testing.T) {
	choices := []string{"sample", "examples", "over", "output", "set"}
	for word, want := range map[string]string{"samples": "sample", "Smaple": "sample", "out": "output", "iter": "", "": ""} {
		if got := Nearest(word, choices); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
