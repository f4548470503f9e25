// Package shard names the parts of a job that are run apart and merged.
package shard

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A Shard is part Index of Count, from 1. The zero Shard is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// String returns "shard 2 of 4", or "the whole run".
func (s Shard) String() string {
	if s.Count == 0 {
		return "the whole run"
	}
	return fmt.Sprintf("shard %d of %d", s.Index, s.Count)
}

// Decode returns the parts of a job by index, once it has checked that each is there exactly once
// and that fits, which says why a part does not go with the first, has no complaint.
func Decode[T any](encoded []io.Reader, decode func(io.Reader) (T, error), shardOf func(T) Shard, fits func(part, first T) error) (_ []T, err error) {
	if len(encoded) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	parts := make([]T, len(encoded))
	for i, r := range encoded {
		if parts[i], err = decode(r); err != nil {
			return nil, fmt.Errorf("shard %d of those given: %w", i+1, err)
		}
	}
	slices.SortStableFunc(parts, func(a, b T) int { return cmp.Compare(shardOf(a).Index, shardOf(b).Index) })
	for i, part := range parts {
		if err := fits(part, parts[0]); err != nil {
			return nil, err
		}
		if i > 0 && shardOf(part) == shardOf(parts[i-1]) {
			return nil, fmt.Errorf("%v is given twice", shardOf(part))
		}
	}
	count := shardOf(parts[0]).Count
	for index := 1; index <= count; index++ {
		if index > len(parts) || shardOf(parts[index-1]).Index != index {
			return nil, fmt.Errorf("%v is missing", Shard{index, count})
		}
	}
	return parts, nil
}
