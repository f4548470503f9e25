package usage

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/carlo-mc/carlo/internal/cli/display"
)

// Count is the value of a flag for a whole number of at least least, which may be written as 1e6.
func Count(n *int, least int) pflag.Value { return &countValue{n, least} }

type countValue struct {
	n     *int
	least int
}

func (v *countValue) Type() string   { return "N" }
func (v *countValue) String() string { return strconv.Itoa(*v.n) }

func (v *countValue) Set(text string) error {
	const most = min(1<<53, math.MaxInt) // a count is then exact as a float64
	n, ok := parseWhole(text)
	switch {
	case !ok:
		return errors.New("expected a whole number, such as 1000 or 1e6")
	case n.Cmp(big.NewInt(int64(v.least))) < 0:
		return fmt.Errorf("expected at least %d", v.least)
	case n.Cmp(big.NewInt(most)) > 0:
		return fmt.Errorf("expected at most %d", most)
	}
	*v.n = int(n.Int64())
	return nil
}

// Seed is the value of a flag for a seed.
func Seed(seed *uint64) pflag.Value { return (*seedValue)(seed) }

type seedValue uint64

func (v *seedValue) Type() string   { return "N" }
func (v *seedValue) String() string { return strconv.FormatUint(uint64(*v), 10) }

func (v *seedValue) Set(text string) error {
	n, ok := parseWhole(text)
	if !ok || !n.IsUint64() {
		return fmt.Errorf("expected a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	*v = seedValue(n.Uint64())
	return nil
}

// parseWhole reads 1000, 1_000, 1e3 or 2.5e6 exactly.
func parseWhole(text string) (*big.Int, bool) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	// ParseFloat keeps out fractions, and exponents that would take long to expand.
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return nil, false
	}
	r, ok := new(big.Rat).SetString(text)
	if !ok || !r.IsInt() {
		return nil, false
	}
	return r.Num(), true
}

// Choice is the value of a flag that takes one of the choices, in any letter case.
func Choice(chosen *string, choices []string) pflag.Value { return &choiceValue{chosen, choices} }

type choiceValue struct {
	chosen  *string
	choices []string
}

func (v *choiceValue) Type() string   { return "NAME" }
func (v *choiceValue) String() string { return *v.chosen }

func (v *choiceValue) Set(text string) error {
	if text = strings.ToLower(text); !slices.Contains(v.choices, text) {
		return errors.New("expected " + display.OneOf(v.choices))
	}
	*v.chosen = text
	return nil
}
