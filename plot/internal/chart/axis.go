package chart

import (
	"math"
	"strconv"
	"strings"
)

// An Axis maps a range of data to a side of a panel. Min may be above Max, to run the other way.
type Axis struct {
	Label    string
	Min, Max float64
	Log      bool
	Decades  bool     // the data are logarithms to base 10, and ticks show their powers
	Whole    bool     // ticks fall on whole numbers
	Names    []string // if set, they label 0, 1 and so on
	Unmarked bool     // it has no tick labels
}

// A Tick is a labelled place on an axis.
type Tick struct {
	At    float64
	Label string
}

// settled returns the axis with a finite range that has some length.
func (a Axis) settled() Axis {
	if math.IsNaN(a.Min+a.Max) || math.IsInf(a.Min, 0) || math.IsInf(a.Max, 0) || a.Log && !(a.Min > 0 && a.Max > 0) {
		a.Min, a.Max, a.Log = 0, 1, false
	}
	if size := math.Abs(a.Min); math.Abs(a.Max-a.Min) <= 1e-14*size+1e-305 {
		if size < 1e-290 {
			size = 1
		}
		a.Min, a.Max = max(a.Min-size/2, -math.MaxFloat64), min(a.Max+size/2, math.MaxFloat64)
	}
	return a
}

// Share returns how far along the axis x lies: 0 at Min and 1 at Max.
func (a Axis) Share(x float64) float64 {
	if a.Log {
		return (math.Log(max(x, 0)) - math.Log(a.Min)) / (math.Log(a.Max) - math.Log(a.Min))
	}
	return (x/2 - a.Min/2) / (a.Max/2 - a.Min/2) // halves cannot overflow
}

// Ticks returns round places on the axis, about so many or fewer.
func (a Axis) Ticks(most int) (ticks []Tick) {
	a = a.settled()
	low, high := min(a.Min, a.Max), max(a.Min, a.Max)
	switch {
	case a.Names != nil:
		for i, name := range a.Names {
			ticks = append(ticks, Tick{float64(i), name})
		}
		return ticks
	case a.Decades:
		powers := Axis{Min: max(math.Pow(10, low), 1e-320), Max: min(math.Pow(10, high), 1e308), Log: true}
		ticks = powers.Ticks(most)
		for i, t := range ticks {
			ticks[i].At = math.Log10(t.At)
		}
		return ticks
	case a.Log && high >= 20*low:
		first, last := int(math.Ceil(math.Log10(low)-1e-9)), int(math.Floor(math.Log10(high)+1e-9))
		for power := first; power <= last; power += (last-first)/most + 1 {
			x := math.Pow10(power)
			ticks = append(ticks, Tick{x, tickLabel(x, power, max(power, -power) > 2 && (first < -4 || last > 4))})
		}
		return ticks
	}
	least := high/float64(most) - low/float64(most)
	if a.Whole {
		least = max(least, 1)
	}
	least = min(least, 1e308) // the greatest round step
	power := int(math.Floor(math.Log10(least)))
	step := math.Pow10(power)
	switch ratio := least / step; {
	case ratio > 5:
		step, power = 10*step, power+1
	case ratio > 2:
		step *= 5
	case ratio > 1:
		step *= 2
	}
	size := max(-low, high)
	for i := range most + 2 {
		if x := (math.Ceil(low/step-1e-9) + float64(i)) * step; x-high <= 1e-9*step {
			ticks = append(ticks, Tick{x, tickLabel(x, power, size >= 1e6 && power >= 4 || size < 2e-3)})
		}
	}
	return ticks
}

// tickLabel shows x down to the given power of ten.
func tickLabel(x float64, power int, scientific bool) string {
	if x == 0 {
		return "0"
	}
	text := strconv.FormatFloat(x, 'f', max(0, -power), 64)
	if scientific {
		digits := max(0, int(math.Floor(math.Log10(math.Abs(x))+1e-9))-power)
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits, 64), "e")
		n, _ := strconv.Atoi(exponent) // x is finite
		text = mantissa + "e" + strconv.Itoa(n)
	}
	return strings.ReplaceAll(text, "-", "−")
}

// widest returns the width of the widest label.
func (p *page) widest(ticks []Tick) (width float64) {
	for _, t := range ticks {
		width = max(width, p.width(t.Label, Small))
	}
	return width
}

// ticksAcross returns the ticks of a horizontal axis, as many as have room for their labels.
func (p *page) ticksAcross(a Axis, length float64) []Tick {
	var crowded []Tick
	for most := max(4, int(length/26)); ; most-- {
		ticks := a.Ticks(most)
		if len(ticks) < 2 && len(crowded) >= 2 { // one tick gives no scale
			ends := []Tick{crowded[0], crowded[len(crowded)-1]}
			if math.Abs(a.Share(ends[1].At)-a.Share(ends[0].At))*length >= p.widest(ends)+4 {
				return ends
			}
		}
		crowded = ticks
		if most == 2 || a.Names != nil || float64(len(ticks))*(p.widest(ticks)+8) <= length {
			return ticks
		}
	}
}
