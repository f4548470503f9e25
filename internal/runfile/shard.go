package runfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/shard"
)

// MostShards limits the parts of a job, all of which are open at once when they are merged.
const MostShards = 10_000

// A Shard is part Index of Count, from 1. The zero Shard is the whole run.
type Shard = shard.Shard

// ParseShard reads "2/4".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(before))
	count, errCount := strconv.Atoi(strings.TrimSpace(after))
	if errIndex != nil || errCount != nil {
		return Shard{}, errors.New("expected I/N, such as 2/4")
	}
	s := Shard{Index: index, Count: count}
	return s, checkShard(s)
}

func checkShard(s Shard) error {
	switch {
	case s.Count < 1 || s.Count > MostShards:
		return fmt.Errorf("expected from 1 to %d shards", MostShards)
	case s.Index < 1 || s.Index > s.Count:
		return fmt.Errorf("shards count from 1, so expected 1/%d to %[1]d/%[1]d", s.Count)
	}
	return nil
}

// Shards are the files of all the parts of one job, in order.
type Shards []*File

// Close closes the files.
func (s Shards) Close() {
	for _, f := range s {
		f.Close()
	}
}

// OpenShards opens the parts of a job, given in any order. Its error has a line for each part that
// is damaged, foreign, repeated or unfinished, and one for those that are missing.
func OpenShards(paths []string) (Shards, error) {
	var files Shards
	var faults []error
	for _, path := range paths {
		f, err := Open(path)
		if err == nil && f.Shard.Count == 0 {
			f.Close()
			err = fmt.Errorf("%s is the checkpoint of a whole run, not a shard; run its command again for the result", path)
		}
		if faults = append(faults, err); err == nil {
			files = append(files, f)
		}
	}
	if len(files) == 0 {
		return nil, errors.Join(faults...)
	}
	usual := files.commonest()
	ordered := make(Shards, usual.Shard.Count)
	for _, f := range files {
		faults = append(faults, ordered.place(f, usual))
	}
	if err := errors.Join(append(faults, ordered.missing())...); err != nil {
		files.Close()
		return nil, err
	}
	return ordered, nil
}

// commonest returns a file of the job that most files belong to, so that the stray ones get the blame.
func (s Shards) commonest() *File {
	votes, most, best := map[string]int{}, 0, s[0]
	for _, f := range s {
		key := fmt.Sprint(f.Job.Key(), "/", f.Shard.Count)
		if votes[key]++; votes[key] > most {
			most, best = votes[key], f
		}
	}
	return best
}

func (s Shards) place(f, usual *File) error {
	if err := f.Job.Match(usual.Job); err != nil {
		return fmt.Errorf("%s belongs to another job than %s: %w", f.Path, usual.Path, err)
	}
	if f.Shard.Count != len(s) {
		return fmt.Errorf("%s belongs to another split than %s: it is %v, not of %d", f.Path, usual.Path, f.Shard, len(s))
	}
	if earlier := s[f.Shard.Index-1]; earlier != nil {
		return fmt.Errorf("%v is repeated: it is given twice, as %s and %s", f.Shard, earlier.Path, f.Path)
	}
	if s[f.Shard.Index-1] = f; !f.Finished {
		return fmt.Errorf("%s, %v, is not finished; run its command again", f.Path, f.Shard)
	}
	return nil
}

func (s Shards) missing() error {
	var absent []int
	for i, f := range s {
		if f == nil {
			absent = append(absent, i+1)
		}
	}
	switch len(absent) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%v is missing", Shard{Index: absent[0], Count: len(s)})
	}
	return fmt.Errorf("shards %s of %d are missing", strings.ReplaceAll(Ranges(absent), ",", ", "), len(s))
}

// Ranges writes rising numbers briefly, as in "1,2,4-7". Slurm reads this form too.
func Ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 2 {
			part += "-" + strconv.Itoa(numbers[n-1])
		} else {
			n = 1
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ",")
}

// Hold reports whether every file has such contents.
func (s Shards) Hold(contents Contents) bool {
	return !slices.ContainsFunc(s, func(f *File) bool { return f.Contents != contents })
}
