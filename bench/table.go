package main

import (
	"fmt"
	"math"
	"strconv"
)

// A table prints comparisons as Markdown, each row as soon as it is measured.
type table struct {
	rate   bool
	peers  []string
	ratios [][]float64 // for each peer
}

// costs starts a table of figures that are better when smaller, such as seconds.
func (b *bench) costs(unit string, peers ...string) { b.startTable(unit, false, peers) }

// rates starts a table of figures that are better when larger, such as draws a second.
func (b *bench) rates(unit string, peers ...string) { b.startTable(unit, true, peers) }

func (b *bench) startTable(unit string, rate bool, peers []string) {
	b.endTable()
	b.table = &table{rate, peers, make([][]float64, len(peers))}
	header, rule := "\n| "+unit+" | Carlo |", "|---|--:|"
	for _, peer := range peers {
		header, rule = header+" "+peer+" | ratio |", rule+"--:|--:|"
	}
	fmt.Printf("%s\n%s\n", header, rule)
}

// row adds a piece of work with Carlo's figure and each peer's. NaN stands for no figure.
func (b *bench) row(work string, carlo float64, peers ...float64) {
	fmt.Printf("| %s | %s |", work, figure(carlo))
	for i, peer := range peers {
		ratio := peer / carlo
		if b.table.rate {
			ratio = 1 / ratio
		}
		if math.IsNaN(ratio) {
			fmt.Print(" | |")
			continue
		}
		b.table.ratios[i] = append(b.table.ratios[i], ratio)
		fmt.Printf(" %s | %s× |", figure(peer), figure(ratio))
	}
	fmt.Println()
}

func (b *bench) endTable() {
	if b.table != nil && len(b.table.peers) > 0 {
		fmt.Print("| **Geometric mean** | |")
		for _, ratios := range b.table.ratios {
			sum := 0.0
			for _, ratio := range ratios {
				sum += math.Log(ratio)
			}
			if len(ratios) == 0 {
				fmt.Print(" | |")
			} else {
				fmt.Printf(" | **%s×** |", figure(math.Exp(sum/float64(len(ratios)))))
			}
		}
		fmt.Println()
	}
	b.table = nil
}

// figure keeps three significant digits.
func figure(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
