// Package rig runs the real agent CLIs away from the machine's own: it installs
// pinned versions into a cache, and builds worlds in which they have a temporary
// home, made-up keys and only the stand-in model to talk to.
package rig

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// A cli is what the rig knows of one agent's program.
type cli struct {
	name   string
	pin    string // its maker's npm package
	binary string // a glob below node_modules; the shortest match is the plain build
	setUp  func(w *World) error
	logOut func(w *World) error
}

var clis = []cli{claude, codex, grok, opencode}

// Install makes sure that the pinned CLIs are in the user's cache, and returns
// the folder that holds them by name. Only the first call reads the environment.
func Install() (binDir string, err error) { return installed() }

var installed = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	var pins []string
	for _, c := range clis {
		pins = append(pins, c.pin)
	}
	digest := sha256.Sum256([]byte(strings.Join(pins, " ")))
	root := filepath.Join(cache, "tasuki-dev", fmt.Sprintf("agents-%x", digest[:4]))
	if err := os.MkdirAll(root, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(root, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	bin := filepath.Join(root, "bin")
	if _, err := os.Stat(bin); err == nil {
		return bin, nil
	}
	return bin, install(root, bin, pins)
})

// install fills bin by a rename, so that it exists only when it is complete.
func install(root, bin string, pins []string) error {
	fmt.Fprintln(os.Stderr, "Installing", strings.Join(pins, ", "), "into", root)
	if err := run("npm", append([]string{"install", "--prefix", root, "--ignore-scripts", "--no-audit", "--no-fund"}, pins...)...); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(root, "bin-")
	if err != nil {
		return err
	}
	for _, c := range clis {
		if err := c.link(root, staging); err != nil {
			return err
		}
	}
	return os.Rename(staging, bin)
}

const unpackBrotli = `const [, from, to] = process.argv
fs.writeFileSync(to, zlib.brotliDecompressSync(fs.readFileSync(from)), {mode: 0o755})`

func (c cli) link(root, bin string) error {
	matches, err := filepath.Glob(filepath.Join(root, "node_modules", c.binary))
	if err != nil {
		return err
	}
	if len(matches) == 0 {
		return fmt.Errorf("%s has no program for %s/%s", c.pin, runtime.GOOS, runtime.GOARCH)
	}
	program := matches[0]
	for _, match := range matches {
		if len(match) < len(program) {
			program = match
		}
	}
	name := filepath.Join(bin, c.name)
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	if filepath.Ext(program) == ".br" {
		return run("node", "-e", unpackBrotli, program, name)
	}
	if err := os.Chmod(program, 0o755); err != nil {
		return err
	}
	return os.Symlink(program, name)
}

func run(name string, args ...string) error {
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("installing the pinned CLIs needs Node.js: %s: %w\n%s", name, err, output)
	}
	return nil
}
