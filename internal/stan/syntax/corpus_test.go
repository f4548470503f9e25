package syntax

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPosteriorDBParses(t *testing.T) {
	root := os.Getenv("POSTERIORDB")
	if root == "" {
		t.Skip("POSTERIORDB does not name a checkout of stan-dev/posteriordb")
	}
	paths, _ := filepath.Glob(filepath.Join(root, "posterior_database", "models", "stan", "*.stan"))
	if len(paths) == 0 {
		t.Fatal("no models found")
	}
	for _, path := range paths {
		if _, err := ParseFile(path); err != nil {
			t.Error(err)
		}
	}
	t.Logf("%d models", len(paths))
}
