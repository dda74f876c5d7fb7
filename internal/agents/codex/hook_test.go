//go:build unix

package codex

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAnAnswerLetsACallThrough(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	server, err := listenForHooks()
	if err != nil {
		t.Fatal(err)
	}
	server.serve(func(call *hookCall) { call.answer(call.Tool) }, func(*hookCall) {})
	if info, err := os.Stat(server.dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder is not private: %v", err)
	}
	socket := server.listener.Addr().String()
	for input, want := range map[string]string{`{}`: "", `{"tool_name":"pass"}`: "pass", `{"tool_name":"no"}`: "no", `junk`: "the call could not be checked"} {
		if err := relay(socket, strings.NewReader(input)); (err == nil) != (want == "") || err != nil && err.Error() != want {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
	server.close()
	if _, err := os.Stat(server.dir); err == nil || relay(socket, strings.NewReader(`{}`)) == nil {
		t.Error("the socket has outlived its run")
	}
}

func TestAFailureOfTheProgramRefuses(t *testing.T) {
	for program, want := range map[string]int{"true": 0, "false": 2, "/no/it's gone": 2} {
		cmd := exec.Command("/bin/sh", "-c", hookCommand(program, "socket"))
		output, _ := cmd.CombinedOutput() // The status is checked below.
		if got := cmd.ProcessState.ExitCode(); got != want || (len(output) > 0) != (want == 2) {
			t.Errorf("%s: got the status %d and %q, want %d", program, got, output, want)
		}
	}
}
