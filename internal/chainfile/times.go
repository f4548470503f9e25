package chainfile

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carlo-mc/carlo/internal/table"
)

// readTimes returns the value of each label that is used as a time, from the given row on. A date
// that ends with its year is read if only one order of day and month fits the whole column.
func (d *observations) readTimes(column, first int) ([]float64, error) {
	var found []float64
	furthest := first
	for _, parse := range []func(string) (float64, bool){parseTime, yearLast("2/1/2006", "2/Jan/2006", "2/January/2006"), yearLast("1/2/2006", "Jan/2/2006", "January/2/2006", "Jan/2006", "January/2006")} {
		times, known, row := make([]float64, len(d.labels)), make([]bool, len(d.labels)), first
		for ; row < len(d.rows); row++ {
			if id := d.cell(row, column); id != missing && !known[id] {
				if times[id], known[id] = parse(d.text(id)); !known[id] {
					break
				}
			}
		}
		switch furthest = max(furthest, row); {
		case row < len(d.rows):
		case found != nil && !slices.Equal(found, times):
			return nil, d.errorf(first, "dates such as %s could have the day or the month first; begin them with the year, as in 2024-01-31", table.Quote(d.text(d.cell(first, column))))
		default:
			found = times
		}
	}
	if found == nil {
		return nil, d.errorf(furthest, "the time %s is neither a number nor a date such as 2024-01-31", table.Quote(d.text(d.cell(furthest, column))))
	}
	return found, nil
}

// yearLast returns a reader of dates in these layouts, with any mark between their parts.
func yearLast(layouts ...string) func(string) (float64, bool) {
	return func(text string) (float64, bool) {
		text = strings.Join(strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("/.-, ", c) }), "/")
		for _, layout := range layouts {
			if date, err := time.Parse(layout, text); err == nil {
				return float64(date.Unix()), true
			}
		}
		return 0, false
	}
}

// parseTime reads a number, or a date that begins with its year as seconds.
func parseTime(text string) (float64, bool) {
	if x, size := table.ScanNumber([]byte(text)); size == len(text) {
		if date, err := time.Parse("20060102", text); size == 8 && err == nil && date.Year() >= 1900 && date.Year() < 2200 {
			return float64(date.Unix()) / 86400, true
		}
		return x, size > 0
	}
	if t, err := time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "T", 1)); err == nil {
		return float64(t.UnixMicro()) / 1e6, true
	}
	groups := strings.FieldsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
	if len(groups) < 2 || len(groups) > 6 || len(groups[0]) != 4 {
		return 0, false
	}
	parts := [6]int{1: 1, 2: 1}
	for k, group := range groups {
		parts[k], _ = strconv.Atoi(group) // digits; too many give the largest int
	}
	if strings.ContainsAny(text, "Qq") {
		parts[1] *= 3
	} else if strings.ContainsAny(text, "Ww") {
		parts[1], parts[2] = 1, 7*parts[1]
	}
	return float64(time.Date(parts[0], time.Month(parts[1]), parts[2], parts[3], parts[4], parts[5], 0, time.UTC).Unix()), parts[1] <= 12
}
