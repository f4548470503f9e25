package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A table prints comparisons as Markdown, each row as soon as it is measured.
type table struct {
	rate        bool
	comparisons []comparison // one for each peer
}

// A comparison is how Carlo fared against one peer over a table. A ratio above 1 is a win.
type comparison struct {
	Suite, Work, Peer string
	Rows              []string
	Ratios            []float64
}

func (c comparison) geometricMean() float64 {
	sum := 0.0
	for _, ratio := range c.Ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(c.Ratios)))
}

// costs starts a table of figures that are better when smaller, such as seconds.
func (b *bench) costs(work string, peers ...string) { b.startTable(work, false, peers) }

// rates starts a table of figures that are better when larger, such as draws a second.
func (b *bench) rates(work string, peers ...string) { b.startTable(work, true, peers) }

func (b *bench) startTable(work string, rate bool, peers []string) {
	b.endTable()
	b.table.rate = rate
	header, rule := "\n| "+work+" | Carlo |", "|---|--:|"
	for _, peer := range peers {
		header, rule = header+" "+peer+" | ratio |", rule+"--:|--:|"
		b.table.comparisons = append(b.table.comparisons, comparison{Suite: b.suite, Work: work, Peer: peer})
	}
	fmt.Printf("%s\n%s\n", header, rule)
}

// row adds a piece of work with Carlo's figure and each peer's. NaN stands for no figure.
func (b *bench) row(name string, carlo float64, peers ...float64) {
	fmt.Printf("| %s | %s |", name, figure(carlo))
	for i, peer := range peers {
		ratio := peer / carlo
		if b.table.rate {
			ratio = 1 / ratio
		}
		if math.IsNaN(ratio) || math.IsInf(ratio, 0) {
			fmt.Print(" | |")
			continue
		}
		c := &b.table.comparisons[i]
		c.Rows, c.Ratios = append(c.Rows, name), append(c.Ratios, ratio)
		fmt.Printf(" %s | %s |", figure(peer), times(ratio))
	}
	fmt.Println()
}

func (b *bench) endTable() {
	for _, c := range b.table.comparisons {
		if len(c.Ratios) > 0 {
			b.comparisons = append(b.comparisons, c)
		}
	}
	b.table = table{}
}

// printSummary prints a row for each comparison, with its twin on AVX2 if there is one.
func printSummary(comparisons, onAVX2 []comparison) {
	fmt.Print("\n## Summary\n\n| Suite | Work | Peer | Cases | Geometric mean | Worst case | On AVX2: mean, worst |\n|---|---|---|--:|--:|---|--:|\n")
	for _, c := range comparisons {
		worst := slices.Index(c.Ratios, slices.Min(c.Ratios))
		fmt.Printf("| `%s` | %s | %s | %d | %s | %s, %s |", c.Suite, c.Work, c.Peer, len(c.Ratios), times(c.geometricMean()), times(c.Ratios[worst]), c.Rows[worst])
		for _, twin := range onAVX2 {
			if twin.Suite == c.Suite && twin.Work == c.Work && twin.Peer == c.Peer {
				fmt.Printf(" %s, %s", times(twin.geometricMean()), times(slices.Min(twin.Ratios)))
			}
		}
		fmt.Println(" |")
	}
}

// times writes a ratio, in bold if it is a loss.
func times(ratio float64) string {
	if ratio < 1 {
		return "**" + round(ratio, 2) + "×**"
	}
	return round(ratio, 2) + "×"
}

func figure(x float64) string { return round(x, 3) }

// round keeps some significant digits.
func round(x float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
