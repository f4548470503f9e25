package rng

import "math"

// Normal returns a standard normal number, by the ziggurat method (Marsaglia and Tsang, 2000). The
// layer and the 53 bits of the position come from separate bits.
func (s *Stream) Normal() float64 {
	for {
		word := s.Uint64()
		layer := int(uint8(word))
		x := float64(int64(word)>>10|1) * 0x1p-53 * normalEdges[layer]
		switch {
		case math.Abs(x) < normalEdges[layer+1]:
			return x
		case layer == 0:
			return math.Copysign(s.normalTail(), x)
		}
		low, high := bell(normalEdges[layer]), bell(normalEdges[layer+1])
		if math.FMA(s.Float64(), high-low, low) < bell(x) {
			return x
		}
	}
}

func bell(x float64) float64 { return math.Exp(-0.5 * x * x) }

// normalTail draws beyond the lowest layer. The proposal has density ∝ x⁻⁹, so square roots
// suffice and the draw has the same bits on every architecture.
func (s *Stream) normalTail() float64 {
	start := normalEdges[1]
	for {
		u := s.Float64()
		ratio := 1 / math.Sqrt(math.Sqrt(math.Sqrt(u)))
		if x := start * ratio; s.Float64()*u*bell(start) < ratio*bell(x) {
			return x
		}
	}
}

// Exponential returns an exponential number of mean 1, which is never 0, by the same method.
func (s *Stream) Exponential() float64 {
	for passed := 0.0; ; {
		word := s.Uint64()
		layer := int(uint8(word))
		x := float64(float64(int64(word>>11|1)) * 0x1p-53 * exponentialEdges[layer])
		switch {
		case x < exponentialEdges[layer+1]:
			return passed + x
		case layer == 0: // the tail is the whole law again
			passed += exponentialEdges[1]
			continue
		}
		low, high := math.Exp(-exponentialEdges[layer]), math.Exp(-exponentialEdges[layer+1])
		if math.FMA(s.Float64(), high-low, low) < math.Exp(-x) {
			return passed + x
		}
	}
}
