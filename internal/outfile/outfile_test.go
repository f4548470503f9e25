package outfile

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestFilesHoldJustWhatWasWritten(t *testing.T) {
	all := make([]byte, 6*blockSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(all)
	for _, size := range []int{0, 1, blockSize - 1, blockSize, blockSize + 1, 5*blockSize + 7} {
		for _, piece := range []int{1000, blockSize, 3 * blockSize} {
			path := filepath.Join(t.TempDir(), "out")
			err := Replace(path, func(w io.Writer) error {
				for some := range slices.Chunk(all[:size], piece) {
					if _, err := w.Write(some); err != nil {
						return err
					}
				}
				return nil
			})
			if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, all[:size]) {
				t.Errorf("%d bytes in pieces of %d give %d: %v", size, piece, len(got), err)
			}
		}
	}
}

func TestLinksAreFollowedAndFailuresLeaveTheOldFile(t *testing.T) {
	folder := t.TempDir()
	link, target := filepath.Join(folder, "link"), filepath.Join(folder, "target")
	if err := os.Symlink("target", link); err != nil {
		t.Skip("there are no symbolic links here:", err)
	}
	for _, c := range []struct {
		text, want string
		fault      error
	}{{"first", "first", nil}, {"second", "first", io.ErrShortWrite}, {"third", "third", nil}} {
		err := Replace(link, func(w io.Writer) error {
			_, _ = io.WriteString(w, c.text)
			return c.fault
		})
		got, _ := os.ReadFile(target)
		if files, _ := os.ReadDir(folder); (err == nil) != (c.fault == nil) || string(got) != c.want || len(files) != 2 {
			t.Errorf("writing %s leaves %q among %v: %v", c.text, got, files, err)
		}
	}
}
