package diag

import "fmt"

// A Verdict says whether a result can be trusted. Its zero value says that it can.
type Verdict struct {
	Problems []string // sentences, each a reason not to trust the result
	Next     string   // the one step to take about them
	Notes    []string // sentences worth reading that do not fail the verdict
}

// OK reports whether nothing was found wrong.
func (v Verdict) OK() bool { return len(v.Problems) == 0 }

// Fail adds a problem. The first problem sets the next step, so add the gravest first.
func (v *Verdict) Fail(problem, next string) {
	v.Problems = append(v.Problems, problem)
	if v.Next == "" {
		v.Next = next
	}
}

// Notef adds a note.
func (v *Verdict) Notef(format string, args ...any) {
	v.Notes = append(v.Notes, fmt.Sprintf(format, args...))
}

// Add appends the problems and notes of another verdict.
func (v *Verdict) Add(other Verdict) {
	for _, problem := range other.Problems {
		v.Fail(problem, other.Next)
	}
	v.Notes = append(v.Notes, other.Notes...)
}
