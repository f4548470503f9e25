package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/display"
)

const (
	statusOK          = 0
	statusFailed      = 1
	statusBadInput    = 2
	statusUntrusted   = 3
	statusInterrupted = 130
)

// An exit is the end of a command, with the error to print, if any.
type exit struct {
	status int
	err    error
}

func (e exit) Error() string {
	if e.err == nil {
		return fmt.Sprint("exit status ", e.status)
	}
	return e.err.Error()
}

func (e exit) Unwrap() error { return e.err }

// badInput marks an error as the fault of the command line or of an input. Nil stays nil.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return exit{statusBadInput, err}
}

func badInputf(format string, args ...any) error { return badInput(fmt.Errorf(format, args...)) }

// exitOf gives a status to the error that a command returned.
func exitOf(err error) exit {
	var marked exit
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE): // the reader has all that it wants
		return exit{}
	case errors.Is(err, context.Canceled):
		return exit{statusInterrupted, errors.New("interrupted")}
	case errors.As(err, &marked) && marked.err == nil:
		return marked
	case marked.err != nil:
		return exit{marked.status, err}
	}
	return exit{statusFailed, err}
}

// explain prints what cobra returned, and returns the exit status.
func explain(stderr io.Writer, cmd *cobra.Command, err error) int {
	var e exit
	if err != nil && !errors.As(err, &e) { // it came before the command ran, so it is about usage
		e = exit{statusBadInput, fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())}
	}
	if e.err != nil {
		fmt.Fprintln(stderr, "carlo:", display.HarmlessLines(e.err.Error()))
	}
	return e.status
}
