package rng

import "math"

// Normal returns a standard normal number, by the ziggurat method (Marsaglia and Tsang, 2000). The
// layer and the 53 bits of the position come from separate bits.
func (s *Stream) Normal() float64 {
	for {
		word := s.Uint64()
		layer := int(uint8(word))
		x := float64(int64(word)>>10|1) * 0x1p-53 * edges[layer]
		switch {
		case math.Abs(x) < edges[layer+1]:
			return x
		case layer == 0:
			return math.Copysign(s.normalTail(), x)
		}
		low, high := bell(edges[layer]), bell(edges[layer+1])
		if math.FMA(s.Float64(), high-low, low) < bell(x) {
			return x
		}
	}
}

func bell(x float64) float64 { return math.Exp(-0.5 * x * x) }

// normalTail draws beyond the lowest layer. The proposal has density ∝ x⁻⁹, so square roots
// suffice and the draw has the same bits on every architecture.
func (s *Stream) normalTail() float64 {
	start := edges[1]
	for {
		u := s.Float64()
		ratio := 1 / math.Sqrt(math.Sqrt(math.Sqrt(u)))
		if x := start * ratio; s.Float64()*u*bell(start) < ratio*bell(x) {
			return x
		}
	}
}
