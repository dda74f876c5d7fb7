//go:build linux

package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// A runEvent is a line of `tasuki run --json`, as docs/scripting.md gives it.
type runEvent struct {
	Type, Agent, Text, Session, Dir, Status string
	Block, Exit                             int
	Tool                                    struct{ Kind, Target, State string }
	Request                                 struct{ Kind, Command string }
	Notice                                  struct{ Kind string }
}

func (s *scene) runEvents(output string) (events []runEvent, last runEvent) {
	s.Helper()
	for line := range strings.Lines(output) {
		last = runEvent{}
		s.must(json.Unmarshal([]byte(line), &last))
		events = append(events, last)
	}
	s.equal("the last event", last.Type, "result")
	return events, last
}

// refused checks that a command failed with one line on stderr, and nothing on stdout.
func (s *scene) refused(r result, exit int, line string) {
	s.Helper()
	s.contains("the error", r.stderr, line)
	s.equal("the number of lines in "+r.stderr, strings.Count(r.stderr, "\n"), 1)
	s.equal("the output beside "+r.stderr, r.stdout, "")
	s.equal("the exit code of "+r.stderr, r.exit, exit)
}

func TestRunPrintsOnlyTheReplyAndDeniesWhatItWouldAsk(t *testing.T) {
	s := newScene(t)
	s.write(".claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch hooked"}]}]}}`)
	s.on("why",
		standin.Reply{Reasoning: "Hmm.", Text: "見てみます。", Chunk: 2, Call: standin.Run{Command: "touch made", Ask: true}},
		standin.Reply{Call: standin.Question{Questions: []chat.Question{{Text: "Which one?", Options: []chat.Option{{Label: "A"}, {Label: "B"}}}}}},
		standin.Reply{Text: "It is \x1b[1mrounding."})

	r := s.pipe("\ufeffpanic: 合計\r\n\tinvoice.go:42\r\n", "run", "why", "this?")
	s.equal("the exit code", r.exit, 0)
	s.equal("stdout", r.stdout, "見てみます。\n\nIt is \x1b[1mrounding.\n")
	s.equal("stderr", r.stderr, `tasuki: this folder is not trusted, so its own agent settings are off; --trust turns them on
tasuki: denied, with nobody to ask (see --mode): touch made
tasuki: declined a question, with nobody to ask: Which one?
`)
	s.equal("the prompt", s.turns()[0].Prompt, "why this?\n\npanic: 合計\n\tinvoice.go:42\n")
	s.equal("the files", s.file("made")+s.file("hooked"), "(missing)(missing)")
	_, answered, err := s.store().Trust(s.Dir)
	s.must(err)
	s.equal("the trust question's being answered", answered, false)

	id := s.sessions()[0].ID
	s.contains("the Markdown", s.tasuki("export", strings.ToUpper(id[:3])), "# why this?", "Claude", "panic: 合計\n\tinvoice.go:42\n", "␛[1mrounding")
	var export struct{ Blocks []*chat.Block }
	s.must(json.Unmarshal([]byte(s.tasuki("export", id, "--format", "JSON")), &export))
	s.equal("the paste", export.Blocks[0].Segments[1], chat.Paste(1, "panic: 合計\n\tinvoice.go:42\n"))
}

// Codex takes the reason for a denial as a new message, to which this model asks again.
func TestRunEndsThoughTheModelAsksAgainAfterEachReason(t *testing.T) {
	s := newScene(t)
	s.on("", standin.Reply{Call: standin.Run{Command: "touch made", Ask: true}})
	r := s.pipe("", "run", "--trust", "--agent", "codex", "go")
	s.equal("the reply", r.stdout, "Done.\n")
	s.equal("the denials", strings.Count(r.stderr, "denied"), 2)
}

func TestRunEventsAreTheSameForEveryAgent(t *testing.T) {
	for _, agent := range agentNames {
		t.Run(agent, func(t *testing.T) {
			s := newScene(t)
			s.on("work",
				standin.Reply{Text: "First.", Chunk: 2, Call: standin.Write{Path: s.path("a.txt"), Content: "a\n"}},
				standin.Reply{Call: standin.Run{Command: "unlink ../a.txt", Ask: true}})
			s.on("Nobody", standin.Reply{Text: "Done."})

			r := s.pipe("", "run", "--json", "--trust", "--mode", "EDITS", "--agent", strings.ToUpper(agent), "work")
			events, last := s.runEvents(r.stdout)
			var story []string
			for _, e := range events {
				s.equal("the agent of "+e.Type, e.Agent, agent)
				switch {
				case e.Type == "text":
					story = append(story, e.Text)
				case e.Type == "tool" && e.Tool.State != "running":
					story = append(story, "<"+e.Tool.Kind+" "+e.Tool.State+">")
				case e.Type == "denied", e.Type == "turn":
					story = append(story, "<"+strings.TrimSpace(e.Type+" "+e.Request.Command)+">")
				}
			}
			s.equal("the events", strings.Join(slices.Compact(story), ""), "<turn>First.<edit done><denied unlink ../a.txt><run denied>Done.")
			s.equal("the result", last, runEvent{Type: "result", Agent: agent, Session: s.sessions()[0].ID, Dir: s.Dir, Status: "completed"})
			s.equal("stderr", r.stderr, "")
			s.equal("the file", s.file("a.txt"), "a\n")
		})
	}
}

func TestRunPrintsARetriedStreamOnce(t *testing.T) {
	s := newScene(t)
	var calls atomic.Int32
	s.script("tell", func(standin.Request) standin.Reply {
		if calls.Add(1)%2 == 1 {
			return standin.Reply{Text: "One, two, ", Fail: standin.BrokenStream}
		}
		return standin.Reply{Text: "One, two, three.", Chunk: 3}
	})
	s.equal("the run", s.pipe("tell", "run", "--trust", "--agent", "codex", "-"), result{stdout: "One, two, three.\n"})
	s.equal("the calls", calls.Load(), int32(2))

	events, _ := s.runEvents(s.tasuki("run", "--json", "--agent", "codex", "tell"))
	blocks := map[int]string{}
	for _, e := range events {
		switch e.Type {
		case "text":
			blocks[e.Block] += e.Text
		case "retract":
			s.equal("the retracted text", blocks[e.Block], "One, two, ")
			delete(blocks, e.Block)
		}
	}
	s.equal("the text that stands", strings.Join(slices.Collect(maps.Values(blocks)), "|"), "One, two, three.")
}

func TestRunOnATerminalAndInAWorktree(t *testing.T) {
	s := newScene(t)
	s.repository()
	s.refused(s.pipe("", "run", "--worktree", "work"), 1, "add --trust")
	s.on("work", standin.Reply{Text: "First\x1b]0;owned\a.", Call: standin.Run{Command: "touch made"}})

	w := s.launch(200, 20, []string{"run", "--worktree", "--trust", "--mode", "full", "--agent", "codex", "work"})
	w.ended(0)
	id := s.sessions()[0].ID
	w.see("tasuki: Codex · full · "+id, "First]0;owned.\n✓ Run", "touch made", "Done.\ntasuki: the work is on the branch tasuki/"+id)
	s.equal("the window's title", w.Title(), "")
	s.equal("the file in the project", s.file("made"), "(missing)")
	_, err := os.Stat(s.store().Dir() + "/worktrees/" + id + "/made")
	s.must(err)
}

func TestRunExitCodesAndTheFallback(t *testing.T) {
	s := newScene(t)
	s.script("work", func(r standin.Request) standin.Reply {
		if r.Agent == "codex" {
			return standin.Reply{Fail: standin.UsageLimit}
		}
		return standin.Reply{Text: "Grok has done it."}
	})
	s.on("The last turn was cut off", standin.Reply{Text: "Grok has done it."})
	s.on("break", standin.Reply{Fail: standin.ServerError})
	codex := func(args ...string) result {
		return s.pipe("", append([]string{"run", "--trust", "--agent", "codex"}, args...)...)
	}

	s.refused(codex("work"), 4, "or hand over with --continue --agent NAME")
	r := codex("--json", "break")
	_, last := s.runEvents(r.stdout)
	s.equal("the result", [4]any{r.exit, last.Exit, last.Status, last.Notice.Kind}, [4]any{1, 1, "failed", "server_error"})

	s.settings(`fallback = ["grok"]`)
	r = codex("work")
	s.equal("the exit code and the reply", [2]any{r.exit, r.stdout}, [2]any{0, "Grok has done it.\n"})
	s.contains("stderr", r.stderr, "Codex has reached its usage limit (resets ", "; Grok carries on from here")

	s.must(s.LogOut("codex"))
	s.refused(codex("hello"), 3, "Codex is not signed in; open tasuki and type /login codex")
}

func TestRunEndsCleanlyInMidReply(t *testing.T) {
	for name, c := range map[string]struct {
		cut  func(*exec.Cmd, io.Closer) error
		exit int
	}{
		"a closed pipe": {func(_ *exec.Cmd, pipe io.Closer) error { return pipe.Close() }, 141},
		"SIGINT":        {func(cmd *exec.Cmd, _ io.Closer) error { return cmd.Process.Signal(os.Interrupt) }, 130},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.on("tell", standin.Reply{Text: strings.Repeat("On and on.\n", 10_000), Chunk: 11, Pace: 10 * time.Millisecond})
			var stderr strings.Builder
			cmd := s.command("run", "--trust", "--agent", "codex", "tell")
			pipe, err := cmd.StdoutPipe()
			s.must(err)
			cmd.Stderr = &stderr
			s.must(cmd.Start())
			_, err = bufio.NewReader(pipe).ReadString('\n')
			s.must(err)

			s.must(c.cut(cmd, pipe))
			_ = cmd.Wait() // The exit code says more.
			s.equal("the exit code", cmd.ProcessState.ExitCode(), c.exit)
			s.equal("the processes left", len(s.Strays()), 0)
			saved := s.sessions()[0]
			s.equal("the status", saved.Status, chat.StatusInterrupted)
			s.contains("the saved reply", s.tasuki("export", saved.ID), "On and on.")
			s.equal("stderr", stderr.String(), map[int]string{130: "tasuki: interrupted; to carry on, use --resume " + saved.ID + "\n"}[c.exit])
		})
	}
}
