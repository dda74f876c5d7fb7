package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// These tests run on every system. The test program stands in for tasuki and, under another name, for an agent.
func TestMain(m *testing.M) {
	switch {
	case slices.Contains(os.Args, "--acp"):
		playAgent()
	case os.Getenv("TASUKI_HOME") != "" && os.Getenv("BE_TASUKI") != "":
		main()
	default:
		os.Exit(m.Run())
	}
}

// playAgent answers each prompt with its own arguments and the prompt's last word.
func playAgent() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var call struct {
			ID     json.RawMessage
			Params struct{ Prompt []struct{ Text string } }
		}
		if json.Unmarshal(lines.Bytes(), &call) != nil || call.ID == nil {
			continue
		}
		for _, block := range call.Params.Prompt {
			reply := strings.Join(os.Args[1:], " ") + ": " + block.Text[strings.LastIndexAny(block.Text, " \n")+1:]
			fmt.Printf(`{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":%q}}}}`+"\n", reply)
		}
		fmt.Printf(`{"id":%s,"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true},"sessionId":"s","stopReason":"end_turn"}}`+"\n", call.ID)
	}
}

// A system is an empty home in which npm has installed the agent as qwen.
type system struct {
	*testing.T
	self, root string
	dir        string // where tasuki runs
}

func newSystem(t *testing.T) *system {
	self, err := os.Executable()
	s := &system{T: t, self: self}
	s.must(err)
	s.root, err = os.MkdirTemp("", "t") // The path of a socket has to be short.
	s.must(err)
	t.Cleanup(func() { os.RemoveAll(s.root) })
	s.write("project/a.txt", "")
	s.dir = filepath.Join(s.root, "project")
	if runtime.GOOS != "windows" {
		s.write("bin/qwen", "#!/bin/sh\nexec '"+self+"' \"$@\"\n")
		return s
	}
	program, err := os.ReadFile(self)
	s.must(err)
	s.write("bin/node_modules/qwen/qwen.exe", string(program))
	s.write("bin/qwen.cmd", "@ECHO off\r\nSET dp0=%~dp0\r\n\"%dp0%\\node_modules\\qwen\\qwen.exe\"   %*\r\n")
	return s
}

func (s *system) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *system) write(name, content string) {
	path := filepath.Join(s.root, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(content), 0o700))
}

func (s *system) tasuki(args ...string) string {
	s.Helper()
	output, said, exit := s.try(args...)
	if exit != 0 {
		s.Fatalf("tasuki %q: exit %d\n%s%s", args, exit, output, said)
	}
	return output
}

// says checks the exit code, and that the output or the errors hold a text.
func (s *system) says(want string, wantExit int, args ...string) {
	s.Helper()
	if output, said, exit := s.try(args...); exit != wantExit || !strings.Contains(output+said, want) {
		s.Errorf("tasuki %q: exit %d\n%s%s\nwant exit %d and %q", args, exit, output, said, wantExit, want)
	}
}

func (s *system) try(args ...string) (stdout, stderr string, exit int) {
	s.Helper()
	cmd := exec.Command(s.self, args...)
	cmd.Dir = s.dir
	cmd.Env = []string{"BE_TASUKI=1", "GORACE=atexit_sleep_ms=0", "PATH=" + filepath.Join(s.root, "bin"), "TASUKI_HOME=" + filepath.Join(s.root, "data")}
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP"} {
		cmd.Env = append(cmd.Env, name+"="+s.root)
	}
	var said strings.Builder
	cmd.Stderr = &said
	output, err := cmd.Output()
	if cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return strings.TrimSpace(string(output)), said.String(), cmd.ProcessState.ExitCode()
}

func (s *system) want(got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAgentOnPathNeedsNoSettings(t *testing.T) {
	s := newSystem(t)
	s.want(s.tasuki("run", "--trust", "--agent", "qwen", "hello"), "--acp: hello")
	s.want(s.tasuki("run", "--continue", "again"), "--acp: again")
	report := s.tasuki("doctor")
	if !strings.Contains(report, "Qwen") || strings.Contains(report, "Gemini") {
		t.Errorf("doctor should name Qwen, which is installed, and not Gemini:\n%s", report)
	}
}

func TestArgumentsStayText(t *testing.T) {
	s := newSystem(t)
	const argument = `--settings={"a":"b & echo %PATH% ^ c"}`
	s.write("data/config.toml", "[agents.mine]\ncommand = 'qwen'\nargs = ['"+argument+"', '--acp']\n")
	s.want(s.tasuki("run", "--trust", "--agent", "mine", "hello"), argument+" --acp: hello")
}

func TestATurnInAHost(t *testing.T) {
	s := newSystem(t)
	listener, err := net.Listen("unix", filepath.Join(s.root, "trial"))
	if err != nil {
		t.Skip("this system has no Unix sockets, as under Wine 8:", err)
	}
	listener.Close()
	id := s.tasuki("run", "--detach", "--trust", "--agent", "qwen", "hello")
	s.want(s.tasuki("wait", id), "--acp: hello")
	s.tasuki("stop", "--all")
}
