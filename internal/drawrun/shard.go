package drawrun

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"

	"github.com/carlo-mc/carlo/internal/floatio"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/shard"
	"github.com/carlo-mc/carlo/internal/sketch"
)

// A shard is a range of whole blocks. Its body ends with its [counts]. Before them come
// its draws as little-endian float64 or, for a summary, a gob stream: the moments of each block, and
// then the quantile sketch of each variable.

// span returns the first block of a shard, and how many draws it has.
func (r *Run) span(s shard.Shard) (firstBlock, draws int) {
	blocks := (r.Draws-1)/r.perBlock() + 1
	edge := func(i int) int { return blocks/s.Count*i + min(i, blocks%s.Count) }
	first, end := edge(s.Index-1), edge(s.Index)
	return first, min(r.Draws, end*r.perBlock()) - min(r.Draws, first*r.perBlock())
}

// centreSummary starts the summary as the whole run does, from its first block.
func (r *Run) centreSummary(ctx context.Context) error {
	block := kernel.Aligned(min(r.Draws, r.perBlock()) * len(r.Names))
	_, _, err := r.filler()(ctx, r.streamOf(0), block)
	r.startSummary(block)
	return err
}

// WriteShard makes one shard of the run and writes its body: the summary if there is to be one, and
// else the draws.
func (r *Run) WriteShard(ctx context.Context, s shard.Shard, w io.Writer) error {
	encoder, write := gob.NewEncoder(w), func(numbers []float64) error { return floatio.Write(w, numbers) }
	if r.Summarise {
		if err := r.centreSummary(ctx); err != nil {
			return err
		}
		write = nil
		r.keepMoments = func(block []sketch.Moments) error { return encoder.Encode(block) }
	}
	r.firstBlock, r.Draws = r.span(s)
	if err := r.Make(ctx, write); err != nil {
		return err
	}
	for _, q := range r.quantiles {
		if err := q.Encode(encoder); err != nil {
			return err
		}
	}
	return binary.Write(w, binary.LittleEndian, r.counts)
}

// addCounts adds the counts of a shard, and returns the part of its body that comes before them.
func (r *Run) addCounts(body *io.SectionReader) (*io.SectionReader, error) {
	var more counts
	size := int64(binary.Size(more))
	end := max(0, body.Size()-size)
	err := binary.Read(io.NewSectionReader(body, end, size), binary.LittleEndian, &more)
	r.counts.add(more)
	return io.NewSectionReader(body, 0, end), err
}

// AddDraws has the run read the draws of a shard in place of making them. Add every shard, in order.
func (r *Run) AddDraws(s shard.Shard, body *io.SectionReader) error {
	body, err := r.addCounts(body)
	if err != nil {
		return err
	}
	if _, draws := r.span(s); body.Size() != 8*int64(draws)*int64(len(r.Names)) {
		return errors.New("it has the wrong number of draws")
	}
	r.stored = append(r.stored, body)
	return nil
}

// loader returns the function that reads the next of the stored draws, or nil if there are none.
func (r *Run) loader() func(numbers []float64) error {
	if r.stored == nil {
		return nil
	}
	stored := io.MultiReader(r.stored...)
	return func(numbers []float64) error { return floatio.Read(stored, numbers) }
}

// AddSummary counts the draws that a shard summarised as done. Add every shard, in order.
func (r *Run) AddSummary(s shard.Shard, body *io.SectionReader) error {
	for range len(r.Names) - len(r.moments) {
		r.moments, r.quantiles = append(r.moments, sketch.Moments{}), append(r.quantiles, &sketch.Quantiles{})
	}
	body, err := r.addCounts(body)
	if err != nil {
		return err
	}
	decoder := gob.NewDecoder(bufio.NewReader(body))
	_, draws := r.span(s)
	for left := draws; left > 0; left -= r.perBlock() {
		var block []sketch.Moments
		if err := decoder.Decode(&block); err != nil {
			return err
		}
		if len(block) != len(r.moments) {
			return errors.New("it has the wrong number of variables")
		}
		r.addMoments(block)
	}
	for _, q := range r.quantiles {
		if err := q.MergeEncoded(decoder); err != nil {
			return err
		}
	}
	r.Done += draws
	return nil
}
