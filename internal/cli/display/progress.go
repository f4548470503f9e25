package display

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// patience is how long a run lasts before it gets a progress bar.
const patience = 500 * time.Millisecond

// Progress is a bar that shows on a terminal once a run has lasted. It is safe for concurrent use.
type Progress struct {
	mutex     sync.Mutex
	due       time.Time // of the next update
	stage     string
	container *mpb.Progress
	bar       *mpb.Bar
}

// Update says that done of total steps of a stage are over.
func (p *Progress) Update(w io.Writer, stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	if p.due.IsZero() {
		p.due = now.Add(patience)
	}
	if now.Before(p.due) {
		return
	}
	if p.due = now.Add(patience / 5); !IsTerminal(w) {
		return
	}
	if stage != p.stage {
		p.remove()
	}
	if p.bar == nil {
		p.stage, p.container = stage, mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))
		p.bar = p.container.AddBar(0, // a total of 0 lets the total change
			mpb.PrependDecorators(decor.Name(stage+" ")),
			mpb.AppendDecorators(decor.Percentage(decor.WCSyncSpace), decor.Elapsed(decor.ET_STYLE_GO, decor.WCSyncSpace)))
	}
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(done))
}

// Clear takes the bar off the screen, until the next update.
func (p *Progress) Clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.remove()
}

func (p *Progress) remove() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.container.Wait()
		p.bar = nil
	}
}

// IsTerminal reports whether people read what is written.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
