package carlo_test

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/carlo-mc/carlo/"

// layers reads the depth of each package, with those inside it, from the manual's table.
func layers(t *testing.T) map[string]int {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Layer |")
	table, _, _ = strings.Cut(table, "\n\n")
	depths := map[string]int{}
	for depth, row := range strings.Split(table, "\n")[2:] {
		for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(strings.Split(row, "|")[2], -1) {
			if _, err := os.Stat(name[1]); err != nil {
				t.Errorf("the table names %s, which does not exist", name[1])
			}
			depths[name[1]] = depth
		}
	}
	return depths
}

func TestImportsPointDown(t *testing.T) {
	depths := layers(t)
	depthOf := func(name string) int {
		for at := name; at != "."; at = path.Dir(at) {
			if depth, ok := depths[at]; ok {
				return depth
			}
		}
		t.Errorf("%s is in no layer of docs/architecture.md", name)
		return 0
	}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		p, _ := build.ImportDir(dir, 0) // a folder with no Go files has no imports
		for _, imported := range p.Imports {
			if name, ours := strings.CutPrefix(imported, module); ours && depthOf(name) < depthOf(filepath.ToSlash(dir)) {
				t.Errorf("%s imports %s, from a layer above it", dir, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
