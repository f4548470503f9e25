package chainfile

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carlo-mc/carlo/internal/table"
)

// A timeColumn reads times in every way that has fitted all of them so far.
type timeColumn struct {
	table    *table.Reader
	first    string
	readings []timeReading // the best first
}

type timeReading struct {
	parse  func(text []byte) (float64, bool)
	dates  bool // the values are days since 1970
	values []float64
}

// add reports whether some reading still fits.
func (c *timeColumn) add(text []byte) bool {
	if c.readings == nil {
		c.first, c.readings = string(text), c.possible(text)
	}
	for k := len(c.readings) - 1; k >= 0; k-- {
		r := &c.readings[k]
		if x, ok := r.parse(text); ok {
			r.values = append(grown(r.values), x)
		} else {
			c.readings = slices.Delete(c.readings, k, k+1)
		}
	}
	return len(c.readings) > 0
}

func (c *timeColumn) values() []float64 { return c.readings[0].values }

// isAmbiguous reports whether the column fits two orders of day, month and year.
func (c *timeColumn) isAmbiguous() bool {
	return slices.ContainsFunc(c.readings, func(r timeReading) bool { return r.dates && c.readings[0].dates && !slices.Equal(r.values, c.values()) })
}

func (c *timeColumn) skipsWeekends() bool {
	return c.readings[0].dates && !slices.ContainsFunc(c.values(), isWeekend)
}

const secondsADay = 86400

func isWeekend(days float64) bool {
	day := time.Unix(int64(days*secondsADay), 0).UTC().Weekday()
	return day == time.Saturday || day == time.Sunday
}

// possible lists the ways in which times that begin with this one might be written.
func (c *timeColumn) possible(first []byte) []timeReading {
	prefix := bytes.Clone(first[:max(bytes.IndexAny(first, "-−.0123456789"), 0)]) // as in "wave 1"
	number := timeReading{parse: func(text []byte) (float64, bool) {
		text, prefixed := bytes.CutPrefix(text, prefix)
		x, ok := c.table.Float(text)
		return x, prefixed && ok && !math.IsNaN(x)
	}}
	if _, ok := number.parse(first); ok && len(prefix) == 0 {
		if century := string(first[:min(len(first), 2)]); (len(first) == 6 || len(first) == 8) && (century == "19" || century == "20") {
			return []timeReading{dateReading([]string{"20060102"[:len(first)]}), number}
		}
		return []timeReading{number}
	}
	return []timeReading{
		dateReading(dateLayouts("2006/1/2", "2006/1", "2006/Jan/2", "2006/Jan", "2006年1月2日", "2006年1月", "2006M1", "06/1/2", "")),
		dateReading(dateLayouts("2/1/2006", "2/Jan/2006", "2/January/2006", "2/1/06", "2/Jan/06")),
		dateReading(dateLayouts("1/2/2006", "Jan/2/2006", "January/2/2006", "Jan 2, 2006", "January 2, 2006", "1/2006", "Jan/2006", "January/2006", "1/2/06", "Jan/06")),
		{parse: parsePeriod},
		number,
	}
}

// dateLayouts gives dates each mark between their parts, and each form of a time of day.
func dateLayouts(dates ...string) (layouts []string) {
	for _, clock := range []string{"", " 15:04:05", "T15:04:05Z07:00", "T15:04:05", " 15:04", "T15:04", " 15:04:05Z07:00", " 15:04:05Z07", " 15:04:05 MST", " 3:04 PM", " 3:04:05 PM", " 3:04 pm", " 3:04:05 pm"} {
		for _, date := range dates {
			for _, mark := range []string{"-", "/", ".", " "} {
				layouts = append(layouts, strings.TrimSpace(strings.ReplaceAll(date, "/", mark)+clock))
			}
		}
	}
	return layouts
}

func dateReading(layouts []string) timeReading {
	return timeReading{dates: true, parse: func(text []byte) (float64, bool) {
		for k, layout := range layouts {
			if t, err := time.Parse(layout, string(text)); err == nil {
				copy(layouts[1:], layouts[:k]) // the next is most likely written alike
				layouts[0] = layout
				return float64(t.UnixMicro()) / (1e6 * secondsADay), true
			}
		}
		return 0, false
	}}
}

// parsePeriod reads a quarter, such as 2024Q1 or Q1 2024, or a week of ISO 8601, such as 2024-W05.
func parsePeriod(text []byte) (float64, bool) {
	groups := strings.FieldsFunc(string(text), func(c rune) bool { return c < '0' || c > '9' })
	if len(groups) != 2 {
		return 0, false
	}
	if len(groups[0]) != 4 {
		slices.Reverse(groups)
	}
	year, _ := strconv.Atoi(groups[0]) // digits; too many give the largest int
	period, _ := strconv.Atoi(groups[1])
	if bytes.ContainsAny(text, "Qq") {
		return float64(4*year + period), len(groups[0]) == 4 && period <= 4
	}
	const mondayBefore1970 = -3
	firstWeek := math.Floor((float64(time.Date(year, 1, 4, 0, 0, 0, 0, time.UTC).Unix())/secondsADay - mondayBefore1970) / 7)
	return firstWeek + float64(period), len(groups[0]) == 4 && period <= 53 && bytes.ContainsAny(text, "Ww")
}
