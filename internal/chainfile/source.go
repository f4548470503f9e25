package chainfile

import (
	"bufio"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// open takes the source for text if it is no file, and has the spaces or separators of a table but
// no extension.
func open(source string, o Options) (*table.Reader, error) {
	_, err := os.Stat(source)
	extension := source[strings.LastIndexByte(source, '.')+1:]
	named := len(extension) < len(source) && len(extension) <= 4 && !strings.ContainsAny(extension, "0123456789 ;])}")
	spelt := strings.ContainsAny(source, " ,;\t\n") || source == "1" || o.Layout == Letters && !strings.ContainsAny(source, `/\-`)
	if err == nil || named || !spelt {
		o.Table.Prepare = translateCode
		return table.Open(source, o.Table)
	}
	return table.NewReader("the text given", strings.NewReader(asTable(source)), o.Table)
}

// The starts of a matrix as programs write it: nested lists, LaTeX, and R's printout.
const (
	nestedStart = `^\s*(?:[\w.]+\(\s*)?[\[{]\s*[\[{]`
	codeStart   = nestedStart + `|^\s*\\begin\{|^\s*\[,1\]`
)

// translateCode turns a matrix that is written as code into a table, and leaves other text alone.
func translateCode(text io.Reader) (io.Reader, error) {
	r := bufio.NewReader(text)
	start, _ := r.Peek(100) // a fault is met again by the next read
	if !strings.ContainsAny(string(start), "[{") || !regexp.MustCompile(codeStart).Match(start) {
		return r, nil
	}
	const most = 1 << 27
	code, err := io.ReadAll(io.LimitReader(r, most))
	if len(code) == most {
		return nil, errors.New("nested lists are limited to 128 MiB; save the matrix as CSV")
	}
	return strings.NewReader(asTable(string(code))), err
}

// asTable puts each row of a matrix on a line of its own, without brackets.
func asTable(code string) string {
	replace := func(pattern, with string) { code = regexp.MustCompile(pattern).ReplaceAllString(code, with) }
	if strings.Contains(code, `\\`) {
		replace(`\\[dt]?frac\{(\w+)\}\{(\w+)\}`, "$1/$2")
		replace(`\\(begin|end)(\{\w+\})+|\s`, " ")
		return strings.NewReplacer(`\\`, "\n", "&", " ").Replace(code)
	}
	if strings.Contains(code, "[,1]") {
		return strings.NewReplacer("[,1]", "state 1", "[,", " ", ",]", " ", "[", "", "]", "").Replace(code)
	}
	if strings.ContainsAny(code, "[{") && regexp.MustCompile(nestedStart).MatchString(code) {
		code = code[strings.IndexAny(code, "[{"):]
		code = code[:strings.LastIndexAny(code, "]}")+1]
		code = strings.NewReplacer("\r", "", "\n", " ", "{", "[", "}", "]").Replace(code)
	}
	return strings.NewReplacer(";", "\n", "],", "\n", "]", "\n", "[", "").Replace(code)
}
