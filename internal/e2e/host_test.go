//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tasuki/internal/e2e/screen"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/host"
	"tasuki/internal/session"
	"tasuki/internal/store"
)

// blocked has the agent run a command that goes on until the project has a file called go.
func (s *scene) blocked(start string) {
	s.on(start, standin.Reply{Call: standin.Run{Command: "touch started; until [ -e go ]; do sleep 0.05; done; echo slow >>ran"}})
}

func (s *scene) noWindow() {
	s.Helper()
	s.eventually("the session has no window", func() bool { return s.latest().Live != nil && s.latest().Live.Windows == 0 })
}

func TestTheWorkOutlivesTheTerminal(t *testing.T) {
	for _, agent := range agentNames {
		t.Run(agent, func(t *testing.T) {
			s := newScene(t)
			s.write("notify.sh", `echo "$TASUKI_SESSION_STATE $TASUKI_SESSION_ID $TASUKI_SESSION_TITLE" >>"$0.log"`)
			s.settings(fmt.Sprintf("notify_command = [\"sh\", %q]\n", s.path("notify.sh")))
			s.blocked("slow")
			s.on("follow-up", standin.Reply{Call: standin.Run{Command: "echo asked >>ran", Ask: true}}, standin.Reply{Text: "Both are done."})
			w := s.open("--mode", "full", "--agent", agent, "slow $(touch title)")
			s.becomes("started", "")
			w.enter("follow-up")
			w.see("queued ❯ follow-up")
			w.HangUp()
			s.noWindow()
			s.write("go", "")

			// Full mode has ended with the turn, so the follow-up asks, and waits.
			id := s.latest().ID
			s.becomes("notify.sh.log", "permission "+id+" slow $(touch title)\n")
			s.equal("what has run", s.file("ran")+s.file("title"), "slow\n(missing)")
			s.contains("the list", s.tasuki("sessions"), "Permission")
			w = s.open()
			w.see("1 other session waits (ctrl+])")
			w.Press("ctrl+]")
			w.accept("Allow once")
			w.see("Both are done.")
			w.status("Completed")
			w.exit()
			s.nothingLeft()
			s.equal("what has run", s.file("ran"), "slow\nasked\n")
			s.open("--continue").once("❯ slow", "Done.", "❯ follow-up", "Both are done.")
		})
	}
}

func TestALimitIsWaitedOutWithNoWindow(t *testing.T) {
	s := newScene(t)
	s.script("limit", func(standin.Request) standin.Reply {
		s.model.Resets = time.Now().Add(6 * time.Second)
		return standin.Reply{Fail: standin.UsageLimit}
	})
	w := s.open("--agent", "codex", "limit")
	w.accept("Wait")
	w.see("Codex goes on at")
	w.kill()
	s.contains("the reply", s.tasuki("wait", s.latest().ID), "Codex heard "+goOn)
	s.nothingLeft()
}

func TestTwoWindowsOnOneSession(t *testing.T) {
	s := newScene(t)
	held, release := s.hold()
	s.on("slow", standin.Reply{Text: "Streaming.\n\n", Hold: held})
	s.on("flood", standin.Reply{Text: strings.Repeat("A line of the flood.\n\n", 20_000) + "The end of it."})
	office := s.open("--agent", "codex", "slow")
	office.see("Streaming.")
	home := s.open("--continue")
	home.once("❯ slow", "Streaming.")
	home.status("Running")
	s.contains("the error of run", s.pipe("", "run", "--continue", "third wheel").stderr, "in use in another window")
	office.Type("half a thought")
	home.enter("from home")
	office.see("queued ❯ from home", "│ half a thought")
	release()
	office.see("Codex heard from home.")

	s.must(office.Signal(syscall.SIGSTOP))
	home.enter("flood")
	home.see("The end of it.")
	home.say("while the office sleeps")
	s.must(office.Signal(syscall.SIGCONT))
	office.once("The end of it.", "Codex heard while the office sleeps.", "│ half a thought")

	home.Type("another")
	home.see("│ another")
	office.HangUp()
	home.HangUp()
	s.nothingLeft()
	s.open("--continue").once("half a thought", "another")
}

func TestAKilledHostTakesItsCommandsWithIt(t *testing.T) {
	for _, agent := range agentNames {
		t.Run(agent, func(t *testing.T) {
			s := newScene(t)
			s.on("go", standin.Reply{Call: standin.Run{Command: "trap '' TERM HUP; setsid sleep 601 & touch started; sleep 602"}})
			w := s.open("--mode", "full", "--agent", agent, "go")
			s.becomes("started", "")
			w.enter("queued")
			w.see("queued ❯ queued")
			s.killHosts()
			w.see("ended unexpectedly", "held ❯ queued")
			s.eventually("its commands have gone", func() bool { return len(s.processes("sleep 60")) == 0 })
			w.Press("enter")
			w.answered("queued")
		})
	}
}

func TestWhatHasDetachedItselfIsListedAndLeftAlone(t *testing.T) {
	for _, agent := range agentNames {
		t.Run(agent, func(t *testing.T) {
			s := newScene(t)
			w := s.open("--mode", "full", "--agent", agent)
			w.shell("start", "setsid nohup sleep 601 >/dev/null 2>&1 & setsid -f sleep 602 >/dev/null 2>&1; sleep 0.2")
			w.see("2 tasks (/tasks)")
			w.enter("/agent " + agentNames[(slices.Index(agentNames, agent)+1)%3])
			w.see("Detached, and left running: sleep 60")
			w.exit()
			w.see("left running: sleep 601", "left running: sleep 602")
			s.eventually("only they are left", func() bool { return len(s.Strays()) == 2 && len(s.processes("sleep 60")) == 2 })

			w = s.open("--continue")
			w.enter("/tasks")
			w.choose("sleep 602")
			w.gone("sleep 602  ")
			s.equal("what is left", fmt.Sprint(len(s.processes("sleep 601")), len(s.processes("sleep 602"))), "1 0")
		})
	}
}

func TestDetachWaitAndStop(t *testing.T) {
	s := newScene(t)
	s.blocked("slow")
	s.on("asks", standin.Reply{Call: standin.Run{Command: "touch denied", Ask: true}})
	s.on("Nobody", standin.Reply{Text: "Done."})
	s.on("limit", standin.Reply{Fail: standin.UsageLimit})
	detach := func(args ...string) string {
		return strings.TrimSpace(s.tasuki(append([]string{"run", "--detach", "--agent", "codex"}, args...)...))
	}
	id := detach("--mode", "full", "slow")
	s.becomes("started", "")
	s.contains("the error of run", s.pipe("", "run", "--resume", id, "meanwhile").stderr, "still at work")
	s.contains("what stop says", s.pipe("", "stop", id).stderr, "stopped "+id)
	s.equal("the exit code after a stop", s.pipe("", "wait", id).exit, 130)
	s.nothingLeft()

	s.equal("the id", detach("--resume", id, "asks"), id)
	denied := s.pipe("", "wait", id)
	s.equal("the reply and the file", denied.stdout+s.file("denied"), "Done.\n(missing)")
	s.contains("what wait says", denied.stderr, "touch denied")
	s.contains("the result", s.tasuki("wait", "--json", id), `"type":"result"`, `"denials":1`)
	s.equal("the exit code at a limit", s.pipe("", "wait", detach("limit")).exit, 4)
	s.must(s.LogOut("claude"))
	s.equal("the exit code with no login", s.pipe("", "wait", detach("--agent", "claude", "hello")).exit, 3)
	s.contains("the advice", s.pipe("", "stop", "the", "server").stderr, "put -- in front")
	s.nothingLeft()
}

func TestAScriptsSessionCanBeWatchedAndStopped(t *testing.T) {
	s := newScene(t)
	s.blocked("slow")
	script := s.command("run", "--trust", "--mode", "full", "--agent", "codex", "slow")
	s.must(script.Start())
	s.becomes("started", "")
	w := s.open("--continue")
	w.see("❯ slow", "tasuki run holds this session")
	w.enter("refused")
	w.see("│ refused")
	s.tasuki("stop", s.latest().ID)
	_ = script.Wait() // Its exit code is checked below.
	s.equal("the script's exit code", script.ProcessState.ExitCode(), 130)
	w.gone("tasuki run holds")
	w.see("Codex · ", " · ask")
	w.Press("enter")
	w.answered("refused")
}

func TestRunTakesOverFromAHostThatOnlyTasksKeep(t *testing.T) {
	s := newScene(t)
	s.on("serve", standin.Reply{Call: standin.Run{Command: "sleep 601", Background: true}})
	id := strings.TrimSpace(s.tasuki("run", "--detach", "--mode", "full", "--agent", "claude", "serve"))
	s.tasuki("wait", id)
	s.equal("its tasks", s.latest().Live.Tasks, 1)
	s.equal("the reply", s.tasuki("run", "--continue", "next"), "Claude heard next.\n")
	s.contains("the transcript", s.tasuki("export", id), "tasks ended")
	s.nothingLeft()
}

func TestWindowsFindOneHost(t *testing.T) {
	s := newScene(t)
	data := filepath.Join(s.Home, strings.Repeat("a long name ", 12))
	s.Setenv("TASUKI_HOME=" + data)
	s.tasuki("run", "--trust", "--agent", "codex", "first")
	folder := store.Open(data).Session(s.sessions()[0].ID)
	stale, err := host.Listen(store.Open(data), folder)
	s.must(errors.Join(err, stale.Close()))

	var windows []*window
	for range 3 {
		windows = append(windows, s.launch(100, 30, []string{"--continue"}))
	}
	s.eventually("all are on one host", func() bool { return folder.Live() != nil && folder.Live().Windows == 3 })
	windows[0].say("second")
	windows[2].once("Codex heard first.", "Codex heard second.")
	info, err := os.Stat(filepath.Dir(folder.SocketPath()))
	s.must(err)
	s.equal("the hosts, and the mode of the socket's folder", fmt.Sprint(len(s.processes(hostCommand)), info.Mode().Perm()), "1 -rwx------")
}

func TestAHostOfAnotherVersion(t *testing.T) {
	s := newScene(t)
	s.tasuki("run", "--trust", "--agent", "codex", "first")
	manager := &session.Manager{Store: s.store()}
	other, err := manager.Hold(session.Launch{ID: s.latest().ID})
	s.must(err)
	keeper, err := other.Attach(s.Context(), session.Attachment{})
	s.must(err)
	listener, err := host.Listen(manager.Store, other.Folder())
	s.must(err)
	go host.Server{Session: other, Version: "v0.0.1"}.Serve(listener)

	w := s.launch(100, 30, []string{"--continue"})
	w.see("Codex heard first.", "another version of tasuki (v0.0.1) runs this session")
	s.must(keeper.Close())
	w.gone("another version")
	w.say("second")
}

func TestAWindowLeavesWithItsTerminalThoughNoSignalReachesIt(t *testing.T) {
	s := newScene(t)
	wrapper := exec.Command("/bin/sh", "-c", `trap : HUP; "$0" --trust; true`, binary)
	wrapper.Dir, wrapper.Env = s.Dir, s.Env
	terminal, err := screen.Start(wrapper, 100, 30)
	s.must(err)
	s.Cleanup(terminal.Close)
	w := &window{terminal, s}
	w.ready()
	w.Type("half a thought")
	w.see("half a thought")
	w.HangUp()
	s.nothingLeft()
	s.open("--continue").see("│ half a thought")
}
