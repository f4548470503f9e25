package outfile

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
)

// Target returns the absolute path that writing to path would create or replace. It returns "" if
// there is none, as for a loop of links.
func Target(path string) string {
	if _, err := os.Stat(path); path == "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	target, _ := resolve(path)
	return target
}

// resolve is [Target] for a path that is known to have no loop of links.
func resolve(path string) (string, error) {
	folder, name := filepath.Split(path)
	folder, err := filepath.EvalSymlinks(folder + ".")
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("its folder does not exist")
	} else if err != nil {
		return "", err
	}
	path = filepath.Join(folder, name)
	link, err := os.Readlink(path)
	if err != nil { // not a link
		return filepath.Abs(path)
	}
	if !filepath.IsAbs(link) {
		link = folder + string(filepath.Separator) + link
	}
	return resolve(link)
}

// unfinished holds the names of this process's temporary files.
var unfinished sync.Map

// RemoveUnfinished removes every temporary file, for a process that must end at once.
func RemoveUnfinished() {
	for name := range unfinished.Range {
		os.Remove(name.(string))
	}
}

// RemoveLeftovers removes what a process that was killed had begun to write for the path.
func RemoveLeftovers(path string) {
	if target := Target(path); target != "" {
		names, _ := fs.Glob(os.DirFS(filepath.Dir(target)), temporaryPrefix(target)+"*.part") // the pattern is well formed
		for _, name := range names {
			os.Remove(filepath.Join(filepath.Dir(target), name))
		}
	}
}

func temporaryName(target string) string {
	return filepath.Join(filepath.Dir(target), fmt.Sprintf("%s%x.part", temporaryPrefix(target), rand.Uint64()))
}

// temporaryPrefix starts the name of every temporary file that is to become the target.
func temporaryPrefix(target string) string {
	sum := fnv.New64a()
	sum.Write([]byte(filepath.Base(target)))
	return fmt.Sprintf(".carlo-%x-", sum.Sum64())
}
