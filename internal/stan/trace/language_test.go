package trace

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/carlo-mc/carlo/internal/stan/data"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// bind compiles a program, gives it JSON data, and returns what its transformed data block prints.
func bind(ctx context.Context, source, json string) (*Model, string, error) {
	tree, err := syntax.ParseProgram("m.stan", source, nil)
	if err != nil {
		return nil, "", err
	}
	program, err := Compile(tree)
	if err != nil {
		return nil, "", err
	}
	set, err := data.ParseJSON("d.json", []byte(json))
	if err != nil {
		return nil, "", err
	}
	var printed strings.Builder
	m, err := program.Bind(ctx, set, 1, &printed)
	return m, strings.TrimSpace(printed.String()), err
}

const helpers = `functions {
  int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
  real half(real x) { return x / 2; }
  real whole() { return 3; }
  int kind(int x) { return 1; }
  int kind(real x) { return 2; }
  int kind(vector x) { return 3; }
  int kind(tuple(real, real) x) { return 4; } int kind(tuple(int, real) x) { return 5; } real log(real x, real y, real z) { return x + y + z; }
  tuple(int, real) pair(int n) { return (n, n); }
  int first(array[] int x, int wanted) { for (i in 1:size(x)) if (x[i] == wanted) return i; return 0; }
  void say(int n) { if (n == 0) return; print(n); say(n - 1); }
  int forever(int n) { return forever(n + 1); }
  real lost(real x) { if (x > 0) return x; }
}
transformed data {
  matrix[2, 3] M = [[1, 2, 3], [4, 5, 6]];
  vector[4] v = [10, 20, 30, 40]';
  array[2, 3] int A = {{1, 2, 3}, {4, 5, 6}};
`

func TestStatementsOnData(t *testing.T) {
	for code, want := range map[string]string{
		`print(7 / 2, " ", -7 / 2, " ", -7 % 3, " ", 7 %/% 2, " ", 7 / 2.0, " ", 2 ^ -1, " ", 0 * -1);`:                              "3 -3 -1 3 3.5 0.5 0",
		`real x = 1; print(x / 2, " ", half(1), " ", whole() / 2, " ", pair(1).2 / 2, " ", pair(1).1 / 2);`:                          "0.5 0.5 1.5 0.5 0",
		`print(fib(15), " ", kind(1), kind(1.0), kind(v), " ", log(1, 2, 3), " ", log(1));`:                                          "610 123 6 0",
		`print(kind((1, 1)), kind((1.0, 1)));`:                                                                                       "54",
		`print(M[2], M[:, 2], M[2, 2:], M[{2, 1}, {3, 1}], M[2][3], M[:, 1]' * M[:, 2]);`:                                            "[4,5,6][2,5][5,6][[6,4],[3,1]]622",
		`print(v[2:3], v[:2], v[3:], v[3:2], v[{4, 4, 1}], v[9:0], A[:, 2], A[2:2]);`:                                                "[20,30][10,20][30,40][][40,40,10][][2,5][[4,5,6]]",
		`v[2:4] = v[1:3]; print(v); v[{4, 3, 2, 1}] = v; print(v);`:                                                                  "[10,10,20,30]\n[30,20,10,10]",
		`M[:, 1] = M[:, 3]; M[2, 2:3] = [0, 9]; M[1][2] += 5; print(M);`:                                                             "[[3,7,3],[6,0,9]]",
		`array[3] int p = {2, 3, 1}; p[p] = p; print(p);`:                                                                            "[1,2,3]",
		`vector[4] w = v; w[1] = 0; v .*= v; v /= 100; print(v, w);`:                                                                 "[1,4,9,16][0,20,30,40]",
		`for (x in M) print(x); for (row in A) print(row);`:                                                                          "1\n2\n3\n4\n5\n6\n[1,2,3]\n[4,5,6]",
		`for (i in 1:9) { if (i % 2) continue; if (i > 4) break; for (j in 1:9) { if (j > 1) break; print(i, j); } }`:                "21\n41",
		`int n = 3; for (i in 1:n) if (i < 3) n += i; for (i in 1:n) n -= 1; for (i in 3:2) n = 0; while (n < 20) n *= 3; print(n);`: "27",
		`print(first(A[2], 5), first(A[2], 1)); say(2);`:                                                                             "20\n2\n1",
		`print(0 && v[9], 1 || v[9], !2, 1 < 2, 2.5 != 2.5, 1 ? 2 : v[9]);`:                                                          "010102",
		`array[2] tuple(int, vector[2]) t; t[2].2[1] = 5; t[1] = (1, [2, 3]'); print(t);`:                                            "[(1,[2,3]),(-2147483648,[5,nan])]",
		`int a = 1; int b = 2; (a, b) = (b, a); (v[1], M[1]) = (0, M[2]); print(a, b, v[1], M[1]);`:                                  "210[4,5,6]",
		`array[2] vector[2] x; x[:, 1] = {1, 2}; x[:, 2] = {3, 4}; print(x, x[2, :]);`:                                               "[[1,3],[2,4]][2,4]",
		`for (i in 1:2) { real x; if (i == 1) x = 1; print(x); }`:                                                                    "1\nnan",
	} {
		if _, got, err := bind(t.Context(), helpers+code+"}", "{}"); got != want || err != nil {
			t.Errorf("%s\nprints %q, %v\n  want %q", code, got, err, want)
		}
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for code, want := range map[string]string{
		`print(v[5]);`:               "m.stan:19:8: index 1 of v is 5, but must be from 1 to 4",
		`print(M[1, {1, 0}]);`:       "index 2 of M is 0, but must be from 1 to 3",
		`v[2:5] = v;`:                "index 1 of v is 5",
		`int k; print(v[k]);`:        "index 1 of v is an int that has not been assigned",
		`v = M[:, 1];`:               "v is vector[4], but the value is vector[2]",
		`M[1] = v';`:                 "this part of M is row_vector[3], but the value is row_vector[4]",
		`vector[A[1, 1] - 2] w;`:     "a size of w is -1",
		`print(1 / 0);`:              "the divisor is 0",
		`print(100000 * 100000);`:    "100000 * 100000 is too large for an int",
		`print(lost(-1));`:           "lost ends without returning a value",
		`reject("v is ", v);`:        "v is [10,20,30,40]",
		`vector<upper=30>[4] w = v;`: "w[4] is 40, but must be at most 30",
		`real<lower=0> x;`:           "x is NaN, but must be at least 0",
		`array[2] simplex[2] s = {[1, 0]', [0.5, 0.6]'};`:                  "s[2] is not a valid simplex: it sums to 1.1, not 1",
		`cov_matrix[2] S = [[1, 2], [2, 1]];`:                              "S is not a valid cov_matrix: it is not positive definite",
		`cov_matrix[2] S = [[-1, 0], [0, 1]];`:                             "not positive definite",
		`print(forever(2));`:                                               "calls of forever nest deeper than the limit of 10000",
		`vector[1000000] w; for (i in 1:size(w)) w[:] = w;`:                "more than the limit of 1000000000 steps", // not a while loop's
		`for (i in 1:2000000000) v[1] = i;`:                                "more than the limit of 1000000000 steps",
		`vector[10000] w; vector[10000] u; for (i in 1:9000000) w[:] = u;`: "more than the limit of 1000000000 steps",
		`while (1) { }`:                "this loop takes more than the limit",
		`matrix[100000, 100000] huge;`: "more than the limit",
	} {
		if _, _, err := bind(t.Context(), helpers+code+"}", "{}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant %q", code, err, want)
		}
	}
}

func TestDataIsCheckedAgainstDeclarations(t *testing.T) {
	for _, c := range [][3]string{
		{"int N;", `{"n": 1}`, "no value is given for N; the data has n"},
		{"int N;", `{"N": 3.0}`, "N is 3.0, but m.stan:1:12 declares an int"},
		{"int N;", `{"N": [3]}`, "N is a list of 1, but m.stan:1:12 declares int"},
		{"int N;", `{"N": 3000000000}`, "too large for an int"},
		{"array[2, 2] int y;", `{"y": [[1, 2], [3.5, 4]]}`, "y[2,1] is 3.5"},
		{"matrix[3, 2] X;", `{"X": [[1, 2, 3], [4, 5, 6]]}`, "X is a 2 × 3 array, but m.stan:1:21 declares matrix[3, 2]"},
		{"array[2] vector<lower=0>[2] y;", `{"y": [[1, 2], [3, -4]]}`, "d.json:1: y[2,2] is -4, but must be at least 0"},
		{"vector[2] a; vector<lower=a>[2] b;", `{"a": [1, 2], "b": [1, 1]}`, "b[2] is 1, but must be at least 2"},
		{"ordered[3] c;", `{"c": [1, 3, 3]}`, "element 3 is 3, which is not above the 3 before it"},
		{"array[2] tuple(int, real<lower=0>) t;", `{"t": [{"1": 1, "2": 1}, {"1": 1, "2": -1}]}`, "t[2].2 is -1"},
		{"tuple(int, real) t;", `{"t": 1}`, "t has 0 fields"},
		{"vector[2] y;", `{"y": []}`, "y is a list of 0"},
		{"matrix[0, 3] X; array[2, 0] int y; vector[0] absent;", `{"X": [], "y": [[], []]}`, ""},
	} {
		_, _, err := bind(t.Context(), "data { "+c[0]+" }", c[1])
		if (err == nil) != (c[2] == "") || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s with %s\ngives %v\nwant %q", c[0], c[1], err, c[2])
		}
	}
}

func TestTuplesAreReadFieldByField(t *testing.T) {
	_, got, err := bind(t.Context(), "data { array[2] tuple(int, vector[2]) t; } transformed data { print(t); }",
		`{"t": [{"1": 1, "2": [2, 3]}, {"1": 4, "2": [5, 6]}]}`)
	if want := "[(1,[2,3]),(4,[5,6])]"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestCancellationStopsALoop(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, _, err := bind(ctx, "transformed data { real x = 0; for (i in 1:400000000) x += 1; }", "{}"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestVariablesAreNamedInStansOrder(t *testing.T) {
	m, _, err := bind(t.Context(), `parameters { array[2] vector[2] a; cholesky_factor_corr[2] L; array[2] tuple(real, vector[1]) t; }
		generated quantities { int k = 1; }`, "{}")
	if err != nil {
		t.Fatal(err)
	}
	variables, err := m.Variables()
	var got []string
	for _, v := range variables {
		if got = append(got, v.Name); !v.Sampled {
			got[len(got)-1] += "*"
		}
	}
	const want = "a[1,1] a[2,1] a[1,2] a[2,2] L[1,1]* L[2,1] L[1,2]* L[2,2] t[1].1 t[1].2[1] t[2].1 t[2].2[1] k*"
	if strings.Join(got, " ") != want || err != nil || m.Dim != 9 {
		t.Errorf("got %v, %v, in %d dimensions", got, err, m.Dim)
	}
}

func TestRunawayProgramsAreRefused(t *testing.T) {
	cases := map[string]string{
		`vector[10000] w; for (i in 1:9000000) for (j in 1:2) { w[:] = w; if (w[1] < 0) break; }`: "more than the limit of 1000000000 steps",
		`vector[10000] w; while (1) w[:] = w;`:                                                    "this loop takes more than the limit of 100000000 steps",
	}
	if os.Getenv("CARLO_LONG") != "" {
		cases[`print(fib(100));`] = "the recursion of fib takes more than the limit"
	}
	for code, want := range cases {
		if _, _, err := bind(t.Context(), helpers+code+"}", "{}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant %q", code, err, want)
		}
	}
}
