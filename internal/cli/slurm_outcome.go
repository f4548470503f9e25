package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/runfile"
)

// missingShards returns the tasks that have left no finished shard of the job.
func (c *command) missingShards() (missing []int) {
	s := &c.long.slurm
	for i := 1; i <= s.tasks; i++ {
		f, err := runfile.Open(s.path(strconv.Itoa(i) + shardExtension))
		f.Close()
		if err != nil || !f.Finished || f.Shard != (runfile.Shard{Index: i, Count: s.tasks}) || f.Contents != c.shardContents() || f.Job.Match(c.long.job) != nil {
			missing = append(missing, i)
		}
	}
	return missing
}

// describeMissing gives each of the first tasks a line, with the end of its log.
func (c *command) describeMissing(missing []int) (lines string) {
	const mostShown = 5
	s := &c.long.slurm
	for _, i := range missing[:min(len(missing), mostShown)] {
		lines += fmt.Sprintf("\n  task %d of %d: %s", i, s.tasks, endOfLog(s.path(strconv.Itoa(i)+".log")))
	}
	if len(missing) > mostShown {
		lines += "\n  and " + runfile.Ranges(missing[mostShown:])
	}
	return lines
}

func endOfLog(path string) string {
	text, _ := os.ReadFile(path) // a job that never started has none
	log := strings.TrimSpace(string(text))
	if log == "" {
		return "it left nothing in " + path
	}
	return fmt.Sprintf("%s ends %.300q", path, log[strings.LastIndexByte(log, '\n')+1:])
}

// relay ends as the merge job did, or names the tasks that kept it from running. It always returns
// an error, which may be an [exit] of status 0.
func (c *command) relay() error {
	s := &c.long.slurm
	_, _ = os.ReadDir(s.folder)                // so that NFS forgets that the files were missing
	text, _ := os.ReadFile(s.path(statusFile)) // there is none unless the merge came to its end
	status, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		if missing := c.missingShards(); len(missing) > 0 {
			return fmt.Errorf("%s failed, so the merge was cancelled; the same command redoes only what is missing:%s",
				display.Counted(len(missing), "task"), c.describeMissing(missing))
		}
		return fmt.Errorf("the merge did not finish, and the same command submits it again: %s", endOfLog(s.path(mergeLog)))
	}
	if err := copyFile(c.OutOrStdout(), s.path(resultFile)); err != nil {
		return err
	}
	if err := copyFile(c.ErrOrStderr(), s.path(mergeLog)); err != nil {
		return err
	}
	if status > statusUntrusted {
		return fmt.Errorf("the merge ended with status %d, and the same command submits it again", status)
	}
	return exit{status: status}
}

func copyFile(w io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}
