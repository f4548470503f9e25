package estimate

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/carlo-mc/carlo/internal/shard"
)

// A State is the whole of a run between two slices: its settings, plan and sums. Its size grows
// with the logarithm of the number of points. It does not hold the problem, or say which it was:
// that is for whoever stores it to check.
type State struct{ record }

// record is what is stored of a state.
type record struct {
	Job      job
	Shard    Shard
	Plan     *plan // nil until the pilot is over
	Goal     goal
	Next     int64 // the first block that is not done
	Ledger   ledger
	Extremes []extremes // of the values, and of the weights if those are estimated too
	Opening  []Step
	Rest     *batch // the points after the last whole block, which an extension replaces
	Sample   []Point
	Spread   *Spread
	Tail     tailCheck // from more points than a short run has
	Finished bool
}

// A job is all that decides the points of a run, and how they are read.
type job struct {
	Seed                               uint64
	Method                             Method
	Variables, Controls                int
	Antithetic, Proposal, Unnormalised bool
	Random, Event, Jumps, Constant     bool
	Unit                               float64 // the value of a hit, or 0 if hits differ
}

func (in *integrand) job() job {
	s := &in.settings
	j := job{
		Seed: s.Seed, Method: s.method(), Variables: in.space.dim, Controls: len(s.Controls),
		Antithetic: s.Antithetic, Proposal: s.proposes(), Unnormalised: in.unnormalised != nil,
		Random: in.random, Event: in.f.event, Jumps: in.f.event || !in.f.smooth || len(in.space.discrete) > 0,
	}
	if unit := in.unit(); !math.IsNaN(unit) {
		j.Unit = unit
		j.Constant = unit == 0 || in.f.formula != nil && in.f.formula.Graph().Outputs()[0].Graph() == nil && !j.Proposal && (j.Method == "" || j.Method == Plain || j.Method == QMC)
	}
	return j
}

// same returns the first way in which the other job differs.
func (j *job) same(other *job) error {
	a, b := reflect.ValueOf(*j), reflect.ValueOf(*other)
	for i := range a.NumField() {
		if !a.Field(i).Equal(b.Field(i)) {
			return fmt.Errorf("its setting %s is %v, not %v", a.Type().Field(i).Name, b.Field(i), a.Field(i))
		}
	}
	return nil
}

// span returns the whole blocks that are this run's to do.
func (s *State) span() (first, end int64) {
	blocks, count := s.Goal.Points/blockSize, int64(s.Shard.Count)
	if count == 0 {
		return 0, blocks
	}
	edge := func(i int64) int64 { return blocks/count*i + min(i, blocks%count) }
	return edge(int64(s.Shard.Index - 1)), edge(int64(s.Shard.Index))
}

func (s *State) points() (n int64) {
	for _, t := range s.Ledger {
		n += t.Points
	}
	if s.Rest != nil {
		n += s.Rest.Ledger[0].Points
	}
	return n
}

// absorb adds the blocks that come next. It takes over their tallies.
func (s *State) absorb(b batch) {
	for _, t := range b.Ledger {
		s.Ledger.add(t)
		s.Next += t.Blocks
	}
	for i, e := range b.Extremes {
		s.Extremes[i].merge(e)
	}
	if b.Opening != nil {
		s.Opening = b.Opening
	}
}

// stateVersion changes when a stored state would no longer mean the same.
const stateVersion = 1

// Encode writes the state, for [DecodeState] to read. It adds no checksum.
func (s *State) Encode(w io.Writer) error {
	encoder := gob.NewEncoder(w)
	if err := encoder.Encode(stateVersion); err != nil {
		return err
	}
	return encoder.Encode(s.record)
}

// DecodeState reads what [State.Encode] wrote.
func DecodeState(r io.Reader) (*State, error) {
	decoder, version, s := gob.NewDecoder(r), 0, &State{}
	err := decoder.Decode(&version)
	if err == nil && version > stateVersion {
		return nil, fmt.Errorf("the estimate's state has format %d, and this release reads up to %d", version, stateVersion)
	}
	if err == nil {
		err = decoder.Decode(&s.record)
	}
	if err == nil && s.Job.Variables == 0 {
		err = errors.New("it has no variables")
	}
	if err != nil {
		return nil, fmt.Errorf("the estimate's state is damaged: %w", err)
	}
	return s, nil
}

// Merge joins the finished shards of a run, as [State.Encode] wrote them and in any order, into the
// state that the whole run would have reached.
func Merge(encoded ...io.Reader) (*State, error) {
	shards, err := shard.Decode(encoded, DecodeState, func(s *State) Shard { return s.Shard }, (*State).fits)
	if err != nil {
		return nil, err
	}
	whole := &State{shards[0].record}
	whole.Shard, whole.Next, whole.Ledger, whole.Rest = Shard{}, 0, nil, shards[len(shards)-1].Rest
	whole.Extremes = slices.Repeat([]extremes{newExtremes(tailSize)}, len(whole.Extremes))
	for _, s := range shards {
		b := batch{Extremes: s.Extremes}
		for _, t := range s.Ledger {
			b.Ledger = append(b.Ledger, t.clone())
		}
		whole.absorb(b)
	}
	return whole, nil
}

// fits says why a shard cannot be merged with the first, if it cannot.
func (s *State) fits(first *State) error {
	if err := first.Job.same(&s.Job); err != nil {
		return fmt.Errorf("%v belongs to another job: %w", s.Shard, err)
	}
	switch {
	case !s.Finished:
		return fmt.Errorf("%v is not finished", s.Shard)
	case s.Shard.Count != first.Shard.Count || s.Goal != first.Goal:
		return fmt.Errorf("%v, of %d points, does not go with %v, of %d", s.Shard, s.Goal.Points, first.Shard, first.Goal.Points)
	case !reflect.DeepEqual(s.Plan, first.Plan):
		return fmt.Errorf("the pilots of %v and %v differ: they are of different problems or architectures", first.Shard, s.Shard)
	}
	return nil
}
