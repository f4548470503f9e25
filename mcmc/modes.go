package mcmc

import (
	"math"
	"slices"
)

// Tuning can empty a mode: a chain that leaps into a narrow one shortens its step, and never leaps
// back. The chains then agree, and are wrong. So in few dimensions a group keeps a record of where
// warm-up found mass, to hold against where the kept draws went.
type modeRecord struct {
	Regions   []region
	Mass      float64   // that of a usual segment in the latest window
	Low, High []float64 // the box around the kept draws
}

// A region is the mean position of a segment, and the logarithm of the mass around it.
type region struct {
	X    []float64
	Mass float64
}

const maxModeRecordDim = 10

// addWarmup adds the segments of a window that are neither climbing nor falling.
func (s *modeRecord) addWarmup(w *window) {
	if w.dim > maxModeRecordDim {
		return
	}
	masses := make([]float64, len(w.segments))
	for k := range w.segments {
		t := &w.segments[k]
		masses[k] = t.logDensity.mean[0] + t.logVolume()
		if math.Abs(t.logDensity.drift[0]) < 2 && finite(masses[k]) {
			s.Regions = append(s.Regions, region{slices.Clone(t.x.mean), masses[k]})
		}
	}
	s.Mass = median(masses)
}

// addDraws widens the box to hold the positions, which lie one after another.
func (s *modeRecord) addDraws(positions []float64) {
	if len(s.Regions) == 0 || len(positions) == 0 {
		return
	}
	dim := len(s.Regions[0].X)
	if s.Low == nil {
		s.Low, s.High = slices.Clone(positions[:dim]), slices.Clone(positions[:dim])
	}
	for i := range dim {
		low, high := s.Low[i], s.High[i]
		for at := i; at < len(positions); at += dim {
			if x := positions[at]; x < low {
				low = x
			} else if x > high {
				high = x
			}
		}
		s.Low[i], s.High[i] = low, high
	}
}

// lostMode reports whether a region with a fair share of the mass lies well outside the box.
func (s *modeRecord) lostMode() bool {
	const fairShare = -5 // as a logarithm
	for _, seen := range s.Regions {
		for i, low := range s.Low {
			if width := s.High[i] - low; seen.Mass > s.Mass+fairShare && (seen.X[i] < low-width || seen.X[i] > low+2*width) {
				return true
			}
		}
	}
	return false
}
