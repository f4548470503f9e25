package mcmc

import (
	"math"
	"slices"
)

// Tuning can empty a mode: a chain that leaps into a narrow one shortens its step, and never leaps
// back. The chains then agree, and are wrong. So in few dimensions a group keeps a record of where
// warm-up found mass, to hold against where the kept draws went. It also shows which tails to probe.
type coverage struct {
	Regions   []region
	Mass      float64   // that of a usual segment in the latest window
	SD        []float64 // and its width in each coordinate
	Low, High []float64 // the box around the kept draws
}

// A region is the mean position of a segment, and the logarithm of the mass around it.
type region struct {
	X    []float64
	Mass float64
}

const maxCoverageDim = 10

// addWarmup adds the segments of a window that are neither climbing nor falling.
func (c *coverage) addWarmup(w *window) {
	if w.dim > maxCoverageDim {
		return
	}
	masses := make([]float64, len(w.segments))
	for k := range w.segments {
		t := &w.segments[k]
		masses[k] = t.logDensity.mean[0] + t.logVolume()
		if math.Abs(t.logDensity.drift[0]) < 2 && finite(masses[k]) {
			c.Regions = append(c.Regions, region{slices.Clone(t.x.mean), masses[k]})
		}
	}
	c.Mass, c.SD = median(masses), make([]float64, w.dim)
	for i := range c.SD {
		variances := make([]float64, len(w.segments))
		for k := range w.segments {
			variances[k] = w.segments[k].x.variance[i]
		}
		c.SD[i] = math.Sqrt(median(variances))
	}
}

// addDraws widens the box to hold the positions, which lie one after another.
func (c *coverage) addDraws(positions []float64) {
	if c.SD == nil || len(positions) == 0 {
		return
	}
	dim := len(c.SD)
	if c.Low == nil {
		c.Low, c.High = slices.Clone(positions[:dim]), slices.Clone(positions[:dim])
	}
	for i := range dim {
		low, high := c.Low[i], c.High[i]
		for at := i; at < len(positions); at += dim {
			if x := positions[at]; x < low {
				low = x
			} else if x > high {
				high = x
			}
		}
		c.Low[i], c.High[i] = low, high
	}
}

// lostMode reports whether a region with a fair share of the mass lies well outside the box.
func (c *coverage) lostMode() bool {
	const fairShare = -5 // as a logarithm
	for _, seen := range c.Regions {
		for i, low := range c.Low {
			if width := c.High[i] - low; seen.Mass > c.Mass+fairShare && (seen.X[i] < low-width || seen.X[i] > low+2*width) {
				return true
			}
		}
	}
	return false
}
