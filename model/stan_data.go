package model

import (
	"github.com/carlo-mc/carlo/internal/stan/data"
	"github.com/carlo-mc/carlo/internal/table"
)

// Data holds named values for a Stan program. The zero Data is empty.
type Data struct{ set *data.Set }

// NewData copies Go values: numbers, and slices or arrays of them, nested row by row.
func NewData(values map[string]any) (Data, error) {
	set, err := data.FromGo(values)
	return Data{set}, err
}

// ParseData reads Stan's JSON. The name stands for the text in errors.
func ParseData(name string, text []byte) (Data, error) {
	set, err := data.ParseJSON(name, text)
	return Data{set}, err
}

// A Layout says how the text of a data file is written. An empty field is worked out from the file.
type Layout struct {
	Separator string // between the cells of a table: a character, or comma, semicolon, tab or space
	Decimal   string // the decimal mark of a table: point or comma
	Encoding  string // such as windows-1252; by default UTF-8
}

// ReadData reads and combines files, each by its extension: Stan's JSON, an R dump, or a table
// whose columns are named for variables. An assignment such as "K=3" overrides the files.
func ReadData(paths, assignments []string, layout Layout) (Data, error) {
	assigned, err := data.Assignments(assignments)
	if err != nil {
		return Data{}, err
	}
	var sets []*data.Set
	for _, path := range paths {
		set, err := data.ReadFile(path, table.Options{Separator: layout.Separator, Decimal: layout.Decimal, Encoding: layout.Encoding})
		if err != nil {
			return Data{}, err
		}
		sets = append(sets, set)
	}
	return Data{data.Merge(append(sets, assigned)...)}, nil
}
