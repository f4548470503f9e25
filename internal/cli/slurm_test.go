//go:build linux

package cli

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Every daemon listens on loopback alone, and keeps all its files in one folder.
const slurmConfiguration = `ClusterName=carlo
SlurmctldHost=HOST(127.0.0.1)
SlurmctldPort=%d
SlurmdPort=%d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=DIR/munge.sock,cred_expire=5
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/spool
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/slurmd.pid
SlurmctldLogFile=DIR/slurmctld.log
SlurmdLogFile=DIR/slurmd.log
SlurmdParameters=config_overrides
NodeName=HOST NodeAddr=127.0.0.1 CPUs=2
PartitionName=p Nodes=ALL Default=YES State=UP
`

// startSlurm runs a cluster of one node until the test ends, and points Slurm's commands at it.
func startSlurm(t *testing.T) {
	for _, name := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		if _, err := exec.LookPath(name); err != nil {
			t.Skipf("Slurm is not installed: there is no %s", name)
		}
	}
	if os.Geteuid() != 0 {
		t.Skip("Slurm's daemons need root")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder, err := os.MkdirTemp("", "slurm") // short enough for a socket, and open enough for munged
	check(err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	check(os.Chmod(folder, 0o755))
	host, err := os.Hostname()
	check(err)
	host, _, _ = strings.Cut(host, ".")
	var ports [2]net.Listener
	for i := range ports {
		ports[i], err = net.Listen("tcp", "127.0.0.1:0")
		check(err)
	}
	configuration := fmt.Sprintf(slurmConfiguration, ports[0].Addr().(*net.TCPAddr).Port, ports[1].Addr().(*net.TCPAddr).Port)
	ports[0].Close()
	ports[1].Close()
	in := func(name string) string { return filepath.Join(folder, name) }
	check(os.WriteFile(in("slurm.conf"), []byte(strings.NewReplacer("HOST", host, "DIR", folder).Replace(configuration)), 0o644))
	check(os.WriteFile(in("munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	t.Setenv("SLURM_CONF", in("slurm.conf"))

	daemon := func(name string, args ...string) {
		cmd := exec.Command(name, args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		check(cmd.Start())
		t.Cleanup(func() {
			_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended
			_ = cmd.Wait()
			if t.Failed() {
				t.Log(contentsOf(in(name + ".log")))
			}
		})
	}
	daemon("munged", "--foreground", "--socket="+in("munge.sock"), "--key-file="+in("munge.key"),
		"--pid-file="+in("munged.pid"), "--seed-file="+in("munged.seed"), "--log-file="+in("munged.log"), "--origin=127.0.0.1")
	waitUntil(t, "munged listens", func() bool { return statInput(in("munge.sock")) != nil })
	daemon("slurmctld", "-D")
	daemon("slurmd", "-D")
	waitUntil(t, "the node is idle", func() bool { return slurmSays(t, "sinfo", "--noheader", "--format=%t") == "idle" })
	t.Cleanup(func() {
		slurmSays(t, "scancel", "--partition=p")
		waitUntil(t, "the queue is empty", func() bool { return slurmSays(t, "squeue", "--noheader") == "" })
	})
}

func slurmSays(t *testing.T, name string, args ...string) string {
	t.Helper()
	printed, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", name, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func TestOnSlurm(t *testing.T) {
	startSlurm(t)
	t.Run("a requeue and a failure", survivesARequeueAndAFailure)
	t.Run("submitted twice", isQueuedOnce)
}

// isQueuedOnce submits a job with no seed, and comes back for its result.
func isQueuedOnce(t *testing.T) {
	work, job := t.TempDir(), []string{"draw", "normal(0, 1)", "-n", "1e5", "--json"}
	var submitted struct {
		Seed json.Number
		submissionJSON
	}
	printed := startCarlo(t, work, append(job, "--slurm", "2", "--sbatch=--hold")...).ends(t, 0)
	if err := json.Unmarshal([]byte(printed), &submitted); err != nil || len(submitted.Jobs) != 2 {
		t.Fatal(printed, err)
	}
	if again := startCarlo(t, work, append(job, "--slurm", "2")...).ends(t, 0); again != printed {
		t.Errorf("the job was submitted as %s and as %s", printed, again)
	}
	slurmSays(t, "scontrol", "release", submitted.Jobs[0].ID+","+submitted.Jobs[1].ID)
	got := startCarlo(t, work, append(job, "--slurm", "2", "--wait")...).ends(t, 0)
	if want := startCarlo(t, work, append(job, "--seed", submitted.Seed.String())...).ends(t, 0); got != want {
		t.Errorf("Slurm gives\n%s\nand a single run\n%s", got, want)
	}
}

func survivesARequeueAndAFailure(t *testing.T) {
	work := t.TempDir()
	// A shell or Slurm would make something else of each of these names.
	const draws, shards = "$(touch hit) 'draws'.csv", "a b;%j $HOME"
	in := func(name string) string { return filepath.Join(work, shards, name) }
	job := []string{"sample", "--log-density", "-(x^2 + y^2)/2", "--expect", "x*y > 0", "--chains", "48", "--draws", "300", "--thin", "2500", "--seed", "5", "--json"}
	submit := append(slices.Clone(job), "-o", draws, "--slurm", "3", "--slurm-dir", shards, "--sbatch", "--time 5 -p p", "--wait")

	// The first two tasks take the node's CPUs.
	first := startCarlo(t, work, submit...)
	var array string
	task := func(i int) string { return fmt.Sprint(array, "_", i) }
	waitUntil(t, "task 1 has saved some work", hasProgress(in("1.shard")))
	array = strings.Fields(slurmSays(t, "squeue", "--noheader", "--states=running", "--format=%F"))[0]
	slurmSays(t, "scancel", "--batch", "--signal=KILL", task(2))
	slurmSays(t, "scontrol", "requeue", task(1))
	first.ends(t, statusFailed)
	if said := first.stderr.String(); !strings.Contains(said, "1 task failed") || !strings.Contains(said, "task 2 of 3") {
		t.Errorf("the failed task is not named: %s", said)
	}
	if log := contentsOf(in("1.log")); !strings.Contains(log, "Resuming from") {
		t.Errorf("the requeued task did not resume: %s", log)
	}
	if statInput(filepath.Join(work, draws)) != nil || statInput(in(mergeLog)) != nil {
		t.Error("the merge ran without task 2")
	}

	logs := contentsOf(in("1.log")) + contentsOf(in("3.log"))
	got := startCarlo(t, work, submit...).ends(t, 0)
	if contentsOf(in("1.log"))+contentsOf(in("3.log")) != logs {
		t.Error("finished tasks were run again")
	}
	if want := startCarlo(t, work, append(job, "-o", "whole.csv")...).ends(t, 0); got != want {
		t.Errorf("Slurm gives\n%s\nand a single run\n%s", got, want)
	}
	if whole := contentsOf(filepath.Join(work, "whole.csv")); whole == "" || contentsOf(filepath.Join(work, draws)) != whole {
		t.Error("the draws differ from those of a single run")
	}
	if statInput(filepath.Join(work, "hit")) != nil {
		t.Error("a shell read the name of the output")
	}
}
