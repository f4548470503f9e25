package cli

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// sameJSON compares nested lists, with numbers to 1e-9 relative or one subnormal step.
func sameJSON(got, want json.RawMessage) bool {
	var gots, wants []json.RawMessage
	if json.Unmarshal(want, &wants) == nil && wants != nil {
		same := json.Unmarshal(got, &gots) == nil && len(gots) == len(wants)
		for i := 0; same && i < len(wants); i++ {
			same = sameJSON(gots[i], wants[i])
		}
		return same
	}
	x, errGot := strconv.ParseFloat(string(got), 64)
	y, errWant := strconv.ParseFloat(string(want), 64)
	if errGot != nil || errWant != nil {
		return bytes.Equal(got, want)
	}
	return math.Abs(x-y) <= 1e-9*y+math.SmallestNonzeroFloat64
}

func TestMarkovCases(t *testing.T) {
	const folder = "testdata/markov"
	var expected struct {
		Cases map[string]map[string]json.RawMessage
	}
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err != nil || json.Unmarshal(text, &expected) != nil || len(expected.Cases) == 0 {
		t.Fatal("cannot read the expected values: ", err)
	}
	for name, want := range expected.Cases {
		var stdout, stderr bytes.Buffer
		var got map[string]json.RawMessage
		status := execute(t.Context(), Root(), []string{"markov", "analyze", filepath.Join(folder, name+".csv"), "--json"}, &stdout, &stderr)
		if err := json.Unmarshal(stdout.Bytes(), &got); err != nil || status != statusOK {
			t.Errorf("%s: status %d, %v, %s", name, status, err, &stderr)
			continue
		}
		for _, description := range []string{"file", "why", "rows_exact", "max_row_sum_error"} {
			delete(want, description)
		}
		for key, value := range want {
			if !sameJSON(got[key], value) {
				t.Errorf("%s: %s is %s, want %s", name, key, got[key], value)
			}
		}
	}
}
