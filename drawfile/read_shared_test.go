package drawfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestThreadsReadWhatOneDoes(t *testing.T) {
	var plain strings.Builder
	for i := range 90_000 {
		fmt.Fprintf(&plain, "%v,%d,%v\n", float64(i-9999)/7, i, 1e-9*float64(i))
	}
	for name, odd := range map[string]string{
		"nothing": "", "a comment and a blank row": "# 1,2,3\n\n", "a word": "1,NA,3\n", "quotes": "1,\"2\",3\r\n",
		"a short row": "1,2\n", "a long row": "1,2,3,4\n", "a bad cell": "1,2,3x\n",
	} {
		text := "a,b,c\n" + plain.String() + odd + plain.String() + "4,5,6"
		want, wantErr := read(t, ReadOptions{}, text)
		got, err := read(t, ReadOptions{Threads: 3}, text)
		_, wantMessage, _ := strings.Cut(fmt.Sprint(wantErr), "file1")
		if (err == nil) != (wantErr == nil) || !strings.HasSuffix(fmt.Sprint(err), wantMessage) {
			t.Fatalf("with %s: %v, want %v", name, err, wantErr)
		}
		if err != nil {
			continue
		}
		if name == "a word" { // NaN equals nothing
			got.Variables[1].Values[90_000], want.Variables[1].Values[90_000] = 0, 0
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("with %s the tables differ", name)
		}
	}
}
