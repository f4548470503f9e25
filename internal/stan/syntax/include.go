package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ParseFile parses the program in a file. The path in an #include starts from the program's
// directory or, failing that, from the directory of the file that holds the line. As in Stan, that goes
// for a path with a leading slash too, if the file is there.
func ParseFile(path string) (*Program, error) { return parseFile(path, readFile) }

// Sources returns the file of a program, and then each file that it includes. With an error, it
// returns those that it came to.
func Sources(path string) (sources []Source, err error) {
	_, err = parseFile(path, func(path string) ([]byte, error) {
		text, err := readFile(path)
		if err == nil {
			sources = append(sources, Source{Name: path, Text: string(text)})
		}
		return text, err
	})
	return sources, err
}

func parseFile(path string, read func(path string) ([]byte, error)) (*Program, error) {
	text, err := read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return ParseProgram(path, string(text), func(included string) ([]byte, error) {
		text, err := read(filepath.Join(filepath.Dir(path), included))
		if err != nil && filepath.IsAbs(included) {
			return read(included)
		}
		return text, err
	})
}

// readFile reads no more than it takes to see that a file is too large.
func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxSize+1))
}

// An includer follows #include lines.
type includer struct {
	read        func(path string) ([]byte, error)
	open        []string // the files being read, outermost first
	count, size int
}

const directive = "#include"

func isInclude(text string) bool {
	rest, ok := strings.CutPrefix(text, directive)
	return ok && rest != "" && strings.IndexByte(" \t\"'<", rest[0]) >= 0
}

// include scans the file that the directive at the start of rest names, and returns the length
// of the directive.
func (s *scanner) include(at Pos, rest string) int {
	path, n := includedPath(at, rest[:lineLength(rest)])
	in := &s.includes
	if in.read == nil {
		panic(at.Errorf("#include needs a program that is read from a file"))
	}
	text, err := in.read(path)
	if err != nil && len(in.open) > 0 {
		beside := filepath.Join(filepath.Dir(at.Source.Name), path)
		if found, failure := in.read(beside); failure == nil {
			path, text, err = beside, found, nil
		}
	}
	in.count++
	in.size += len(text)
	switch {
	case err != nil:
		panic(at.Errorf("cannot include %s: %v", path, cmp.Or(errors.Unwrap(err), err)))
	case slices.Contains(in.open, path):
		panic(at.Errorf("%s includes itself", path))
	case in.count > MaxIncludes:
		panic(at.Errorf("the program includes more than %d files, the limit", MaxIncludes))
	case in.size > MaxSize:
		panic(at.Errorf("with %s the program is larger than the limit of %d MiB", path, MaxSize>>20))
	}
	in.open = append(in.open, path)
	s.scan(&Source{path, string(text)})
	in.open = in.open[:len(in.open)-1]
	return n
}

// includedPath returns the path in a directive, bare or within quotes or <>, and where it ends.
func includedPath(at Pos, line string) (path string, end int) {
	rest := strings.TrimLeft(line[len(directive):], " \t")
	start := len(line) - len(rest)
	if strings.IndexAny(rest, `"'<`) == 0 {
		if n := strings.Index(rest[1:], strings.ReplaceAll(rest[:1], "<", ">")); n > 0 {
			return filepath.Clean(rest[1 : n+1]), start + n + 2
		}
	} else if n := span(rest, func(c byte) bool { return c > ' ' }); n > 0 {
		return filepath.Clean(rest[:n]), start + n
	}
	panic(at.Errorf("expected the path of a file after #include"))
}
