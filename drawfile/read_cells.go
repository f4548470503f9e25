package drawfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/table"
)

// A textColumn is one whose first cell is text, or is empty.
type textColumn struct {
	labels  []string
	indices map[string]int
	mixed   error // what to say if a number follows; nil if any label will do
}

// readCells reads a row that holds more than plain numbers.
func (r *textReader) readCells(row []float64) (err error) {
	if n := r.Len(); r.Err() != nil {
		return r.Err()
	} else if n > len(row) || r.Width() < len(row) {
		return r.misfit(n, len(row))
	}
	for j := range row {
		cell := r.Cell(j)
		if j == 0 && r.rowNames && !cell.IsNumber() {
			row[j] = r.rowName(cell)
			continue
		}
		if r.rows == 0 {
			r.noticeText(j, cell)
		}
		if text := r.texts[j]; text != nil {
			row[j], err = text.index(cell)
		} else {
			row[j], err = value(cell)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// errCutShort stands for a last row that is incomplete, as a sampler leaves it while it runs or if it is killed.
var errCutShort = errors.New("if the file was cut short, --trim drops that row")

func (r *textReader) misfit(cells, width int) error {
	err := r.Errorf("the row has %d cells, but %d were expected", cells, width)
	if cells < width && r.rows > 0 && !r.Next() && r.Err() == nil {
		return fmt.Errorf("%w; %w", err, errCutShort)
	}
	return err
}

// rowName returns a number in place of the name of a row: its chain, if it is ArviZ's "(chain, draw)".
func (r *textReader) rowName(cell table.Cell) float64 {
	var chain, draw int
	if len(cell.Text) > 0 && cell.Text[0] == '(' {
		if _, err := fmt.Sscanf(cell.String(), "(%d, %d)", &chain, &draw); err == nil {
			r.names[0] = "chain"
			return float64(chain)
		}
	}
	return float64(r.rows)
}

// noticeText looks at the first cell of column j.
func (r *textReader) noticeText(j int, cell table.Cell) {
	if cell.IsNumber() {
		return
	}
	if _, err := value(cell); err != nil {
		r.texts[j] = &textColumn{indices: map[string]int{}, mixed: err}
		if slices.ContainsFunc(chainNames, column{name: r.names[j]}.isCalled) {
			r.texts[j].mixed = nil
		}
	}
}

func (t *textColumn) index(cell table.Cell) (float64, error) {
	index, ok := t.indices[string(cell.Text)]
	switch {
	case ok:
	case t.mixed != nil && cell.IsNumber():
		return 0, t.mixed
	case t.mixed == nil && len(cell.Text) == 0:
		return 0, cell.Errorf("the chain is missing")
	default:
		index, t.labels = len(t.labels), append(t.labels, cell.String())
		t.indices[t.labels[index]] = index
	}
	return float64(index), nil
}

// value reads a number, or what R and pandas write in place of one.
func value(cell table.Cell) (float64, error) {
	switch string(cell.Text) {
	case "":
		return 0, cell.Errorf("the cell is empty; write nan or NA for a draw that is not a number, as pandas does with na_rep='nan'")
	case "NA":
		return math.NaN(), nil
	case "TRUE", "True", "true":
		return 1, nil
	case "FALSE", "False", "false":
		return 0, nil
	}
	return cell.Float()
}

func isDecimal(cell table.Cell) bool {
	x, err := cell.Float()
	return err == nil && isFraction(x)
}
