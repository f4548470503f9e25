package usage

import "testing"

func TestCounts(t *testing.T) {
	for text, want := range map[string]int{"1e6": 1e6, "2.5E3": 2500, "1_000": 1000, "010": 10, "1.5": 0, "0": 0, "1e30": 0, "4/2": 0, "inf": 0, "1e-999999": 0} {
		n := 0
		if err := Count(&n, 1).Set(text); n != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %d, %v", text, n, err)
		}
	}
}
