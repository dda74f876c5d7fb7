package codex

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/crash"
)

// Codex's hook is a program. Ours is tasuki itself, which passes Codex's input
// through a socket to the run, and prints the answer.
const (
	hookFlag    = "--codex-hook"
	hookPass    = "pass"    // Any other answer refuses the call, and so does none.
	hookRefusal = "refuse " // The reason follows it.
	hookTimeout = 20 * 24 * time.Hour

	// A socket's path has 104 bytes at most on macOS, and 108 on Linux.
	maxSocketPath = 100
)

// hookSource is the made-up path by which Codex names a thread's own config.
var hookSource = sessionFlagsPath(runtime.GOOS)

// hookKey is Codex's name for the first hook in that config.
var hookKey = hookSource + ":pre_tool_use:0:0"

func sessionFlagsPath(goos string) string {
	if goos == "windows" { // The drive is C, wherever Codex runs.
		return `C:\<session-flags>\config.toml`
	}
	return "/<session-flags>/config.toml"
}

// RunIfHook does not return if Codex has started this program as its hook. Any
// program that starts Codex through this package calls it first.
func RunIfHook() {
	if len(os.Args) != 3 || os.Args[1] != hookFlag {
		return
	}
	if err := relay(os.Args[2], os.Stdin); err != nil {
		if runtime.GOOS == "windows" { // PowerShell would turn the status into 1.
			reason, _ := json.Marshal(err.Error())
			fmt.Printf(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":%s}}`, reason)
			os.Exit(0)
		}
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2) // Any other status would let the call run.
	}
	os.Exit(0)
}

// relay returns nil only if the run lets the call go on. An error is for the model to read.
func relay(socket string, input io.Reader) error {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return fmt.Errorf("the call could not be checked: %w", err)
	}
	defer conn.Close()
	_, _ = io.Copy(conn, input) // If the input does not arrive, the run does not pass the call.
	answer, _ := io.ReadAll(conn)
	switch text := strings.TrimSpace(string(answer)); text {
	case hookPass:
		return nil
	case "":
		return errors.New("the call could not be checked")
	default:
		return errors.New(strings.TrimPrefix(text, hookRefusal))
	}
}

// A hookServer is the run's end of the hook: a socket in a folder that only this user can enter.
type hookServer struct {
	dir, command string
	listener     net.Listener
	workers      sync.WaitGroup
}

func listenForHooks() (*hookServer, error) {
	parent := os.TempDir()
	tooLong := len(parent)+len("/tasuki-4294967295/gate") > maxSocketPath
	if runtime.GOOS != "windows" && (tooLong || !filepath.IsAbs(parent)) {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "tasuki-")
	if err != nil {
		return nil, err
	}
	h, socket := &hookServer{dir: dir}, filepath.Join(dir, "gate")
	program, err := ownProgram(dir)
	if err == nil {
		h.listener, err = net.Listen("unix", socket)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	h.command = hookCommand(program, socket)
	return h, nil
}

// ownProgram returns a path that leads to this very program after an upgrade has replaced its file.
func ownProgram(dir string) (string, error) {
	running := fmt.Sprintf("/proc/%d/exe", os.Getpid())
	if _, err := os.Stat(running); err == nil {
		return running, nil
	}
	path, err := os.Executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", err
	}
	kept := filepath.Join(dir, filepath.Base(path))
	if runtime.GOOS == "windows" {
		return path, nil
	}
	if err := os.Link(path, kept); err != nil {
		return path, nil // A later release takes the same flag.
	}
	return kept, nil
}

// hookCommand turns any failure of the program into a refusal. Codex gives the
// line to the user's shell, which need not be a POSIX one.
func hookCommand(program, socket string) string {
	if runtime.GOOS == "windows" {
		// To PowerShell, a line that begins with a quoted path is a string. This one is a command to it, and to cmd.exe.
		return fmt.Sprintf(`cmd /d /c call "%s" %s "%s"`, program, hookFlag, socket)
	}
	const script = `"$0" "$@" && exit; [ $? = 2 ] || echo "the call could not be checked" >&2; exit 2`
	quote := agents.ShellQuote
	return "/bin/sh -c " + quote(script) + " " + quote(program) + " " + hookFlag + " " + quote(socket)
}

// config gives the hook with its hash, without which Codex skips it in silence.
// The fields are in the order in which Codex hashes them.
func (h *hookServer) config() hooksConfig {
	group := hookGroup{Matcher: ".*", Hooks: []hookHandler{{Command: h.command, Timeout: int(hookTimeout.Seconds()), Type: "command"}}}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct { // These types always encode.
		Event string `json:"event_name"`
		hookGroup
	}{"pre_tool_use", group})
	hash := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSpace(text.String()))))
	return hooksConfig{PreToolUse: []hookGroup{group}, State: map[string]hookState{hookKey: {Hash: hash, Enabled: true}}}
}

// A hookCall is one run of the hook, which waits for its answer.
type hookCall struct {
	hookInput
	answer func(refusal string)
}

// serve hands over each call, and reports when its hook has gone, with or without an answer.
func (h *hookServer) serve(called, gone func(*hookCall)) {
	h.workers.Go(crash.Guard(func() {
		for {
			conn, err := h.listener.Accept()
			if err != nil {
				h.listener.Close() // Later hooks then refuse at once.
				return
			}
			h.workers.Go(crash.Guard(func() { serveHook(conn, called, gone) }))
		}
	}))
}

func serveHook(conn net.Conn, called, gone func(*hookCall)) {
	defer conn.Close()
	const inputTimeout = 10 * time.Second // Codex has already written the input.
	_ = conn.SetReadDeadline(time.Now().Add(inputTimeout))
	reader, call := bufio.NewReader(conn), &hookCall{}
	if err := json.NewDecoder(reader).Decode(&call.hookInput); err != nil {
		return
	}
	_ = conn.SetReadDeadline(time.Time{})

	answers, left := make(chan string, 1), make(chan struct{})
	call.answer = func(refusal string) { answers <- refusal }
	called(call)
	go func() {
		defer close(left)
		_, _ = io.Copy(io.Discard, reader) // It ends when either side closes.
	}()
	select {
	case refusal := <-answers:
		answer := hookPass
		if refusal != "" {
			answer = hookRefusal + refusal
		}
		_, _ = io.WriteString(conn, answer) // A hook that has left refuses.
	case <-left:
		gone(call)
	}
}

// close waits until every call has been answered or its hook has ended.
func (h *hookServer) close() {
	h.listener.Close()
	h.workers.Wait()
	_ = os.RemoveAll(h.dir) // It holds nothing of value.
}
