package carlo_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli"
)

// A command in the manual must end with status 0, unless a comment on its line says otherwise.
var (
	untrusted = regexp.MustCompile(`#.*\bstatus 3\b`)
	// Of these only the flags are checked. A test must never submit a job to the user's cluster.
	notRun = regexp.MustCompile(`--slurm\b|#.*\b(needs Slurm|takes a while)\b`)
)

const flagsOnly = "CARLO_TEST_FLAGS_ONLY"

func TestMain(m *testing.M) {
	programs := map[string]func(){"carlo": func() { os.Exit(carlo()) }}
	for _, name := range []string{"sbatch", "squeue"} {
		programs[name] = func() { log.Fatal("the manual's test must not reach Slurm") }
	}
	testscript.Main(m, programs)
}

// carlo is the command as the manual's shell finds it. It fixes the seed, so that no verdict fails
// by chance.
func carlo() int {
	cmd, args, err := cli.Root().Find(os.Args[1:])
	if err == nil && os.Getenv(flagsOnly) != "" {
		cmd.InitDefaultHelpFlag()
		if err = cmd.ParseFlags(args); err == nil {
			return 0
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	if cmd.Flags().Lookup("seed") != nil && !slices.Contains(args, "--seed") {
		os.Args = append(os.Args, "--seed", "1")
	}
	return cli.Main()
}

func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob("docs/*.md")
	check(t, err)
	texts := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(path)
		check(t, err)
		texts[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return texts
}

// fence matches a block of code: its language, then its lines.
var fence = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")

// commandsIn returns the lines that run carlo. None of a Slurm script is run.
func commandsIn(block string) (commands []string) {
	start := regexp.MustCompile(`^\s*(?:\$ )?(?:srun .*?)?((?:[A-Z_]+=\S+ )*carlo(?: .*|$))`)
	block = strings.NewReplacer("\\\n", " ", "go run ./cmd/carlo", "carlo").Replace(block)
	for _, line := range strings.Split(block, "\n") {
		if found := start.FindStringSubmatch(line); found != nil {
			if strings.Contains(block, "#SBATCH") {
				found[1] += " # needs Slurm"
			}
			commands = append(commands, found[1])
		}
	}
	return commands
}

// TestCommandsOfTheManual runs the commands of each page and of each --help in order, in a folder
// that holds examples/ and the files of testdata/manual.txtar.
func TestCommandsOfTheManual(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the manual's commands need bash")
	}
	scripts := map[string][]string{}
	for path, text := range pages(t) {
		for _, block := range fence.FindAllStringSubmatch(text, -1) {
			if commands := commandsIn(block[2]); commands != nil {
				scripts[path] = append(scripts[path], commands...)
			}
		}
	}
	for queue := cli.Root().Commands(); len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		scripts[queue[0].CommandPath()] = examplesOf(t, queue[0])
	}
	files := fixtures(t)
	for name, commands := range scripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			check(t, os.CopyFS(folder, os.DirFS(files)))
			for _, command := range commands {
				run(t, folder, command)
			}
		})
	}
}

func examplesOf(t *testing.T, cmd *cobra.Command) []string {
	commands := commandsIn(cmd.Example)
	if len(commands) == 0 {
		t.Errorf("%s --help has no example", cmd.CommandPath())
	}
	return commands
}

func fixtures(t *testing.T) (folder string) {
	folder = t.TempDir()
	archive, err := txtar.ParseFile("testdata/manual.txtar")
	check(t, err)
	check(t, txtar.Write(archive, folder))
	check(t, os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("examples")))
	for _, command := range commandsIn(string(archive.Comment)) {
		run(t, folder, command)
	}
	return folder
}

func run(t *testing.T, folder, command string) {
	t.Helper()
	shell, want := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", command), 0
	if shell.Dir = folder; notRun.MatchString(command) {
		shell.Env = append(shell.Environ(), flagsOnly+"=1", "SLURM_ARRAY_TASK_ID=1", "SLURM_ARRAY_TASK_COUNT=2")
	} else if untrusted.MatchString(command) {
		want = 3
	}
	output, err := shell.CombinedOutput()
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		check(t, err)
	}
	if got := shell.ProcessState.ExitCode(); got != want {
		t.Errorf("%s\nends with status %d, not %d:\n%s", command, got, want, output[max(0, len(output)-800):])
	}
}

func TestProgramOfTheReadme(t *testing.T) {
	blocks := fence.FindAllStringSubmatch(pages(t)["README.md"], -1)
	at := slices.IndexFunc(blocks, func(block []string) bool { return block[1] == "go" })
	if at < 0 {
		t.Fatal("the README has no Go program")
	}
	path := filepath.Join(t.TempDir(), "main.go")
	check(t, os.WriteFile(path, []byte(blocks[at][2]), 0o666))
	output, err := exec.CommandContext(t.Context(), "go", "run", path).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "trusted: true") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestLinksResolve(t *testing.T) {
	texts, link := pages(t), regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)]+))?\)`)
	for path, text := range texts {
		prose := regexp.MustCompile("`[^`\n]*`").ReplaceAllString(fence.ReplaceAllString(text, ""), "")
		for _, found := range link.FindAllStringSubmatch(prose, -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, target)
			} else if found[2] != "" && !slices.Contains(anchors(texts[target]), found[2]) {
				t.Errorf("%s links to #%s, which is no heading of %s", path, found[2], target)
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		words := regexp.MustCompile(`[^\pL\pN_ -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
