package mcmc

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/floatio"
	"github.com/carlo-mc/carlo/internal/shard"
)

// A State is the whole of a run between two slices: its settings, chains, tuning and draws. It
// does not hold the model, or say which model it was: that is for whoever stores it to check.
type State struct {
	record
	summary *diag.Summary // of the draws as they stand, if it has been made
}

// record is what is stored of a state.
type record struct {
	Job          job
	Shard        Shard
	Groups       []*group
	Table        *draws.Table // has room for at least Goal draws
	Thin         int
	MinDraws     int  // draws of each chain
	ESS          int  // to reach, or 0
	ESSRequired  bool // whether the user asked for that ESS
	Goal         int  // the draws of each chain at which the run is next checked
	Extensions   int  // times that it went on only for the verdict
	Finished     bool
	TooCostly    bool         // whether it gave up on its ESS for the work that it would take
	ModelVerdict diag.Verdict // what the model had to say at the end
}

func (s *State) warming() bool {
	return slices.ContainsFunc(s.Groups, func(g *group) bool { return g.Stage != sampling })
}

// kept returns the number of draws that every chain has.
func (s *State) kept() int {
	return slices.MinFunc(s.Groups, func(a, b *group) int { return cmp.Compare(a.Kept, b.Kept) }).Kept
}

func (s *State) chains() int {
	return (len(s.Groups)-1)*GroupSize + len(s.Groups[len(s.Groups)-1].Chains)
}

// reserve makes room for the goal.
func (s *State) reserve() {
	if old := s.Table; old == nil || old.Draws < s.Goal {
		if s.Table = s.Job.newTable(s.chains(), s.Goal); old != nil {
			copyDraws(to{Table: s.Table}, old, old.Draws)
		}
	}
	s.summary = nil
}

// stateVersion changes when a stored state would no longer mean the same.
const stateVersion = 1

// Encode writes the state, for [DecodeState] to read: a gob stream, and then the draws as
// little-endian float64, by column and by chain. It adds no checksum.
func (s *State) Encode(w io.Writer) error {
	// The room for draws to come is left out.
	stored, n := s.record, slices.MaxFunc(s.Groups, func(a, b *group) int { return cmp.Compare(a.Kept, b.Kept) }).Kept
	stored.Table = nil
	encoder := gob.NewEncoder(w)
	if err := cmp.Or(encoder.Encode(stateVersion), encoder.Encode(stored), encoder.Encode(n)); err != nil || n == 0 {
		return err
	}
	for _, column := range s.Table.Columns() {
		for c := range s.Table.Chains {
			if err := floatio.Write(w, s.Table.Chain(column.Values, c)[:n]); err != nil {
				return err
			}
		}
	}
	return nil
}

// DecodeState reads what [State.Encode] wrote.
func DecodeState(r io.Reader) (*State, error) {
	e, err := decodeRecord(r)
	if err == nil && e.draws > 0 {
		e.Table = e.Job.newTable(e.chains(), e.draws)
		err = e.readDraws(e.Table, 0)
	}
	if err != nil {
		return nil, err
	}
	return e.State, nil
}

// An encodedState is a state whose draws are yet to be read.
type encodedState struct {
	*State
	draws int // of each chain
	rest  io.Reader
}

func decodeRecord(r io.Reader) (encodedState, error) {
	e := encodedState{State: &State{}, rest: bufio.NewReader(r)} // gob then reads no further than it must
	decoder, version := gob.NewDecoder(e.rest), 0
	err := decoder.Decode(&version)
	if err == nil && version > stateVersion {
		return e, fmt.Errorf("the sampler's state has format %d, and this release reads up to %d", version, stateVersion)
	}
	if err == nil {
		err = cmp.Or(decoder.Decode(&e.record), decoder.Decode(&e.draws))
	}
	if err == nil && !e.consistent(e.draws) {
		err = errors.New("its sizes disagree")
	}
	if err != nil {
		return e, fmt.Errorf("the sampler's state is damaged: %w", err)
	}
	return e, nil
}

// readDraws reads the draws into a table, from the given chain on.
func (s encodedState) readDraws(t *draws.Table, firstChain int) error {
	for _, column := range t.Columns() {
		for c := range s.chains() {
			if err := floatio.Read(s.rest, t.Chain(column.Values, firstChain+c)[:s.draws]); err != nil {
				return fmt.Errorf("the sampler's state is damaged: %w", err)
			}
		}
	}
	return nil
}

// consistent reports whether the sizes in a state that was read agree, given that it holds n draws.
func (s *State) consistent(n int) bool {
	j := &s.Job
	if len(s.Groups) == 0 || len(s.Groups[0].Chains) == 0 || j.Chains < s.chains() || j.Chains > maxChains {
		return false
	}
	next := s.Groups[0].Chains[0].Number
	for i, g := range s.Groups {
		if g.Kept < 0 || g.Kept > n || len(g.Chains) == 0 || i < len(s.Groups)-1 && len(g.Chains) != GroupSize {
			return false
		}
		for _, c := range g.Chains {
			if c.Number != next || next < 0 || next >= j.Chains || len(c.X) != j.Dim && c.X != nil {
				return false
			}
			next++
		}
	}
	return max(n, s.Goal) <= j.maxDraws(maxValues) && (!s.Finished || s.Goal <= n)
}

// Resume returns a run that goes on from the state, which it takes over. The settings must be those
// of the state's run, but more Draws or ESS extend it.
func Resume(m Model, s Settings, state *State) (*Run, error) {
	j, err := newJob(m, s)
	if err != nil {
		return nil, err
	}
	if s.Thin == 0 && state.Job.Thin == 0 {
		j.Thin = 0 // a run that chose its thinning keeps it
	}
	if err := j.same(&state.Job); err != nil {
		return nil, fmt.Errorf("the saved run is another job: %w", err)
	}
	if s.Shard != state.Shard {
		return nil, fmt.Errorf("the saved run is another job: it is %v, not %v", state.Shard, s.Shard)
	}
	return newRun(m, s, state)
}

// same returns the first way in which the other job differs.
func (j *job) same(other *job) error {
	if j.Dim != other.Dim || !slices.Equal(j.Variables, other.Variables) || !slices.Equal(j.Copies, other.Copies) {
		return errors.New("its variables differ")
	}
	a, b := reflect.ValueOf(*j), reflect.ValueOf(*other)
	for i := range a.NumField() {
		if field := a.Type().Field(i); !field.Anonymous && !a.Field(i).Equal(b.Field(i)) {
			return fmt.Errorf("its setting %s is %v, not %v", field.Name, b.Field(i), a.Field(i))
		}
	}
	return nil
}

// Merge joins the finished shards of a run, as [State.Encode] wrote them and in any order, into the
// state that the whole run would have reached.
func Merge(encoded ...io.Reader) (*State, error) {
	shards, err := shard.Decode(encoded, decodeRecord, func(e encodedState) Shard { return e.Shard }, encodedState.fits)
	if err != nil {
		return nil, err
	}
	whole := &State{record: shards[0].record}
	whole.Shard, whole.Groups, whole.Table = Shard{}, nil, whole.Job.newTable(whole.Job.Chains, whole.Goal)
	for _, s := range shards {
		if err := s.readDraws(whole.Table, s.Groups[0].Chains[0].Number); err != nil {
			return nil, fmt.Errorf("%v: %w", s.Shard, err)
		}
		whole.Groups = append(whole.Groups, s.Groups...)
	}
	if whole.chains() != whole.Job.Chains || !whole.consistent(whole.Goal) {
		return nil, errors.New("the shards are damaged: they do not hold each chain once")
	}
	return whole, nil
}

// fits says why a shard cannot be merged with the first, if it cannot.
func (s encodedState) fits(first encodedState) error {
	if err := first.Job.same(&s.Job); err != nil {
		return fmt.Errorf("%v belongs to another job: %w", s.Shard, err)
	}
	switch {
	case s.Shard.Count != first.Shard.Count || s.Goal != first.Goal:
		return fmt.Errorf("%v, of %d draws, does not go with %v, of %d", s.Shard, s.Goal, first.Shard, first.Goal)
	case !s.Finished || s.draws != s.Goal:
		return fmt.Errorf("%v is not finished", s.Shard)
	}
	return nil
}
