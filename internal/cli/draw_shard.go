package cli

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/runfile"
	"github.com/carlo-mc/carlo/internal/sketch"
	"github.com/carlo-mc/carlo/rng"
)

// A shard of draw is a range of whole blocks. Its body ends with its [drawCounts]. Before them come
// its draws as little-endian float64 or, for a summary, a gob stream: the moments of each block, and
// then the quantile sketch of each variable.

// pursue makes the draws as the flags say: whole, as a shard, on Slurm, or by merging.
func (r *drawRun) pursue(ctx context.Context) (*result, error) {
	c, l := r.c, &r.c.long
	var err error
	switch shards := c.invocation().shards; {
	case l.slurm.tasks > 0:
		return c.submit(ctx)
	case c.alreadyDone():
		return c.shardResult(), nil
	case l.sharded():
		l.saved.Close()
		return c.shardResult(), c.save(l.shardPath, true, func(w io.Writer) error { return r.writeShard(ctx, w) })
	case shards != nil && shards.Hold(runfile.Summary) && r.output == nil:
		err = r.joinSummaries(shards)
	default:
		if err = r.takeDraws(shards); err == nil {
			err = r.deliver(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	return r.result(), nil
}

// span returns the first block of a shard, and how many draws it has.
func (r *drawRun) span(s runfile.Shard) (firstBlock, draws int) {
	blocks := (r.n-1)/r.perBlock() + 1
	edge := func(i int) int { return blocks/s.Count*i + min(i, blocks%s.Count) }
	first, end := edge(s.Index-1), edge(s.Index)
	return first, min(r.n, end*r.perBlock()) - min(r.n, first*r.perBlock())
}

// centreSummary starts the summary as the whole run does, from its first block.
func (r *drawRun) centreSummary(ctx context.Context) error {
	block := kernel.Aligned(min(r.n, r.perBlock()) * len(r.source.names))
	_, _, err := r.source.filler()(ctx, rng.New(r.c.seed, 0), block)
	r.startSummary(block)
	return err
}

func (r *drawRun) writeShard(ctx context.Context, w io.Writer) error {
	var encoded []byte
	encoder, write := gob.NewEncoder(w), func(numbers []float64) error {
		encoded = encoded[:0]
		for _, x := range numbers {
			encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(x))
		}
		_, err := w.Write(encoded)
		return err
	}
	if r.c.shardContents() == runfile.Summary {
		if err := r.centreSummary(ctx); err != nil {
			return err
		}
		write = nil
		r.keepMoments = func(block []sketch.Moments) error { return encoder.Encode(block) }
	}
	r.firstBlock, r.n = r.span(r.c.long.shard)
	if err := r.draw(ctx, write); err != nil {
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
func (r *drawRun) addCounts(f *runfile.File) (*io.SectionReader, error) {
	var counts drawCounts
	body, size := f.Body(), int64(binary.Size(counts))
	end := max(0, body.Size()-size)
	err := binary.Read(io.NewSectionReader(body, end, size), binary.LittleEndian, &counts)
	r.counts.add(counts)
	return io.NewSectionReader(body, 0, end), err
}

// takeDraws has the run read its draws from the shards, if they hold them.
func (r *drawRun) takeDraws(shards runfile.Shards) error {
	if shards == nil {
		return nil
	}
	if !shards.Hold(runfile.Draws) {
		r.c.remarkf("Shards that were made with --json hold no draws, so all the draws are being made again.")
		return nil
	}
	var bodies []io.Reader
	for _, f := range shards {
		body, err := r.addCounts(f)
		if _, draws := r.span(f.Shard); err == nil && body.Size() != 8*int64(draws)*int64(len(r.source.names)) {
			err = errors.New("it has the wrong number of draws")
		}
		if err != nil {
			return badInputf("%s is damaged: %w", f.Path, err)
		}
		bodies = append(bodies, body)
	}
	stored, encoded := io.MultiReader(bodies...), make([]byte, 8*min(r.n, r.perBlock())*len(r.source.names))
	r.load = func(numbers []float64) error {
		for piece := range slices.Chunk(numbers, len(encoded)/8) {
			if _, err := io.ReadFull(stored, encoded[:8*len(piece)]); err != nil {
				return err
			}
			for i := range piece {
				piece[i] = math.Float64frombits(binary.LittleEndian.Uint64(encoded[8*i:]))
			}
		}
		return nil
	}
	return nil
}

func (r *drawRun) joinSummaries(shards runfile.Shards) error {
	for range r.source.names {
		r.moments, r.quantiles = append(r.moments, sketch.Moments{}), append(r.quantiles, &sketch.Quantiles{})
	}
	for _, f := range shards {
		if err := r.addSummary(f); err != nil {
			return badInputf("cannot merge %s: %w", f.Path, err)
		}
	}
	r.done = r.n
	return nil
}

func (r *drawRun) addSummary(f *runfile.File) error {
	body, err := r.addCounts(f)
	if err != nil {
		return err
	}
	decoder := gob.NewDecoder(bufio.NewReader(body))
	for _, draws := r.span(f.Shard); draws > 0; draws -= r.perBlock() {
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
	return nil
}
