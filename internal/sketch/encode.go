package sketch

import (
	"encoding/gob"
	"errors"
	"slices"
)

// storedQuantiles lists the buckets that hold anything.
type storedQuantiles struct {
	Centres, Exact []float64
	Places         []int // page × the buckets of a page + bucket
	Counts         []int64
	Lows, Highs    []float64
}

// Encode writes the sketch, for [Quantiles.MergeEncoded] to read.
func (q *Quantiles) Encode(encoder *gob.Encoder) error {
	s := storedQuantiles{Centres: q.centres, Exact: q.exact}
	for i, p := range q.pages {
		for j := 0; p != nil && j < len(p); j++ {
			if b := p[j]; b.count > 0 {
				s.Places, s.Counts = append(s.Places, i<<bucketBits+j), append(s.Counts, b.count)
				s.Lows, s.Highs = append(s.Lows, b.low), append(s.Highs, b.high)
			}
		}
	}
	return encoder.Encode(s)
}

// MergeEncoded adds the values of a sketch that was written with the same centres. The zero
// sketch takes the centres too.
func (q *Quantiles) MergeEncoded(decoder *gob.Decoder) error {
	var s storedQuantiles
	if err := decoder.Decode(&s); err != nil {
		return err
	}
	if q.centres == nil && len(s.Centres) > 0 {
		q.centres = s.Centres
		q.drawBorders()
	}
	n := len(s.Places)
	outside := func(place int) bool { return place < 0 || place>>bucketBits >= len(q.centres)*pageCount }
	if !slices.Equal(s.Centres, q.centres) || len(s.Counts) != n || len(s.Lows) != n || len(s.Highs) != n || slices.ContainsFunc(s.Places, outside) {
		return errors.New("its quantiles are of other draws")
	}
	q.Add(s.Exact)
	for i, place := range s.Places {
		q.spill()
		p := q.pages[place>>bucketBits]
		if p == nil {
			p = q.newPage(place >> bucketBits)
		}
		p[place%len(p)].merge(bucket{s.Counts[i], s.Lows[i], s.Highs[i]})
		q.count += s.Counts[i]
	}
	return nil
}
