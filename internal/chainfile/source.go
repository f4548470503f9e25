package chainfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// open takes the source for text if it is no file, and has the spaces or separators of a table but
// no extension. The text of sequences is read as ragged.
func open(source string, o Options) (*table.Reader, error) {
	_, err := os.Stat(source)
	extension := source[strings.LastIndexByte(source, '.')+1:]
	named := len(extension) < len(source) && len(extension) <= 4 && len(extension) > 0 && !strings.ContainsAny(extension, "0123456789 ;])}")
	spelt := strings.ContainsAny(source, " ,;\t\n>→") || source == "1" || o.Layout == Letters && !strings.ContainsAny(source, `/\-`)
	inline := err != nil && !named && spelt
	o.Table.Prepare = func(text io.Reader) (io.Reader, error) { return transcribed(text, o.Table.Ragged, inline) }
	if inline {
		o.Table.Encoding = ""
		return table.NewReader("the text given", strings.NewReader(source), o.Table)
	}
	return table.Open(source, o.Table)
}

// transcribed rewrites text whose start shows it to be code or a printout. Other text streams on.
func transcribed(text io.Reader, sequences, inline bool) (io.Reader, error) {
	const judged, most = 4 << 10, 1 << 27
	r := bufio.NewReaderSize(text, judged)
	start, err := r.Peek(judged) // a fault is met again by the next read
	if bytes.Contains(start, []byte("Columns 1 through")) {
		return nil, errors.New("this printout has its columns in several blocks; save the matrix as CSV, with writematrix")
	}
	t := transcriber{sequences: sequences, inline: inline, whole: err != nil}
	if !inline && !t.changes(string(start)) {
		return r, nil
	}
	all, err := io.ReadAll(io.LimitReader(r, most))
	if len(all) == most {
		return nil, errors.New("code and printouts are limited to 128 MiB; save the table as CSV")
	}
	t.whole = true
	return strings.NewReader(t.table(string(all))), err
}
