package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/outfile"
	"github.com/carlo-mc/carlo/internal/runfile"
	"github.com/carlo-mc/carlo/internal/slurm"
)

// The scripts are constant: all that the user typed reaches them as arguments.
const (
	taskScript = `#!/bin/sh
folder=$1 count=$2 carlo=$3 command=$4
shift 4
exec "$carlo" "$command" --shard "$SLURM_ARRAY_TASK_ID/$count" -o "$folder/$SLURM_ARRAY_TASK_ID` + shardExtension + `" "$@"
`
	mergeScript = `#!/bin/sh
folder=$1
shift
"$@" >"$folder/` + resultFile + `"
status=$?
echo $status >"$folder/` + statusFile + `"
exit $status
`
)

// Files in the folder of a submission, besides the shards, their logs and the scripts.
const (
	submissionFile = "job.json"
	resultFile     = "result.txt"
	statusFile     = "status.txt"
	mergeLog       = "merge.log"
)

type slurmFlags struct {
	tasks   int
	options []string
	folder  string
	wait    bool
	atOnce  string // limits the tasks that run at once, as in "%10"

	submission submission
}

// A submission is what the folder records of its job.
type submission struct {
	Job   runfile.Job `json:"job"`
	Tasks int         `json:"tasks"`
	Jobs  []slurm.Job `json:"slurm_jobs"` // the latest
	// Merge holds the outputs that the last of the jobs will write. It is nil if no merge was queued.
	Merge []string `json:"merge"`
}

func (c *command) addSlurmFlags() {
	s, flags := &c.long.slurm, c.Flags()
	flags.Var(usage.Count(&s.tasks, 1), "slurm", "run the job on a Slurm cluster in N parts, and join them")
	flags.StringArrayVar(&s.options, "sbatch", nil, "pass `OPTIONS` to sbatch, as in '--time=30 -p short' (may be repeated)")
	flags.StringVar(&s.folder, "slurm-dir", "", "the `FOLDER` for the shards and logs of --slurm (default named for the job)")
	flags.BoolVar(&s.wait, "wait", false, "wait for --slurm, and print its result")
}

func (s *slurmFlags) path(name string) string { return filepath.Join(s.folder, name) }

// prepareSlurm finds the job's folder. If the job was submitted before, that settles the seed.
func (c *command) prepareSlurm() (err error) {
	l, s := &c.long, &c.long.slurm
	if s.tasks > runfile.MostShards {
		return fmt.Errorf("--slurm is %d, and the limit is %d", s.tasks, runfile.MostShards)
	}
	if s.options, err = slurm.Options(s.options); err != nil {
		return err
	}
	for i, option := range slices.Backward(s.options) {
		switch name, _, _ := strings.Cut(option, "="); {
		case strings.HasPrefix(option, "--array=%"):
			s.atOnce, s.options = strings.TrimPrefix(option, "--array="), slices.Delete(s.options, i, i+1)
		case name == "--array" || name == "--wrap" || strings.HasPrefix(name, "-a"):
			return fmt.Errorf("--sbatch cannot take %s: --slurm makes the array and its script; --array=%%N limits it to N tasks at once", name)
		case name == "--wait" || name == "-W":
			return fmt.Errorf("--sbatch cannot take %s; give --wait to carlo itself", name)
		}
	}
	if s.folder == "" {
		named := l.job
		if !c.given("seed") {
			named.Seed = randomSeeds // which is never chosen
		}
		s.folder = fmt.Sprintf("carlo-%s-%d-%.8s", c.Name(), s.tasks, named.Key())
	}
	text, err := os.ReadFile(s.path(submissionFile))
	if errors.Is(err, fs.ErrNotExist) {
		if shards, _ := listShards([]string{s.folder}); len(shards) > 0 && shards[0] != s.folder {
			return fmt.Errorf("%s holds other shards; name a new --slurm-dir", s.folder)
		}
		s.submission = submission{Job: l.job, Tasks: s.tasks}
		return nil
	}
	if err == nil {
		err = json.Unmarshal(text, &s.submission)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", s.path(submissionFile), err)
	}
	if !c.given("seed") {
		c.seed, l.job.Seed = s.submission.Job.Seed, s.submission.Job.Seed
	}
	if err = s.submission.Job.Match(l.job); err == nil && s.submission.Tasks != s.tasks {
		err = fmt.Errorf("it has %d tasks, not %d", s.submission.Tasks, s.tasks)
	}
	if err != nil {
		return fmt.Errorf("%s belongs to another job: %w; name a new --slurm-dir", s.folder, err)
	}
	return nil
}

type submissionJSON struct {
	Folder string      `json:"folder"`
	Jobs   []slurm.Job `json:"slurm_jobs"`
}

// submit queues what is missing of a job that has been checked, and waits for it if asked.
func (c *command) submit(ctx context.Context) (*result, error) {
	s := &c.long.slurm
	c.discardOutputs() // they are for the merge job to write
	c.report, c.stdoutTaken = reportFiles{}, false
	queued, err := slurm.Queued(ctx, s.submission.Jobs)
	switch {
	case err != nil:
	case !queued || s.submission.Merge == nil:
		err = c.queue(queued)
	case !slices.Equal(s.submission.Merge, c.mergeOutputs()):
		err = badInputf("this job is in the queue already, to end with %s; run this command again once it has, and only the merge is redone", usage.Quote(s.submission.Merge))
	default:
		c.remarkf("This job is in the queue already, so nothing is submitted.")
	}
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, job := range s.submission.Jobs {
		ids = append(ids, job.ID)
	}
	where := fmt.Sprintf("Slurm has it as %s, with its shards and logs in %s.", strings.Join(ids, " and "), display.Harmless(s.folder))
	if !s.wait {
		return &result{certain: true, json: submissionJSON{s.folder, s.submission.Jobs}, print: func(w io.Writer) {
			fmt.Fprintf(w, "%s\nThe result will be in %s; the same command with --wait prints it.\n", where, display.Harmless(s.path(resultFile)))
		}}, nil
	}
	c.remarkf("%s", where)
	if err := slurm.Wait(ctx, s.submission.Jobs); errors.Is(err, context.Canceled) {
		return nil, exit{statusInterrupted, fmt.Errorf("no longer waiting; the job goes on, and scancel %s ends it", strings.Join(ids, " "))}
	} else if err != nil {
		return nil, err
	}
	return nil, c.relay()
}

// mergeOutputs returns the words of the merge that decide what it writes.
func (c *command) mergeOutputs() []string {
	return c.words("merge", runfile.Job{Settings: c.typedDelivery()}.Without("quiet", "threads").Settings)
}

// queue submits the tasks whose shards are not finished, and a merge that depends on them. If the
// tasks are queued already, as when Slurm refused their merge, it submits the merge alone.
func (c *command) queue(tasksQueued bool) error {
	s := &c.long.slurm
	folder, err := filepath.Abs(s.folder)
	if err != nil {
		return err
	}
	logs, err := slurm.Literal(folder)
	if err != nil {
		return badInput(err)
	}
	carlo, err := os.Executable()
	if err != nil {
		return err
	}
	var missing []int
	if !tasksQueued {
		if missing = c.missingShards(); len(s.submission.Jobs) > 0 && len(missing) > 0 {
			c.remarkf("Submitting again what did not finish:%s", c.describeMissing(missing))
		}
		s.submission.Jobs, s.submission.Merge = nil, nil
	}
	if err := c.fillFolder(); err != nil {
		return err
	}
	options := []string{"--job-name=carlo-" + c.Name()}
	if c.given("threads") {
		options = append(options, "--cpus-per-task="+strconv.Itoa(c.threads))
	}
	options = slices.Concat(options, s.options, []string{"--requeue", "--open-mode=append"})
	add := func(script, log string, own []string, arguments ...[]string) error {
		own = append(own, "--output="+filepath.Join(logs, log), "--error="+filepath.Join(logs, log))
		job, err := slurm.Submit(slices.Concat(options, own), filepath.Join(folder, script), slices.Concat(arguments...)...)
		if err != nil {
			return err
		}
		s.submission.Jobs = append(s.submission.Jobs, job)
		return s.record()
	}
	if len(missing) > 0 {
		var more []runfile.Setting
		if c.shardContents() == runfile.Summary {
			more = append(more, runfile.Setting{Flag: "json", Text: "true"})
		}
		array := []string{"--array=" + runfile.Ranges(missing) + s.atOnce}
		if err := add("task.sh", "%a.log", array, []string{folder, strconv.Itoa(s.tasks), carlo}, c.jobWords(c.long.job, more...)); err != nil {
			return err
		}
	}
	var after []string
	if len(s.submission.Jobs) > 0 {
		after = s.submission.Jobs[0].After()
	}
	s.submission.Merge = c.mergeOutputs() // recorded only with the job
	err = add("merge.sh", mergeLog, after, []string{folder, carlo}, c.words("merge", append(c.typedDelivery(), runfile.Setting{Text: folder})))
	if err != nil && after != nil {
		return fmt.Errorf("the tasks are queued as job %s, but not their merge, which the same command submits: %w", s.submission.Jobs[0].ID, err)
	}
	return err
}

// fillFolder writes the scripts and the job, and clears what an earlier merge left.
func (c *command) fillFolder() error {
	s := &c.long.slurm
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return badInput(err)
	}
	for _, name := range []string{resultFile, statusFile, mergeLog} {
		if err := os.Remove(s.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errors.Join(os.WriteFile(s.path("task.sh"), []byte(taskScript), 0o666), os.WriteFile(s.path("merge.sh"), []byte(mergeScript), 0o666), s.record())
}

func (s *slurmFlags) record() error {
	return outfile.Replace(s.path(submissionFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(s.submission) })
}
