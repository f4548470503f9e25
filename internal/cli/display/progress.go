package display

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// patience is how long a run lasts before it gets a progress bar.
const patience = 500 * time.Millisecond

// Progress is a bar that shows on a terminal once a run has lasted. It is safe for concurrent use.
type Progress struct {
	mutex      sync.Mutex
	began, due time.Time // the latter of the next update
	terminal   io.Writer
	width      int // of the line on the screen
}

// Update says that done of total steps of a stage are over.
func (p *Progress) Update(w io.Writer, stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	if p.began.IsZero() {
		p.began, p.due = now, now.Add(patience)
	}
	if now.Before(p.due) {
		return
	}
	if p.due = now.Add(patience / 5); IsTerminal(w) {
		line := progressLine(stage, done, total, now.Sub(p.began))
		p.terminal, p.width = w, max(p.width, len(line))
		fmt.Fprintf(w, "\r%-*s", p.width, line)
	}
}

// progressLine is short enough not to wrap on a narrow terminal.
func progressLine(stage string, done, total int, elapsed time.Duration) string {
	const cells = 20
	share := min(max(float64(done)/float64(max(total, 1)), 0), 1)
	return fmt.Sprintf("%s [%-*s] %3d%% %v", stage, cells, strings.Repeat("=", int(cells*share)), int(100*share), elapsed.Round(time.Second))
}

// Clear takes the bar off the screen, until the next update.
func (p *Progress) Clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
		p.width = 0
	}
}

// IsTerminal reports whether people read what is written.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
