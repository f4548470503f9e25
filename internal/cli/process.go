package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/carlo-mc/carlo/internal/outfile"
)

// paceCollection puts off the first garbage collection until the heap reaches 64 MB, which most
// runs never do. After that the heap may double between collections, but a large one grows by less:
// it is mostly numbers, which cost nothing to scan.
func paceCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(1600) // of the runtime's least goal, 4 MB
	var afterCollection func(struct{})
	afterCollection = func(struct{}) {
		const slack, leastPercent = 96 << 20, 12
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(max(leastPercent, 100*slack/max(slack, live[0].Value.Uint64()))))
		runtime.AddCleanup(new(*int), afterCollection, struct{}{})
	}
	runtime.AddCleanup(new(*int), afterCollection, struct{}{})
}

// interruptions returns a context that SIGINT, SIGTERM or SIGHUP cancels, so that a command can
// keep its work so far. A second signal ends the process at once.
func interruptions() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error, and unfinished files are removed
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		cancel()
		// timeout(1) and schedulers signal both a process and its group: that is one request.
		for first := time.Now(); time.Since(first) < 200*time.Millisecond; {
			<-signals
		}
		outfile.RemoveUnfinished()
		os.Exit(statusInterrupted)
	}()
	return ctx
}

// interruptible runs work that takes no context, such as reading a pipe, and abandons it when the
// context is cancelled.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
