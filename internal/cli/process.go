package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

// delayCollection puts off the first garbage collection until the heap reaches 64 MB, which most
// runs never do. After that the collector works as usual.
func delayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(1600) // of the runtime's least goal, 4 MB
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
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
		removeUnfinished()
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
