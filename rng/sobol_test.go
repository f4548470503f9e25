package rng

import "testing"

func TestSobolAgreesWithSciPy(t *testing.T) {
	s, err := NewSobol(SobolDims, 14)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range map[uint64][6]uint64{
		7:    {14336, 14336, 2048, 6144, 2048, 6144},
		540:  {3600, 1584, 8496, 14736, 12592, 6064},
		8192: {1, 13107, 12327, 8005, 10643, 1851},
	} {
		for k, dim := range []int{0, 1, 2, 7, 100, 1110} {
			if got := s.Word(i, dim) >> 50; got != want[k] {
				t.Errorf("point %d, dimension %d: got %d, want %d", i, dim, got, want[k])
			}
		}
	}
	if _, err := NewSobol(SobolDims+1, 1); err == nil {
		t.Error("too many dimensions were accepted")
	}
}

func TestScrambledSobolStaysEven(t *testing.T) {
	short, _ := NewSobol(50, 8)
	long, _ := NewSobol(50, 30)
	short, long = short.Scramble(New(1)), long.Scramble(New(1))
	cells, x := map[[2]int]bool{}, make([]float64, 50)
	for i := range uint64(256) {
		short.Point(i, x)
		cells[[2]int{-1, int(x[0]*16)*16 + int(x[1]*16)}] = true
		for d := range x {
			cells[[2]int{d, int(x[d] * 256)}] = true
			if short.Word(i, d) != long.Word(i, d) {
				t.Fatalf("point %d depends on the length", i)
			}
		}
	}
	if len(cells) != 51*256 {
		t.Errorf("%d cells hold a point, want %d", len(cells), 51*256)
	}
}
