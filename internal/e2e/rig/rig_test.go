//go:build unix

package rig

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func newWorld(t *testing.T) *World {
	t.Helper()
	model := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(model.Close)
	w, err := NewWorld(model.URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return w
}

func (w *World) shell(line string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	return cmd
}

func TestEachNameRunsThePinnedVersion(t *testing.T) {
	w := newWorld(t)
	for _, c := range clis {
		version := c.pin[strings.LastIndex(c.pin, "@")+1:]
		if output, err := w.shell(c.name + " --version").CombinedOutput(); err != nil || !strings.Contains(string(output), version) {
			t.Errorf("%s --version = %q, %v; want %s", c.name, output, err, version)
		}
	}
}

func TestCloseEndsOnlyItsOwnProcesses(t *testing.T) {
	w, other := newWorld(t), newWorld(t)
	reader := w.shell("echo; read never")
	if _, err := reader.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	ready, err := reader.StdoutPipe()
	if err = errors.Join(err, reader.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if err := other.Close(); err != nil {
		t.Fatal(err)
	}
	if strays := w.Strays(); len(strays) != 1 || strays[0].PID != reader.Process.Pid {
		t.Errorf("strays = %v, want process %d alone", strays, reader.Process.Pid)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if err := reader.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Errorf("the process ended with %v, want it killed", err)
	}
	if _, err := os.Stat(w.Home); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the home is still there: %v", err)
	}
}
