// Package rig runs the real agent CLIs away from the machine's own: it installs
// pinned versions into a cache, and builds worlds in which they have a temporary
// home, made-up keys and only the stand-in model to talk to.
package rig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// A cli is what the rig knows of one agent's program.
type cli struct {
	name   string
	pin    string // This is its maker's npm package, with a version.
	binary string // It is a glob below node_modules, whose shortest match is the plain build.
	setUp  func(w *World) error
	logOut func(w *World) error
}

// The clis are in every world. The optionalCLIs are put on a world's PATH only
// on request, since tasuki offers each one that it finds there.
var (
	clis         = []cli{claude, codex, grok}
	optionalCLIs = []cli{opencode, gemini, copilot, qwen}
)

func find(name string) (cli, error) {
	for _, c := range slices.Concat(clis, optionalCLIs) {
		if c.name == name {
			return c, nil
		}
	}
	return cli{}, fmt.Errorf("the rig has no CLI named %q", name)
}

// Install makes sure that the pinned CLIs are in the user's cache, and returns
// the folder that holds them by name. Only the first call reads the environment.
func Install() (binDir string, err error) { return installed() }

var installed = sync.OnceValues(func() (string, error) {
	// Tests clear the environment after Install, and could not find the cache for opencode then.
	if _, err := InstallVersion(opencode.name, ""); err != nil {
		return "", err
	}
	return installOnce(clis)
})

var installedVersions sync.Map // It maps a pin to its folder.

// InstallVersion is Install for one version of one CLI, or with "" for its pinned one.
func InstallVersion(name, version string) (binDir string, err error) {
	c, err := find(name)
	if err != nil {
		return "", err
	}
	if version != "" {
		c.pin = c.pin[:strings.LastIndexByte(c.pin, '@')+1] + version
	}
	if known, found := installedVersions.Load(c.pin); found {
		return known.(string), nil
	}
	binDir, err = installOnce([]cli{c})
	if err == nil {
		installedVersions.Store(c.pin, binDir)
	}
	return binDir, err
}

func pins(wanted []cli) (all []string) {
	for _, c := range wanted {
		all = append(all, c.pin)
	}
	return all
}

func installOnce(wanted []cli) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256([]byte(strings.Join(pins(wanted), " ")))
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
	return bin, install(root, bin, wanted)
}

// install fills bin by a rename, so that it exists only when it is complete.
func install(root, bin string, wanted []cli) error {
	fmt.Fprintln(os.Stderr, "Installing", strings.Join(pins(wanted), ", "), "into", root)
	if err := run("npm", append([]string{"install", "--prefix", root, "--ignore-scripts", "--no-audit", "--no-fund"}, pins(wanted)...)...); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(root, "bin-")
	if err != nil {
		return err
	}
	for _, c := range wanted {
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
	program := slices.MinFunc(matches, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	name := filepath.Join(bin, c.name)
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	if filepath.Ext(program) == ".br" {
		return run("node", "-e", unpackBrotli, program, name)
	}
	if filepath.Ext(program) == ".js" { // A world's PATH may not lead to Node.js.
		node, err := exec.LookPath("node")
		if err != nil {
			return err
		}
		if err := os.Symlink(node, filepath.Join(bin, "node")); err != nil {
			return err
		}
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
