// Package slurm submits and watches batch jobs, by running Slurm's own commands.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Job is a job or a whole array that has been submitted.
type Job struct {
	ID      string `json:"id"`
	Cluster string `json:"cluster,omitempty"`
}

// Submit queues a script. Its arguments reach it as they are, and no shell reads them.
func Submit(options []string, script string, arguments ...string) (Job, error) {
	// It is not cancelled, or a job could be queued with nobody knowing its number.
	printed, err := run(context.Background(), "sbatch", slices.Concat(options, []string{"--parsable", script}, arguments)...)
	if err != nil {
		return Job{}, err
	}
	found := regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`).FindStringSubmatch(printed) // some sites print more
	if found == nil {
		return Job{}, fmt.Errorf("sbatch gave no job number, but %q", printed)
	}
	return Job{found[1], found[2]}, nil
}

// After returns the options of a job that is to run only if all of this one succeeds.
func (j Job) After() []string {
	options := []string{"--dependency=afterok:" + j.ID, "--kill-on-invalid-dep=yes"}
	if j.Cluster != "" { // job numbers are a cluster's own
		options = append(options, "--clusters="+j.Cluster)
	}
	return options
}

// Queued reports whether any of the jobs, which are of one cluster, is waiting or running.
func Queued(ctx context.Context, jobs []Job) (bool, error) {
	if len(jobs) == 0 {
		return false, nil
	}
	// Asking by number is an error once Slurm has forgotten a job.
	arguments := []string{"--me", "--all", "--noheader", "--format=%F"}
	if cluster := jobs[0].Cluster; cluster != "" {
		arguments = append(arguments, "--clusters="+cluster)
	}
	printed, err := run(ctx, "squeue", arguments...)
	ids := strings.Fields(printed)
	return slices.ContainsFunc(jobs, func(j Job) bool { return slices.Contains(ids, j.ID) }), err
}

// Wait returns once the jobs have left the queue. The longer that takes, the less often it asks. A
// busy controller may fail to answer, so only several failures in a row end it.
func Wait(ctx context.Context, jobs []Job) error {
	const mostFailures = 5
	for start, failures := time.Now(), 0; ; {
		queued, err := Queued(ctx, jobs)
		if failures++; err == nil {
			failures = 0
		}
		if err == nil && !queued || failures == mostFailures {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(time.Second/4+time.Since(start)/10, time.Minute)):
		}
	}
}

func run(ctx context.Context, name string, arguments ...string) (string, error) {
	var messages bytes.Buffer
	cmd := exec.CommandContext(ctx, name, arguments...)
	cmd.Stderr = &messages
	// Defaults such as SQUEUE_STATES would hide jobs, and SBATCH_WAIT would hold back the next one.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "SQUEUE_") || strings.HasPrefix(setting, "SBATCH_WAIT=") || strings.HasPrefix(setting, "SBATCH_ARRAY_INX=")
	})
	printed, err := cmd.Output()
	switch {
	case err == nil:
		return string(printed), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("cannot find Slurm's %s; run this where jobs are submitted", name)
	}
	return "", fmt.Errorf("%s failed (%w): %s", name, err, bytes.TrimSpace(messages.Bytes()))
}

// Options turns options as people type them, such as "-p short --time 10", into one word each.
// Quotes hold a value together, and are removed.
func Options(texts []string) (options []string, err error) {
	const quoted = `"([^"]*)"|'([^']*)'`
	words, quotes := regexp.MustCompile(`(?:`+quoted+`|\S)+`), regexp.MustCompile(quoted)
	for _, text := range texts {
		for i, typed := range words.FindAllString(text, -1) {
			word, last := quotes.ReplaceAllString(typed, "$1$2"), len(options)-1
			switch {
			case typed[0] == '-':
				options = append(options, word)
			case i == 0:
				return nil, fmt.Errorf("%q is not an option of sbatch, such as --time=30", text)
			case strings.HasPrefix(options[last], "--") && !strings.Contains(options[last], "="):
				options[last] += "=" + word
			case len(options[last]) == len("-p"):
				options[last] += word
			default:
				options[last] += " " + word
			}
		}
	}
	return options, nil
}

// Literal protects a path from the patterns, such as %j, that Slurm replaces in the name of a log.
func Literal(path string) (string, error) {
	if strings.Contains(path, `\`) {
		return "", fmt.Errorf("%s has a backslash, which Slurm does not take in the name of a log", path)
	}
	return strings.ReplaceAll(path, "%", "%%"), nil
}
