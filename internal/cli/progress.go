package cli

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

// progress reports that done of total steps of a stage, such as "warm-up", are over. It shows a
// bar when standard error is a terminal and the run has lasted. Any goroutine may call it, and a
// call costs about as much as reading the clock.
func (c *command) progress(stage string, done, total int) {
	if c.quiet || c.stdoutTaken && isTerminal(c.OutOrStdout()) {
		return
	}
	c.bar.update(c.ErrOrStderr(), stage, done, total)
}

type progressBar struct {
	mutex     sync.Mutex
	due       time.Time // of the next update
	stage     string
	container *mpb.Progress
	bar       *mpb.Bar
}

func (p *progressBar) update(w io.Writer, stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	if p.due.IsZero() {
		p.due = now.Add(patience)
	}
	if now.Before(p.due) {
		return
	}
	if p.due = now.Add(patience / 5); !isTerminal(w) {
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

// clear takes the bar off the screen, until the next update.
func (p *progressBar) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.remove()
}

func (p *progressBar) remove() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.container.Wait()
		p.bar = nil
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
