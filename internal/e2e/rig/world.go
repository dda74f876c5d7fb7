package rig

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const worldVariable = "TASUKI_RIG_WORLD"

// A World is a place for the pinned CLIs to run, which shares nothing with the user's.
type World struct {
	Home string
	Dir  string   // This is an empty project folder.
	Env  []string // This is a complete environment, made from nothing.

	root, modelURL string
}

// NewWorld makes a world whose CLIs are signed in to the model server at modelURL.
func NewWorld(modelURL string) (*World, error) {
	bin, err := Install()
	if err != nil {
		return nil, err
	}
	root, err := newRoot()
	if err != nil {
		return nil, err
	}
	w := &World{Home: filepath.Join(root, "home"), Dir: filepath.Join(root, "project"), root: root, modelURL: modelURL}
	tmp := filepath.Join(root, "tmp")
	w.Setenv(
		worldVariable+"="+root, "HOME="+w.Home, "TMPDIR="+tmp, "SHELL=/bin/bash", "LANG=C.UTF-8",
		"PATH="+strings.Join([]string{bin, "/usr/bin", "/bin"}, string(os.PathListSeparator)),
		"GIT_CONFIG_NOSYSTEM=1", "DO_NOT_TRACK=1",
		"GORACE=atexit_sleep_ms=0", // Otherwise each run of Codex's hook takes a second under the race detector.
		// A request for any other host goes to the stand-in too, which refuses it.
		"HTTP_PROXY="+modelURL, "HTTPS_PROXY="+modelURL, "NO_PROXY=127.0.0.1,localhost",
	)
	err = errors.Join(os.Mkdir(w.Dir, 0o700), os.Mkdir(tmp, 0o700),
		w.WriteHome(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"))
	for _, c := range clis {
		err = errors.Join(err, c.setUp(w))
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// newRoot stays out of /tmp, where the CLIs relax their rules, and out of the
// user's home, since they read instructions and settings from parent folders.
func newRoot() (string, error) {
	parent := "/var/tmp"
	if runtime.GOOS == "windows" {
		parent = os.TempDir()
	}
	root, err := os.MkdirTemp(parent, "tasuki-")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(root)
}

// Use puts a version of a CLI, as InstallVersion takes it, first on PATH. It signs an optional one in, and returns the program.
func (w *World) Use(name, version string) (program string, err error) {
	binDir, err := InstallVersion(name, version)
	if err != nil {
		return "", err
	}
	for _, variable := range w.Env {
		if path, is := strings.CutPrefix(variable, "PATH="); is {
			w.Setenv("PATH=" + binDir + string(os.PathListSeparator) + path)
		}
	}
	for _, c := range optionalCLIs {
		if c.name == name {
			err = c.setUp(w)
		}
	}
	return filepath.Join(binDir, name), err
}

// Setenv sets each NAME=value in Env.
func (w *World) Setenv(variables ...string) {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		w.Unsetenv(name)
		w.Env = append(w.Env, variable)
	}
}

// Unsetenv removes a variable from Env, leaving earlier copies of the slice as they were.
func (w *World) Unsetenv(name string) {
	w.Env = slices.DeleteFunc(slices.Clone(w.Env), func(v string) bool { return strings.HasPrefix(v, name+"=") })
}

// WriteHome writes a file below Home, with its folders.
func (w *World) WriteHome(name, content string) error {
	path := filepath.Join(w.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// LogOut takes an agent's made-up credentials away. It changes Env, so read that afterwards.
func (w *World) LogOut(agent string) error {
	for _, c := range clis {
		if c.name == agent && c.logOut != nil {
			return c.logOut(w)
		}
	}
	return fmt.Errorf("the rig cannot log %q out", agent)
}

// Close ends the world's processes and removes its files.
func (w *World) Close() error {
	for _, stray := range w.Strays() {
		if process, err := os.FindProcess(stray.PID); err == nil {
			_ = process.Kill() // It may have just ended.
			_ = process.Release()
		}
	}
	return os.RemoveAll(w.root)
}
