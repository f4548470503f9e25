package density

import (
	"fmt"
	"math"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
)

// Rejection is exact only if the hat lies above every mass, and the squeeze below.
func TestHatsEncloseTheMasses(t *testing.T) {
	check := func(name string, h hat) {
		a, b, centre, sd := h.a.Float(), h.b.Float(), h.base.Add(h.offset).Float(), h.sd.Float()
		// share returns the part of the hat that a mass fills at a distance from the centre.
		share := func(mass, distance float64) (share, edge float64) {
			sum := 2*a + b/2 + distance
			edge = 0.5 - (sum-math.Sqrt(sum*sum-2*b*distance))/(2*b)
			return mass * (a/(edge*edge) + b) / h.height.Float(), edge
		}
		for k := max(0, math.Floor(centre-8*sd)); k <= min(h.top.Float(), centre+10*sd); k += math.Ceil(sd / 20) {
			mass, middle := math.Exp(h.logTarget(number(k)).Float()), math.Abs(k+0.5-centre)
			if h.roughTarget != nil {
				if rough, within := h.roughTarget(number(k)); math.Abs(rough.Float()-math.Log(mass)) > within.Float()+1e-13 {
					t.Fatalf("%s: the log mass at %v is %v, and not within %v of %v", name, k, math.Log(mass), within.Float(), rough.Float())
				}
			}
			most, _ := share(mass, middle+0.5)
			least, edge := share(mass, max(0, middle-0.5))
			if !(most <= 1) || edge >= 0.07 && least < h.squeeze.Float() {
				t.Fatalf("%s: the mass at %v fills from %v to %v of the hat, whose squeeze is %v", name, k, least, most, h.squeeze.Float())
			}
		}
	}
	for mean := float64(searchBelow); mean < 1e12; mean *= 1 + mean/(mean+2000) {
		check(fmt.Sprint("poisson ", mean), poissonHat(number(mean)))
		for _, p := range []float64{1e-3, 0.1, 0.37, 0.5} {
			check(fmt.Sprint("binomial ", mean, p), binomialHat(number(math.Ceil(mean/p)), number(p)))
		}
	}
}

func TestWideLogMassMatchesTheFormula(t *testing.T) {
	for _, h := range []hat{poissonHat(number(1e6)), poissonHat(number(4e15)), binomialHat(number(4.1e6), half), binomialHat(number(1e9), number(0.0011))} {
		polynomial := graph.Trace(1, func(k []value) []value { return []value{wideLogMass(h.logTarget, k[0], h.base, h.sd)} })
		for z := -12.9; z < 12.9; z += 0.37 {
			k := h.sd.FMA(number(z), h.base).Round()
			if got, want := polynomial.Apply(k)[0].Float(), h.logTarget(k).Float(); !(math.Abs(got-want) < 1e-12) {
				t.Errorf("at %v the polynomial is %v, want %v", k.Float(), got, want)
			}
		}
	}
}
