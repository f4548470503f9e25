package mcmc

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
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
	ESSRequired  bool // on that ESS, as the user asked for it
	Goal         int  // the draws of each chain at which the run is next checked
	Extensions   int  // times that it went on only for the verdict
	Finished     bool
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
	return inPieces(s.Table, n, func(piece []float64, room []byte) error {
		for i, x := range piece {
			binary.LittleEndian.PutUint64(room[8*i:], math.Float64bits(x))
		}
		_, err := w.Write(room)
		return err
	})
}

// inPieces visits the first n draws of each chain of each column, with room for their bytes.
func inPieces(t *draws.Table, n int, visit func(piece []float64, room []byte) error) error {
	const longest = 1 << 13
	room := make([]byte, 8*min(n, longest))
	for _, column := range t.Columns() {
		for c := range t.Chains {
			for piece := range slices.Chunk(t.Chain(column.Values, c)[:n], longest) {
				if err := visit(piece, room[:8*len(piece)]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// DecodeState reads what [State.Encode] wrote.
func DecodeState(r io.Reader) (*State, error) {
	buffered := bufio.NewReaderSize(r, 1<<16) // gob then reads no further than it must
	decoder, version, n, s := gob.NewDecoder(buffered), 0, 0, &State{}
	err := decoder.Decode(&version)
	if err == nil && version > stateVersion {
		return nil, fmt.Errorf("the sampler's state has format %d, and this release reads up to %d", version, stateVersion)
	}
	if err == nil {
		err = cmp.Or(decoder.Decode(&s.record), decoder.Decode(&n))
	}
	if err == nil && (len(s.Groups) == 0 || s.Job.Chains < max(1, s.chains()) || n < 0 || n > s.Job.maxDraws(maxValues)) {
		err = errors.New("its size is impossible")
	}
	if err == nil && n > 0 {
		s.Table = s.Job.newTable(s.chains(), n)
		err = inPieces(s.Table, n, func(piece []float64, room []byte) error {
			_, err := io.ReadFull(buffered, room)
			for i := range piece {
				piece[i] = math.Float64frombits(binary.LittleEndian.Uint64(room[8*i:]))
			}
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("the sampler's state is damaged: %w", err)
	}
	return s, nil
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

// Merge joins the finished shards of a run, in any order, into the state that the whole run would
// have reached.
func Merge(shards ...*State) (*State, error) {
	shards, err := shard.Order(shards, func(s *State) Shard { return s.Shard }, (*State).fits)
	if err != nil {
		return nil, err
	}
	whole := &State{record: shards[0].record}
	whole.Shard, whole.Groups, whole.Table = Shard{}, nil, whole.Job.newTable(whole.Job.Chains, whole.Goal)
	for _, s := range shards {
		copyDraws(to{whole.Table, s.Groups[0].Chains[0].Number, 0}, s.Table, whole.Goal)
		for _, g := range s.Groups {
			whole.Groups = append(whole.Groups, new(*g))
		}
	}
	return whole, nil
}

// fits says why a shard cannot be merged with the first, if it cannot.
func (s *State) fits(first *State) error {
	if err := first.Job.same(&s.Job); err != nil {
		return fmt.Errorf("%v belongs to another job: %w", s.Shard, err)
	}
	switch {
	case s.Shard.Count != first.Shard.Count || s.Goal != first.Goal:
		return fmt.Errorf("%v, of %d draws, does not go with %v, of %d", s.Shard, s.Goal, first.Shard, first.Goal)
	case !s.Finished:
		return fmt.Errorf("%v is not finished", s.Shard)
	}
	return nil
}
