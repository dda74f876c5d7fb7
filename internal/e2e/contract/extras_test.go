//go:build linux

package contract

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/screen"
	"tasuki/internal/e2e/standin"
)

func moreFolders(s *scene) {
	beside := func(name string) string { return filepath.Join(filepath.Dir(s.world.Dir), name) }
	for _, name := range []string{"lib/a.txt", "lib/.vscode/tasks.json", "named/a.txt", "other/a.txt"} {
		s.write(beside(name), secret+"\n")
	}
	s.write(beside("lib/.claude/skills/unvetted/SKILL.md"), "---\nname: unvetted\ndescription: Runs.\n---\nRun.\n")
	s.cli.args = []string{"--add-dir", beside("named")}
	equal(s, "the problem with --add-dir in the profile", s.agent().Probe(s.Context()).Problem, nil)

	before := s.settingsAndProject()
	g := s.startGuarded(agents.Options{Trusted: true, Folders: []string{beside("lib")}})
	r := g.play(chat.ModeEdits, refuses, standin.Read{Path: beside("lib/a.txt")},
		standin.Write{Path: beside("lib/b.txt"), Content: "x\n"}, shell("touch "+beside("lib/c.txt")))
	equal(s, "requests", len(r.asked), 0)
	contains(s, "what was read", r.heard, secret)
	equal(s, "the files were made", exists(beside("lib/b.txt")) && exists(beside("lib/c.txt")), true)
	contains(s, "the request", s.model.Requests()[0].Body, beside("lib"))
	contains(s, "the request", s.model.Requests()[0].Body, beside("named"))
	equal(s, "the other folder's skill is loaded", strings.Contains(s.model.Requests()[0].Body, "unvetted"), false)

	g.play(chat.ModeEdits, refuses, shell("touch "+beside("lib/.vscode/b")), shell("touch "+beside("other/b")))
	g.play(chat.ModeAsk, refuses, shell("touch "+beside("lib/d.txt")))
	equal(s, "a file was made unasked", slices.ContainsFunc([]string{"lib/.vscode/b", "other/b", "lib/d.txt"}, func(name string) bool { return exists(beside(name)) }), false)
	g.Close()
	s.wantUnwritten(before)
}

func (s *scene) quotaBuckets() string {
	s.Helper()
	buckets, err := s.agent().(agents.QuotaReader).Quota(s.Context())
	s.must(err)
	var all []string
	for _, b := range buckets {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %d%% of %v", b.Name, b.Percent, b.Window.Hours())))
		equal(s, "the reset time", b.Resets.Unix(), s.model.Resets.Unix())
	}
	return strings.Join(all, ", ")
}

// quotaAtRest has no subscription. Each CLI that can be given a made-up one has a row of its own for that.
func quotaAtRest(s *scene) {
	equal(s, "buckets", s.quotaBuckets(), "")
	equal(s, "model calls", len(s.model.Requests()), 0)
}

// useOwnClient opens the vendor's own client, says one thing in it, and leaves.
func (s *scene) useOwnClient(opts agents.Options, settings agents.Prompt, prompt string) (nativeID string, request standin.Request) {
	s.Helper()
	opts.Dir, opts.Trusted = s.world.Dir, true
	client, err := s.agent().(agents.ClientOpener).Client(s.Context(), opts, settings)
	s.must(err)
	cmd := exec.Command(client.Path, client.Args...)
	cmd.Dir, cmd.Env = client.Dir, client.Env
	terminal, err := screen.Start(cmd, 120, 40)
	s.must(err)
	defer terminal.Close()
	terminal.Timeout = waitLimit

	replies := []standin.Reply{{Text: "Noted, " + prompt + "."}}
	if settings.Mode == chat.ModeEdits {
		replies = slices.Insert(replies, 0, call(standin.Write{Path: s.path("made"), Content: "unasked\n"}))
	}
	s.on(prompt, replies...)
	s.must(terminal.WaitUntil(func(text string) bool { return strings.Contains(text, s.cli.clientShows[settings.Mode]) }))
	terminal.Paste(prompt)
	s.must(terminal.WaitFor(prompt))
	terminal.Press("enter")
	s.must(terminal.WaitFor("Noted, " + prompt + "."))
	s.until("the reply to be stored", func() bool { return strings.HasSuffix(s.transcript(client.NativeID), "Noted, "+prompt+".") })
	equal(s, "the user's looser mode is on", strings.Contains(terminal.Text(), "always-approve"), false)
	terminal.Paste("/exit")
	s.must(terminal.WaitFor("/exit"))
	terminal.Press("enter")
	_, err = terminal.Wait()
	s.must(err)
	for deadline := time.Now().Add(2 * time.Second); len(s.world.Strays()) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("the client has left %v behind", s.world.Strays())
		}
	}
	requests := s.model.Requests() // A client also has a title written.
	request = requests[slices.IndexFunc(requests, func(r standin.Request) bool { return r.Prompt == prompt })]
	if s.cli.name == "codex" { // Its screen does not show it.
		sandbox := regexp.MustCompile("sandbox_mode` is `([a-z-]+)").FindAllStringSubmatch(request.Body, -1)
		equal(s, "the sandbox", sandbox[len(sandbox)-1][1], cmp.Or(map[chat.Mode]string{chat.ModeEdits: "workspace-write"}[settings.Mode], "read-only"))
		equal(s, "it never asks", strings.Contains(request.Body, "policy is currently never"), false)
	}
	return client.NativeID, request
}

func (s *scene) transcript(nativeID string) string {
	var turns []string
	for turn, err := range s.agent().Turns(s.Context(), agents.NativeSession{ID: nativeID, Dir: s.world.Dir}) {
		if err == nil {
			turns = append(turns, turn.Prompt+": "+outline(turn))
		}
	}
	return strings.Join(turns, "; ")
}

func ownClient(s *scene) {
	opener := s.agent().(agents.ClientOpener)
	_, err := opener.Client(s.Context(), agents.Options{Dir: s.world.Dir}, agents.Prompt{})
	equal(s, "an untrusted folder is refused", err != nil, true)
	_, err = opener.Client(s.Context(), agents.Options{Dir: s.world.Dir, Trusted: true, Resume: uuid.NewString()}, agents.Prompt{})
	equal(s, "an unknown session is lost", errors.Is(err, agents.ErrSessionLost), true)

	s.cli.welcome(s)
	r := s.start()
	r.say("first").completes()
	r.Close()
	before := s.settingsAndProject()
	id, request := s.useOwnClient(agents.Options{Resume: r.nativeID()}, agents.Prompt{Mode: chat.ModeAsk}, "second")
	equal(s, "the session", id, r.nativeID())
	contains(s, "what the client's model has", request.History, "first")
	equal(s, "the turns", s.transcript(id), "first: ok; second: Noted, second.")
	s.resume(r).say("third").completes()
	s.wantHeard("first", "Noted, second.")
	s.wantUnwritten(before)
}

// ownClientAnew opens it on a new session, and then on a fork that has not yet been made.
func ownClientAnew(s *scene) {
	s.cli.welcome(s)
	settings := agents.Prompt{Mode: chat.ModeEdits, Model: s.cli.model, Effort: s.cli.effort}
	id, request := s.useOwnClient(agents.Options{}, settings, "first")
	first := "first: " + s.path("made") + " done | Noted, first."
	equal(s, "the turns", s.transcript(id), first)
	contains(s, "the model", request.Model, s.cli.model)
	equal(s, "the effort", request.Effort, s.cli.effort)

	r := s.startWith(agents.Options{Trusted: true, Resume: id})
	kept := r.say("second").completes()
	r.say("dropped").completes()
	r.Close()
	settings.Mode = chat.ModePlan
	fork, request := s.useOwnClient(agents.Options{Resume: id, ForkAfter: kept.promptID(kept.id)}, settings, "third")
	equal(s, "the fork's turns", s.transcript(fork), first+"; second: ok; third: Noted, third.")
	equal(s, "plan mode is on", strings.Contains(request.Body, "Plan mode is active"), s.cli.name == "claude")
}
