package chainfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/carlo-mc/carlo/internal/table"
)

// names numbers labels in the order in which they are first met.
type names struct {
	labels   []string
	byText   map[string]int32
	byNumber []int32    // for small whole numbers: 1 more than their place in labels, or 0
	byByte   [256]int32 // likewise for labels of one byte
}

const smallNumber = 1 << 24

func isSmall(x float64) bool { return x >= 0 && x < smallNumber && x == float64(int32(x)) }

// ofNumber returns the label of a small whole number.
func (n *names) ofNumber(x float64) int32 {
	i := int(x)
	if i >= len(n.byNumber) {
		n.byNumber = append(n.byNumber, make([]int32, i+1-len(n.byNumber))...)
	}
	if n.byNumber[i] == 0 {
		n.labels = append(n.labels, strconv.Itoa(i))
		n.byNumber[i] = int32(len(n.labels))
	}
	return n.byNumber[i] - 1
}

// of returns the number of a label. 7 and 7.0 are the same one, but 07 may be a pattern of digits.
func (n *names) of(text []byte) int32 {
	if len(text) == 1 && n.byByte[text[0]] > 0 {
		return n.byByte[text[0]] - 1
	}
	var id int32
	if x, ok := plainNumber(text); ok && isSmall(x) && !hasLeadingZero(text) {
		id = n.ofNumber(x)
	} else {
		id = n.ofText(table.Label(text))
	}
	if len(text) == 1 {
		n.byByte[text[0]] = id + 1
	}
	return id
}

func (n *names) ofText(text []byte) int32 {
	id, ok := n.byText[string(text)]
	if ok {
		return id
	}
	if n.byText == nil {
		n.byText = map[string]int32{}
	}
	spelling := string(text)
	label := norm.NFC.String(spelling) // an accent may be saved in two ways
	if id, ok = n.byText[label]; !ok {
		id, n.labels = int32(len(n.labels)), append(n.labels, label)
	}
	n.byText[label], n.byText[spelling] = id, id
	return id
}

func hasLeadingZero(number []byte) bool {
	return len(number) > 1 && number[0] == '0' && number[1] != '.'
}

// mergeSpellings makes one state of Sun, sun. and SUN, and renames the lists to match. It leaves all
// as they are if letter case has a meaning: if AA meets aa, say, or AaBb meets AABB.
func (r *Reading) mergeSpellings(labels []string, lists ...[]int32) []string {
	const most = 10_000
	if len(labels) > most {
		return labels
	}
	var merged []string
	var pair string
	rename, places := make([]int32, len(labels)), map[string]int32{}
	for id, label := range labels {
		key := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(label)), ".")
		place, met := places[key]
		if !met {
			place, merged = int32(len(merged)), append(merged, label)
		} else if pair = table.Quote(merged[place]) + " and " + table.Quote(label); !isCasedAsWord(label) || !isCasedAsWord(merged[place]) {
			r.notef("%s differ only in letter case or a full stop, and are taken as two states.", pair)
			return labels
		}
		places[key], rename[id] = place, place
	}
	if len(merged) < len(labels) {
		r.notef("Labels that differ only in letter case or a full stop, such as %s, are taken as one state.", pair)
		renameAll(rename, lists)
	}
	return merged
}

// isCasedAsWord reports whether a label is cased as words are, and has no letter doubled at its start as a
// genotype or a rating has.
func isCasedAsWord(label string) bool {
	letters := []rune(norm.NFKC.String(label))
	if len(letters) < 2 || unicode.ToLower(letters[0]) == unicode.ToLower(letters[1]) || !unicode.IsLetter(letters[1]) {
		return false
	}
	rest := string(letters[1:])
	return rest == strings.ToLower(rest) || string(letters) == strings.ToUpper(string(letters))
}

func renameAll(rename []int32, lists [][]int32) {
	for _, list := range lists {
		for k, id := range list {
			if id >= 0 {
				list[k] = rename[id]
			}
		}
	}
}

// renumber keeps only the labels in the lists, and puts them in numerical order if all are numbers.
// Otherwise they are sorted as text, or stay in the order met. Negative entries are left alone.
func (n *names) renumber(sortText bool, lists ...[]int32) (labels []string) {
	rename := make([]int32, len(n.labels))
	for _, list := range lists {
		for _, id := range list {
			if id >= 0 {
				rename[id] = 1
			}
		}
	}
	var order []int32
	values, numeric := make([]float64, len(n.labels)), true
	for id, label := range n.labels {
		if rename[id] == 1 {
			x, ok := plainNumber([]byte(label))
			order, values[id], numeric = append(order, int32(id)), x, numeric && ok
		}
	}
	if numeric {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(values[a], values[b]), cmp.Compare(a, b)) })
	} else if sortText {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(n.labels[a], n.labels[b]) })
	}
	labels = make([]string, len(order))
	for place, id := range order {
		rename[id], labels[place] = int32(place), n.labels[id]
	}
	renameAll(rename, lists)
	return labels
}
