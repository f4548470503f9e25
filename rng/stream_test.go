package rng

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

var _ rand.Source = (*Stream)(nil)

// The generator must be xoshiro256++ as published.
func TestGenerator(t *testing.T) {
	s := Stream{1, 2, 3, 4}
	for i, want := range []uint64{41943041, 58720359, 3588806011781223, 3591011842654386} {
		if got := s.Uint64(); got != want {
			t.Errorf("word %d is %d, want %d", i, got, want)
		}
	}
}

func TestNamesGiveDistinctStreams(t *testing.T) {
	seen := map[uint64]bool{}
	add := func(s *Stream) {
		word := s.Uint64()
		if seen[word] {
			t.Fatalf("two streams start with %#x", word)
		}
		seen[word] = true
	}
	for seed := range uint64(30) {
		add(New(seed))
		add(New(seed).Split())
		for key := range uint64(30) {
			add(New(seed, key))
			add(New(seed, key, 0))
			add(New(seed, 0, key+1))
		}
	}
}

func TestSavedStreamContinues(t *testing.T) {
	s := New(1, 2)
	s.Normal()
	saved, _ := s.MarshalBinary()
	var restored Stream
	if err := restored.UnmarshalBinary(saved); err != nil || restored != *s {
		t.Errorf("restored %v with error %v, want %v", restored, err, *s)
	}
	zeros, _ := new(Stream).MarshalBinary()
	for _, bad := range [][]byte{nil, saved[1:], saved[:len(saved)-1], append(saved, 0), zeros} {
		if restored.UnmarshalBinary(bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func normalSurvival(x float64) float64      { return math.Erfc(x/math.Sqrt2) / 2 }
func exponentialSurvival(x float64) float64 { return math.Exp(-x) }

func TestZigguratLayersHaveOneArea(t *testing.T) {
	check := func(edges [257]float64, curve func(float64) float64, tail float64) {
		area := edges[1]*curve(edges[1]) + tail
		for i, width := range edges[:256] {
			height := curve(edges[i+1])
			if i > 0 {
				height -= curve(width)
			}
			if math.Abs(width*height/area-1) > 1e-12 {
				t.Errorf("layer %d has area %v, want %v", i, width*height, area)
			}
		}
	}
	check(normalEdges, bell, math.Sqrt(2*math.Pi)*normalSurvival(normalEdges[1]))
	check(exponentialEdges, exponentialSurvival, exponentialSurvival(exponentialEdges[1]))
}

func TestZigguratTails(t *testing.T) {
	const n = 2_000_000
	check := func(draw func() float64, survival func(float64) float64, points ...float64) {
		counts := make([]float64, len(points))
		for range n {
			x := draw()
			for i, point := range points {
				if x > point {
					counts[i]++
				}
			}
		}
		for i, point := range points {
			if p := survival(point); math.Abs(counts[i]-n*p) > 4*math.Sqrt(n*p*(1-p)) {
				t.Errorf("%v draws exceed %v, want about %.0f", counts[i], point, n*p)
			}
		}
	}
	s := New(1)
	check(s.Normal, normalSurvival, -3.7, -2, -0.1, 0, 0.2, 1, 3, 3.7)
	check(s.normalTail, func(x float64) float64 { return normalSurvival(x) / normalSurvival(normalEdges[1]) }, 3.7, 4, 4.5, 5.5)
	check(s.Exponential, exponentialSurvival, 0.01, 0.1, 1, 3, 7, 8, 10)
}

// TestWriteInterleaved feeds a battery of tests, such as dieharder, until its input closes.
func TestWriteInterleaved(t *testing.T) {
	if os.Getenv("CARLO_RANDOM_BITS") != "1" {
		t.Skip("set CARLO_RANDOM_BITS=1 to write random bits to standard output")
	}
	var streams []*Stream
	for seed := range uint64(4) {
		for key := range uint64(4) {
			parent := New(seed, key)
			streams = append(streams, parent.Split(), parent.Split(), parent.Split(), parent)
		}
	}
	for buffer := make([]byte, 0, 1<<16); ; buffer = buffer[:0] {
		for i := range cap(buffer) / 8 {
			buffer = binary.LittleEndian.AppendUint64(buffer, streams[i%len(streams)].Uint64())
		}
		if _, err := os.Stdout.Write(buffer); err != nil {
			return
		}
	}
}
