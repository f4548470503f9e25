package density

import (
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

// A referenceCase holds rows of x, log density, CDF, log CDF and log survival.
type referenceCase struct {
	Name   string
	Params []float64
	Rows   [][5]referenceNumber
}

type referenceNumber float64

func (n *referenceNumber) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*n = referenceNumber(x)
	return err
}

func referenceCases(t *testing.T) []referenceCase {
	t.Helper()
	var all []referenceCase
	for _, name := range []string{"distributions.json", "more.json"} {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		var file struct{ Cases []referenceCase }
		if err := json.Unmarshal(text, &file); err != nil {
			t.Fatal(err)
		}
		all = append(all, file.Cases...)
	}
	return all
}

// near compares relatively, allowing for the coarse spacing of subnormal numbers.
func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*math.Abs(want)+1e-322 && !math.IsInf(want, 0)
}

func TestReferenceValues(t *testing.T) {
	for _, c := range referenceCases(t) {
		f, p := Lookup(c.Name), Numbers(c.Params)
		for _, row := range c.Rows {
			for i, function := range []func(value, ...value) value{f.LogDensity, f.CDF, f.LogCDF, f.LogSurvival} {
				if got, want := function(number(float64(row[0])), p...).Float(), float64(row[i+1]); !near(got, want, 1e-10) {
					t.Errorf("%s at %v: %s is %v, want %v", f.Format(c.Params...), row[0],
						[]string{"log density", "CDF", "log CDF", "log survival"}[i], got, want)
				}
			}
		}
	}
}

func TestQuantilesInvertTheReferenceTails(t *testing.T) {
	for _, c := range referenceCases(t) {
		f, p := Lookup(c.Name), Numbers(c.Params)
		for _, row := range c.Rows {
			x, logP, logQ := float64(row[0]), float64(row[3]), float64(row[4])
			small := min(logP, logQ)
			if f.Discrete { // aim inside the step
				nudge := func(log float64) float64 { return min(-1e-11*log, math.Exp(float64(row[1])-log)/4) }
				logP, logQ = logP-nudge(logP), logQ+nudge(logQ)
			}
			got := f.Invert(logs(number(logP), number(logQ)), p...).Float()
			// An error in the last digits of the target moves x by tail over density.
			slack := 1e-13 * -small * math.Exp(small-float64(row[1]))
			if !near(got, x, 1e-10) && !(math.Abs(got-x) < slack) {
				t.Errorf("%s: the quantile of %v is %v", f.Format(c.Params...), x, got)
			}
		}
	}
}
