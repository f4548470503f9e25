package runfile

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

var job = Job{Command: "draw", Seed: 1 << 63, Settings: []Setting{{Text: "normal(0, 1)"}, {Flag: "draws", Text: "1e3", Value: "1000"}}}

func encoded(t *testing.T, h Header) []byte {
	var file bytes.Buffer
	if err := Write(&file, h, func(w io.Writer) error { _, err := w.Write([]byte("body")); return err }); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func stored(t *testing.T, path string, contents []byte) string {
	if err := os.WriteFile(path, contents, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFileComesBack(t *testing.T) {
	want := Header{"v1", job, Shard{Index: 2, Count: 3}, Draws, true}
	f, err := Open(stored(t, filepath.Join(t.TempDir(), "file"), encoded(t, want)))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if body, _ := io.ReadAll(f.Body()); string(body) != "body" || !reflect.DeepEqual(f.Header, want) {
		t.Errorf("got %+v and %q", f.Header, body)
	}
}

func TestAnyDamageIsRefused(t *testing.T) {
	path, whole := filepath.Join(t.TempDir(), "file"), encoded(t, Header{Job: job})
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, whole[:i], append(bytes.Clone(whole), byte(i))} {
			if _, err := Open(stored(t, path, damaged)); err == nil || !strings.Contains(err.Error(), "damaged") && len(damaged) > 0 {
				t.Fatalf("damage at byte %d: %v", i, err)
			}
		}
	}
	whole[len(magic)] = Version + 1
	if _, err := Open(stored(t, path, whole)); err == nil || !strings.Contains(err.Error(), "needs a newer Carlo") {
		t.Error(err)
	}
}

func TestEveryFaultOfASetIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	other := job
	other.Seed = 2
	var paths []string
	for _, f := range []struct {
		name string
		Header
	}{
		{"stray", Header{Job: other, Shard: Shard{Index: 3, Count: 9}, Finished: true}},
		{"split", Header{Job: job, Shard: Shard{Index: 3, Count: 4}, Finished: true}},
		{"a", Header{Job: job, Shard: Shard{Index: 1, Count: 9}, Finished: true}},
		{"b", Header{Job: job, Shard: Shard{Index: 1, Count: 9}, Finished: true}},
		{"c", Header{Job: job, Shard: Shard{Index: 5, Count: 9}}},
		{"d", Header{Job: job, Shard: Shard{Index: 8, Count: 9}, Finished: true}},
	} {
		paths = append(paths, stored(t, f.name, encoded(t, f.Header)))
	}
	const want = `stray belongs to another job than d: its seed is 2, not 9223372036854775808
split belongs to another split than d: it is shard 3 of 4, not of 9
shard 1 of 9 is repeated: it is given twice, as a and b
c, shard 5 of 9, is not finished; run its command again
shards 2-4, 6, 7, 9 of 9 are missing`
	if _, err := OpenShards(paths); err == nil || err.Error() != want {
		t.Error(err)
	}
}
