package mcmc

import (
	"context"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/rng"
)

// A chain is all that one chain carries between blocks. It holds no generator: its randomness is
// keyed by its number and its draw, so it can stop after any draw and go on in any lane.
type chain struct {
	Number     int
	X          []float64
	Steps      []float64  // one step size, or one for each coordinate
	LogDensity float64    // the mean log density in the last window of warm-up
	Dispersed  bool       // it started far out, in search of other modes
	Undefined  int        // points after warm-up at which the log density was NaN or, for NUTS, infinite
	Reason     string     // why, at the first of them
	Errors     DrawErrors // of the draws that are kept
	trace      trace
}

// The uses of random streams, which keep them apart.
const (
	forStart = iota
	forMove
	forOutput
	forMetric
)

// seed points r at the randomness that takes the chain to draw i of the block.
func (c *chain) seed(r *rng.Stream, b *block, i int) { r.Seed(b.seed, c.key(b.first+i, forMove)) }

// key names the stream of a chain for one draw and use. There are at most 2¹⁶ chains.
func (c *chain) key(draw int, use uint64) uint64 { return uint64(draw)<<18 | uint64(c.Number)<<2 | use }

// A block is a stretch of iterations that chains run without meeting.
type block struct {
	seed        uint64
	first       int // the number of its first draw, counting those of warm-up
	draws       int
	thin        int // iterations for each draw
	metric      *metric
	regressions []regression // of slice sampling, if they have been fitted
	acceptance  float64      // what tuning aims at
	gain        float64      // how hard each iteration corrects the step; 0 fixes it
	maxDepth    int          // the greatest depth of a tree
	minDepth    int          // and that below which it is not tested for a turn
	maxHalvings int          // of a step of NUTS that is too long for where it is
	jittered    bool         // whether some of its trees take much shorter steps
	greedy      bool         // whether NUTS takes a point far uphill whatever its energy, as only warm-up may
	gradients   bool         // whether traces keep them
}

// A sampler moves as many chains as it has lanes. It serves one goroutine.
type sampler interface {
	// advance runs the block from each chain's X, and changes only the chain's trace. After an
	// error the traces hold the draws that were complete.
	advance(ctx context.Context, b *block, chains []*chain) error
}

// A trace is what a chain did in one block.
type trace struct {
	x, gradient []float64 // draw after draw
	moves       []move
	steps       []float64 // as tuning left them
	undefined   int       // as in a chain, since the last draw
	undefinedAt []float64 // the first of the block
	errors      DrawErrors
}

// A move describes the iterations that led to one draw.
type move struct {
	logDensity, acceptance, energy float64
	evaluations, undefined         int
	jitter                         uint8 // halvings of the step
	depth                          uint8
	irreversible                   bool // a step of NUTS could not have been retraced, which ended its tree
	divergent                      bool
}

func (c *chain) begin(b *block) {
	const smallDim = 32
	t := &c.trace
	room := b.draws
	if len(c.X) <= smallDim { // growing by steps would touch several times the memory
		room = max(room, usualBlock)
	}
	t.x = slices.Grow(t.x[:0], room*len(c.X))
	if t.gradient = t.gradient[:0]; b.gradients {
		t.gradient = slices.Grow(t.gradient, b.draws*len(c.X))
	}
	t.moves = slices.Grow(t.moves[:0], room)
	t.steps = append(t.steps[:0], c.Steps...)
	t.undefined, t.undefinedAt = 0, t.undefinedAt[:0]
}

// record adds a draw, whose position is in a lane of x.
func (t *trace) record(m move, x rows, lane int) {
	m.undefined, t.undefined = t.undefined, 0
	t.x, t.moves = x.appendLane(t.x, lane), append(t.moves, m)
}

// noteUndefined counts a point with no log density, unless the point has overflowed.
func (t *trace) noteUndefined(x rows, lane int) {
	for i := range x.len() {
		if !finite(x.row(i)[lane]) {
			return
		}
	}
	if t.undefined++; len(t.undefinedAt) == 0 {
		t.undefinedAt = x.appendLane(t.undefinedAt, lane)
	}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func allFinite(xs []float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return !finite(x) })
}
