package slurm

import (
	"slices"
	"testing"
)

func TestOptionsBecomeOneWordEach(t *testing.T) {
	got, err := Options([]string{" -p short  --time 1-12 --exclusive", "--comment=two words", "--nice=-5"})
	if want := []string{"-pshort", "--time=1-12", "--exclusive", "--comment=two words", "--nice=-5"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	got, err = Options([]string{`--constraint="a|b" -J 'my job' --comment "a -b" --mail-user=o'neil`})
	if want := []string{"--constraint=a|b", "-Jmy job", "--comment=a -b", "--mail-user=o'neil"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Options([]string{"script.sh --time=3"}); err == nil {
		t.Error("a word that is no option was taken")
	}
}
