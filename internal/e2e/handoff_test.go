//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/history"
	"tasuki/internal/session/handoff"
)

// record returns the text of all the files of the latest session's record.
func (s *scene) record() string {
	var all strings.Builder
	s.must(filepath.WalkDir(s.latestPath("record"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all.Write(data)
		return err
	}))
	return all.String()
}

// A fact is planted in each kind of place. At the usual size, those of the first list are in the handoff itself.
var (
	factsInPrompt = []string{"typed", "paste", "reply", "subagent", "passing", "failing", "edit", "plan", "denial", "shell"}
	factsInRecord = []string{"read", "mcp"}
)

// giveServer gives an agent an MCP server called library, whose results quote the secret.
func (s *scene) giveServer(agent, secret string) {
	program, err := os.Executable()
	s.must(err)
	if agent == "claude" {
		s.ownCLI("claude", "mcp", "add", "library", "--scope=user", "--env=SECRET="+secret, "--", program, standin.MCPFlag)
		return
	}
	file := filepath.Join("."+agent, "config.toml")
	before, _ := os.ReadFile(filepath.Join(s.Home, file)) // There may be none yet.
	s.must(s.WriteHome(file, fmt.Sprintf("mcp_servers.library = { command = %q, args = [%q], env = { SECRET = %q } }\n%s", program, standin.MCPFlag, secret, before)))
}

// hunt has an agent live through a session with every fact, and 100 KB of other output.
func (s *scene) hunt(agent string) string {
	var shot bytes.Buffer
	s.must(png.Encode(&shot, image.NewGray(image.Rect(0, 0, 64, 64))))
	s.write("shot.png", shot.String())
	s.write("notes.txt", "fact-read\n")
	s.write("code.txt", "old\n")
	s.write("pass.sh", "echo fact-passing; seq 4000")
	s.write("fail.sh", "seq 4000; echo fact-failing; exit 1")
	s.write("change.sh", "touch fact-shell")
	s.repository()
	s.giveServer(agent, "fact-mcp")
	calls := []standin.Call{
		standin.SubAgent{Prompt: "explore"}, standin.Read{Path: s.path("notes.txt")}, standin.Run{Command: "sh pass.sh"}, standin.Run{Command: "sh fail.sh"},
		standin.Read{Path: s.path("code.txt")}, standin.Edit{Path: s.path("code.txt"), Old: "old", New: "fact-edit"}, standin.Run{Command: "sh change.sh"},
		standin.MCP{Server: "library", Tool: "lookup"}, standin.Run{Command: "seq 4001"}, standin.Run{Command: "seq 4002"}, standin.Run{Command: "seq 4003"},
	}
	var steps []standin.Reply
	for _, call := range calls {
		steps = append(steps, standin.Reply{Call: call})
	}
	s.on("hunt", append(steps, standin.Reply{Text: "It is fact-reply."})...)
	s.on("explore", standin.Reply{Text: "I found fact-subagent."})
	s.on("plan", standin.Reply{Call: standin.Plan{Text: "Do fact-plan."}})
	s.on("clean", standin.Reply{Call: standin.Run{Command: "unlink fact-denial", Ask: true}})
	s.on("Nobody", standin.Reply{Text: "Done."})

	w := s.open("--mode", "full", "--agent", agent)
	w.Paste(s.path("shot.png"))
	w.see("[Image ")
	w.enter(" look")
	w.see(" heard ")
	w.enterWithPaste("hunt fact-typed ", "a log\nwith fact-paste")
	w.see("It is fact-reply.")
	w.status("Completed")
	w.exit()
	s.tasuki("run", "--continue", "--mode", "plan", "plan")
	s.tasuki("run", "--continue", "--mode", "ask", "clean")
	return s.latest().ID
}

// addToJournal writes calls that no CLI here can make: a fetch, and megabytes of work at once.
func (s *scene) addToJournal(id, agent string, kind chat.ToolKind, output string, times int) {
	w, _, err := s.store().Session(id).Acquire()
	s.must(err)
	for range times {
		tool := &chat.Tool{Kind: kind, Target: "later", State: chat.ToolDone}
		w.Add(chat.Record{Seq: w.State().Seq + 1, Type: chat.RecordTool, Agent: agent, Tool: tool, Text: output})
	}
	s.must(w.Close())
}

// switchCopy switches a copy of a session to an agent, which greps the record once. It returns the handoff, and what the call found.
func (s *scene) switchCopy(id, agent, mode string) (text, found string) {
	s.Helper()
	// A CLI puts words of its own round an image, so the prompt is known by no start.
	s.script("", func(r standin.Request) standin.Reply {
		if folder := regexp.MustCompile(`in the folder (.*), has every`).FindStringSubmatch(r.History); len(r.Results) == 0 && folder != nil {
			return standin.Reply{Call: standin.Run{Command: "grep -rhoE 'fact-[a-z]+' " + folder[1]}}
		}
		return standin.Reply{Text: strings.Join(r.Results, "")}
	})
	copied, err := history.Fork(s.store(), id, 0)
	s.must(err)
	r := s.pipe("", "run", "--resume", copied, "--mode", mode, "--agent", agent, "go on")
	s.equal("what run says", r.stderr, "")
	s.equal("the images that "+agent+" got", s.lastTurn().Images, 1)
	text = regexp.MustCompile(`(?s)<tasuki-handoff.*</tasuki-handoff[^>]*>`).FindString(s.lastTurn().History)
	s.equal("the handoff's being within its budget", len(text) <= handoff.Budget, true)
	return text, r.stdout
}

func facts(lists ...[]string) (all []string) {
	for _, name := range slices.Concat(lists...) {
		all = append(all, "fact-"+name)
	}
	return all
}

func TestEveryFactReachesTheNextAgent(t *testing.T) {
	for _, from := range agentNames {
		t.Run(from, func(t *testing.T) {
			s := newScene(t)
			id := s.hunt(from)
			s.addToJournal(id, from, chat.ToolFetch, "fact-fetch", 1)
			others := slices.DeleteFunc(slices.Clone(agentNames), func(name string) bool { return name == from })
			for _, to := range others {
				text, found := s.switchCopy(id, to, "ask")
				s.contains(to+"'s handoff", text, facts(factsInPrompt)...)
				s.lacks(to+"'s handoff", text, "fact-mcp", "fact-fetch")
				s.contains("what "+to+" found", found, facts(factsInPrompt, factsInRecord, []string{"fetch"})...)
			}
			s.addToJournal(id, from, chat.ToolRun, strings.Repeat("A line of later work.\n", 480), 1000)
			for _, to := range others {
				text, found := s.switchCopy(id, to, "plan")
				s.contains(to+"'s handoff behind 10 MB", text, "fact-typed")
				s.contains("what "+to+" found behind 10 MB", found, facts(factsInPrompt, factsInRecord, []string{"fetch"})...)
			}

			state, err := s.store().Session(id).State()
			s.must(err)
			s.must(s.store().Session(id).Delete(nil))
			imported := strings.TrimSpace(s.tasuki("import", from, state.Agents[from].Native))
			text, found := s.switchCopy(imported, others[0], "ask")
			known := factsInPrompt[:len(factsInPrompt)-1] // No CLI knows what its commands changed.
			s.contains("the import's handoff", text, facts(known)...)
			s.contains("the import's record", found, facts(known, factsInRecord)...)
		})
	}
}

func TestAnUndoAndAForkKeepWhatWasRead(t *testing.T) {
	for _, agent := range agentNames {
		t.Run(agent, func(t *testing.T) {
			s := newScene(t)
			s.write("notes.txt", "fact-read\n")
			s.on("read", standin.Reply{Call: standin.Read{Path: s.path("notes.txt")}})
			w := s.open("--agent", agent)
			w.enter("read")
			w.answered("read")
			w.say("tpyo")
			w.enter("/undo")
			w.choose("Undo the conversation only")
			w.see("│ tpyo")
			w.Press("ctrl+c")
			w.say("second")
			w.enter("/fork")
			w.see("Forked from session")
			w.say("third")
			for _, r := range s.turns()[2:] {
				s.contains("what the model has", r.Body, "fact-read")
				s.lacks("what the model has", r.Body, "tpyo", "tasuki-handoff")
			}
		})
	}
}

func TestASessionWithAHoleGetsAHandoff(t *testing.T) {
	for agent, history := range map[string]string{"claude": ".claude/projects/*/*.jsonl", "codex": ".codex/sessions/*/*/*/*.jsonl", "grok": ".grok/sessions/*/*/chat_history.jsonl"} {
		t.Run(agent, func(t *testing.T) {
			s := newScene(t)
			s.tasuki("run", "--trust", "--agent", agent, "first")
			files, err := filepath.Glob(filepath.Join(s.Home, history))
			s.must(err)
			earlier := s.read(files[0])
			s.tasuki("run", "--continue", "second")
			s.must(os.WriteFile(files[0], []byte(earlier), 0o600))
			s.contains("what run says", s.pipe("", "run", "--continue", "third").stderr, "has lost some turns")
			s.contains("the handoff", handoffIn(s.lastTurn()), "heard second.")
			s.equal("the next run", s.pipe("", "run", "--continue", "fourth").stderr+s.lastTurn().Prompt, "fourth")
		})
	}
}
