package table

import (
	"strings"
	"testing"
)

func TestExceedsCountsEveryMark(t *testing.T) {
	const n = 3*chunk + 1
	file := strings.NewReader(strings.Repeat("12,", n))
	if Exceeds(file, file.Size(), ',', n) || !Exceeds(file, file.Size(), ',', n-1) || Exceeds(file, 0, ',', 1) {
		t.Errorf("%d marks are miscounted", n)
	}
}
