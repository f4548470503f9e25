package dist_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

func sequences() []dist.Distribution {
	return []dist.Distribution{
		must(dist.NewNormal(0, 1)), must(dist.NewGamma(0.4, 1)), must(dist.NewPoisson(3)), must(dist.NewBinomial(1e12, 0.3)),
		must(dist.NewStudentT(3, 0, 1)), must(dist.NewDirichlet([]float64{1, 2.2, 3})), must(dist.NewMultinomial([]float64{1, 2, 3}, 50)),
		must(dist.NewNegBinomial(2, 1e-5)), must(dist.NewMultinomial([]float64{1, 2, 3}, 500)), must(dist.NewDirichlet(slices.Repeat([]float64{0.7}, 70))),
	}
}

func TestSequenceDoesNotDependOnCuts(t *testing.T) {
	for _, d := range sequences() {
		want := fill(d, 30_000)
		s, cuts := d.Sampler(rng.New(99)), rand.New(rng.New(1))
		s.Rand()
		s.Reset(rng.New(7))
		got := make([]float64, 0, len(want))
		for len(got) < len(want) {
			got = append(got, s.Rand())
			piece := got[len(got):min(len(want), len(got)+cuts.IntN(1<<cuts.IntN(13)))]
			s.Fill(piece)
			got = got[:len(got)+len(piece)]

			saved, _ := s.MarshalBinary()
			s = d.Sampler(rng.New(0))
			if err := s.UnmarshalBinary(saved); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v: the sequence changed", d)
		}
		if s.UnmarshalBinary([]byte("sampler:1:short")) == nil {
			t.Error("a short state was accepted")
		}
	}
}

// A seed means the same draws on every back end and architecture.
func TestSequenceIsFrozen(t *testing.T) {
	want := []float64{1.7525474014498454, 0.21500731441177795, 5, 299999582025, 0.25262257428872464, 0.5194288337563409, 14, 112508, 72, 0.0419316496269537}
	for i, d := range sequences() {
		if got := fill(d, 1000)[999]; got != want[i] {
			t.Errorf("sequence %d: number 1000 is %v, want %v", i, got, want[i])
		}
	}
}

func TestFillAllocatesNothing(t *testing.T) {
	x := make([]float64, 1001)
	for _, d := range sequences() {
		s := d.Sampler(rng.New(1))
		if n := testing.AllocsPerRun(3, func() { s.Fill(x) }); n != 0 {
			t.Errorf("%v: %v allocations", d, n)
		}
	}
}

func TestDrawWithIsTheDrawOfThatMember(t *testing.T) {
	first := map[string]*dist.Univariate{}
	for _, d := range allMembers() {
		params := d.Params()
		family := fmt.Sprint(d.Name(), len(params))
		first[family] = cmp.Or(first[family], d)
		if got, err := first[family].DrawWith(rng.New(1), params...); err != nil || got != d.Draw(rng.New(1)) {
			t.Errorf("%v: drew %v, with error %v", d, got, err)
		}
		for _, bad := range [][]float64{append(params, 1), slices.Repeat([]float64{math.NaN()}, max(len(params), 1))} {
			if _, err := d.DrawWith(rng.New(1), bad...); err == nil {
				t.Errorf("%v took the parameters %v", d, bad)
			}
		}
	}
}
