package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/carlo-mc/carlo/internal/runfile"
)

// A longRun is what a command that is made withShards knows of checkpoints, shards and Slurm.
type longRun struct {
	checkpoint string
	shard      runfile.Shard
	shardPath  string // the -o of a shard
	slurm      slurmFlags
	inputs     func(args []string) []string // the files that the command reads; may be nil

	job   runfile.Job   // known if there is a file to keep
	saved *runfile.File // what an earlier run of the job left, or nil
}

func (c *command) addLongFlags() {
	l, flags := &c.long, c.Flags()
	if c.features&withCheckpoint != 0 {
		flags.StringVar(&l.checkpoint, "checkpoint", "", "save the run in `FILE` as it goes, and resume from it")
	}
	if c.features&withOutput == 0 {
		flags.StringVarP(&c.output, "output", "o", "", "the `FILE` of a --shard")
	}
	flags.Var((*shardValue)(&l.shard), "shard", "do only part I of N of the job and write it to -o; carlo merge joins the parts")
	c.addSlurmFlags()
}

type shardValue runfile.Shard

func (v *shardValue) Type() string { return "I/N" }

func (v *shardValue) String() string {
	if v.Count == 0 {
		return ""
	}
	return strconv.Itoa(v.Index) + "/" + strconv.Itoa(v.Count)
}

func (v *shardValue) Set(text string) error {
	shard, err := runfile.ParseShard(text)
	*v = shardValue(shard)
	return err
}

func (l *longRun) sharded() bool { return l.shard.Count > 0 }

// keepsAll reports whether a later command may make a report from this one's state.
func (l *longRun) keepsAll() bool { return l.shard.Index == 1 || l.checkpoint != "" && !l.sharded() }

// prepareLong identifies the job, and finds what an earlier run of it left. That settles the seed.
func (c *command) prepareLong() (err error) {
	l := &c.long
	if c.features&withShards == 0 {
		return nil
	}
	if err := c.checkLongFlags(); err != nil {
		return err
	}
	if l.checkpoint == "" && !l.sharded() && l.slurm.tasks == 0 {
		return nil
	}
	if l.job, err = c.identify(); err != nil {
		return err
	}
	if l.slurm.tasks > 0 {
		return c.prepareSlurm()
	}
	if l.sharded() {
		l.shardPath, c.output = c.output, ""
		if err := c.claimPath(l.shardPath); err != nil {
			return err
		}
		if err := c.openShard(); err != nil {
			return err
		}
	}
	if l.checkpoint != "" {
		return c.openCheckpoint()
	}
	return nil
}

func (c *command) checkLongFlags() error {
	l := &c.long
	switch {
	case c.given("checkpoint") && (l.checkpoint == "" || l.checkpoint[0] == '-'):
		return errors.New("--checkpoint needs the name of a file")
	case l.checkpoint != "" && (samePath(l.checkpoint, c.output) || samePath(l.checkpoint, c.report.page)):
		return fmt.Errorf("%s cannot be both the checkpoint and an output", l.checkpoint)
	case l.slurm.tasks > 0 && l.sharded():
		return errors.New("--slurm makes the shards, so leave out --shard")
	case l.slurm.tasks > 0 && l.checkpoint != "":
		return errors.New("the tasks of --slurm keep their own checkpoints, so leave out --checkpoint")
	case l.slurm.tasks == 0 && (c.given("sbatch") || c.given("wait") || c.given("slurm-dir")):
		return errors.New("--sbatch, --wait and --slurm-dir need --slurm N")
	case !l.sharded() && c.output != "" && c.features&withOutput == 0:
		return fmt.Errorf("%s has no draws to write; to keep its result, add --json > FILE", c.Name())
	case !l.sharded():
		return nil
	case !c.given("seed"):
		return errors.New("--shard needs a --seed, the same for every shard")
	case c.output == "" || c.output == "-":
		return errors.New("--shard needs -o FILE")
	}
	for _, flag := range []string{"format", "report", "figures"} {
		if c.given(flag) {
			return fmt.Errorf("a shard has no --%s; give that to carlo merge", flag)
		}
	}
	return nil
}
