package formula

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// Landmarks returns, for each variable, the values at which a formula is written to change: 3 for
// x > 3, for (x − 3)² and for 2·x − 6. They are in order.
func Landmarks(e syntax.Expr) map[string][]float64 {
	const most = 256
	found, count := map[string][]float64{}, 0
	syntax.Walk(e, func(e syntax.Expr) bool {
		if b, ok := e.(*syntax.Binary); ok && (b.Op.Compares() || b.Op == syntax.Add || b.Op == syntax.Sub) && isShort(b) {
			if b.Op.Compares() {
				b = &syntax.Binary{Pos: b.Pos, Op: syntax.Sub, X: b.X, Y: b.Y}
			}
			if name, x, ok := linearRoot(b); ok {
				found[name], count = append(found[name], x), count+1
			}
		}
		return count < most
	})
	for name, list := range found {
		slices.Sort(list)
		found[name] = slices.Compact(list)
	}
	return found
}

func isShort(e syntax.Expr) bool {
	left := 12
	syntax.Walk(e, func(syntax.Expr) bool { left--; return left >= 0 })
	return left >= 0
}

// linearRoot returns where a formula is 0, if it is linear in one variable.
func linearRoot(e syntax.Expr) (name string, x float64, ok bool) {
	uses := Variables(e)
	if len(uses) != 1 {
		return "", 0, false
	}
	at := func(x float64) float64 {
		y, _ := Values{uses[0].Name: graph.Const(x)}.Scalar(e)
		return y.Float()
	}
	origin := at(0)
	step := max(1, math.Abs(origin))
	x = -origin * step / (at(step) - origin)
	return uses[0].Name, x + 0, math.Abs(at(x)) <= 1e-9*math.Abs(origin)
}
