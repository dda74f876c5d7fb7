package session_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/config"
	"tasuki/internal/fspath"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("GIT_CEILING_DIRECTORIES", fspath.Real(os.TempDir()))
	goleak.VerifyTestMain(m)
}

// A rig is a data folder, a project and three scripted agents. Its sessions run in
// hosts of their own, which windows reach by the real protocol over pipes.
type rig struct {
	*testing.T
	data, project string
	ann, bob, cat *scripted
	settings      config.Settings
	unattended    bool // new windows are scripts
	windows       []*window
	hosts         hosts
}

func newRig(t *testing.T) *rig {
	root := fspath.Real(t.TempDir())
	r := &rig{T: t, data: filepath.Join(root, "data"), project: filepath.Join(root, "project")}
	r.must(os.Mkdir(r.project, 0o700))
	r.hosts = hosts{rig: r, running: map[string]*pipeHost{}, turn: make(chan struct{}, 1)}
	agent := func(name string) *scripted {
		can := agents.Capabilities{Steer: true, Compact: true, Images: true, ReadOnly: true, Fork: name != "cat"}
		return &scripted{info: agents.Info{Name: name, Can: can}, natives: map[string]*native{}, settle: r.settle}
	}
	r.ann, r.bob, r.cat = agent("ann"), agent("bob"), agent("cat")
	return r
}

// simulate runs a test on a simulated clock, where "nothing more will happen" can be waited for.
func simulate(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		defer r.closeAll()
		test(r)
	})
}

// withWindow is simulate with a new session on Ann.
func withWindow(t *testing.T, test func(*rig, *window)) {
	simulate(t, func(r *rig) { test(r, r.start()) })
}

// withoutGit spares a long test the processes of its checkpoints.
func withoutGit(t testing.TB) { t.Setenv("PATH", "") }

func (r *rig) closeAll() {
	for _, w := range r.windows {
		_ = w.client.Close() // A test that cares has called quit.
	}
	r.hosts.closeAll()
}

// settle returns once nothing more will happen without time passing, and every window has heard of it.
func (r *rig) settle() {
	for heard := true; heard; {
		synctest.Wait()
		heard = false
		for _, w := range r.windows {
			heard = w.hear() || heard
		}
	}
}

func (r *rig) pass(d time.Duration) {
	r.hosts.touch()
	time.Sleep(d)
	r.settle()
}

func (r *rig) manager() *session.Manager {
	s := store.Open(r.data)
	s.Spare = []string{r.data + "-spare"}
	return &session.Manager{Store: s, Roster: []agents.Agent{r.ann, r.bob, r.cat}, Settings: r.settings, Project: r.project}
}

// options are those of a window that is being opened.
type options struct {
	Agent  string
	Mode   chat.Mode
	Trust  bool
	Prompt []chat.Segment
}

func (r *rig) start() *window { return r.startWith(options{Agent: "ann", Trust: true}) }

func (r *rig) startWith(o options) *window { return r.show(r.manager().NewLaunch(o.Agent), o) }

func (r *rig) open(id string, o options) *window {
	return r.show(r.manager().StoredLaunch(id, o.Agent), o)
}

func (r *rig) show(launch session.Launch, o options) *window {
	w := &window{r: r, manager: r.manager(), script: r.unattended}
	w.Folder = w.manager.Store.Session(launch.ID)
	w.manager.Dial = func(ctx context.Context, launch session.Launch, a session.Attachment) (api.Client, error) {
		return r.hosts.dial(ctx, launch, a, &w.line)
	}
	configure := api.Configure{Agent: o.Agent, Mode: o.Mode, Trust: o.Trust, ByScript: w.script}
	if w.script {
		var err error
		w.client, err = w.manager.Dial(r.Context(), launch, session.Attachment{Role: api.Script})
		r.must(err)
		w.command(configure)
	} else {
		opened := w.manager.Open(launch, session.Options{Configure: configure, Prompt: o.Prompt})
		w.client, w.Snapshot, w.First = opened, opened.First, opened.First
	}
	r.windows = append(r.windows, w)
	r.settle()
	return w
}

// A window is a front: it knows only what the updates have told it.
type window struct {
	r       *rig
	manager *session.Manager
	client  api.Client
	line    line
	script  bool
	Folder  *store.Folder
	First   api.Snapshot
	api.Snapshot
	transcript chat.Transcript
	draft      []chat.Segment
	alerts     []error
}

// hear takes an update, if there is one.
func (w *window) hear() bool {
	var u api.Update
	select {
	case u = <-w.client.Updates():
	default:
	}
	if u.ID == "" {
		return false
	}
	if u.Page != nil {
		w.transcript = chat.Transcript{}
		u.Records = slices.Concat(u.Page.Records, u.Records)
	}
	for _, record := range u.Records {
		w.transcript.Apply(record)
	}
	w.Snapshot = u.Snapshot
	for _, alert := range u.Alerts {
		w.alerts = append(w.alerts, alert)
	}
	for _, back := range u.Drafts {
		w.draft = chat.Join(back.Segments, w.draft)
	}
	if len(u.Drafts) > 0 {
		w.command(api.SetDraft{Segments: w.draft, Restored: len(u.Drafts)})
	}
	return true
}

// command keeps a refusal among the alerts.
func (w *window) command(c api.Command) api.Reply {
	reply, err := w.client.Do(context.Background(), c)
	if err != nil {
		w.alerts = append(w.alerts, err)
	}
	return reply
}

// ask is for a command that has to succeed.
func (w *window) ask(c api.Command) api.Reply {
	w.r.Helper()
	reply, err := w.client.Do(context.Background(), c)
	w.r.must(err)
	w.r.settle()
	return reply
}

// refused returns the error of one that need not.
func (w *window) refused(c api.Command) error {
	_, err := w.client.Do(context.Background(), c)
	w.r.settle()
	return err
}

func (w *window) Send(segments []chat.Segment) {
	w.draft = nil
	w.command(api.Send{Message: chat.Message{Segments: segments}, Unattended: w.script})
}

func (w *window) Steer(segments []chat.Segment) {
	w.draft = nil
	w.command(api.Send{Message: chat.Message{Segments: segments}, Steer: true})
}

func (w *window) SetDraft(segments []chat.Segment, warm bool) {
	w.draft = segments
	w.command(api.SetDraft{Segments: segments, Warm: warm})
}

func (w *window) Switch(agent string) { w.command(api.Switch{Agent: agent}) }
func (w *window) Interrupt()          { w.command(api.Interrupt{}) }
func (w *window) Resume()             { w.command(api.Resume{}) }
func (w *window) Warm()               { w.command(api.Warm{}) }

func (w *window) Wait() {
	if w.Offer != nil {
		w.command(api.AnswerOffer{Offer: w.Offer.ID, Wait: true})
	}
}

func typed(text string) []chat.Segment { return []chat.Segment{chat.Text(text)} }

func (w *window) do(commands ...func()) {
	for _, command := range commands {
		command()
	}
	w.r.settle()
}

func (w *window) send(texts ...string) {
	for _, text := range texts {
		w.Send(typed(text))
	}
	w.r.settle()
}

func (w *window) switchTo(a *scripted) { w.do(func() { w.Switch(a.info.Name) }) }

// turn has an agent answer a message, and returns the prompt that it got.
func (w *window) turn(a *scripted, message, reply string) string {
	w.switchTo(a)
	w.send(message)
	prompt := a.run().prompt().Text
	a.run().finish(reply)
	return prompt
}

// quit is "Stop and leave".
func (w *window) quit() {
	w.r.Helper()
	_ = w.refused(api.Stop{}) // A session that is read-only has nothing to stop.
	w.leave()
}

// leave closes the window, whatever its session is doing.
func (w *window) leave() {
	w.r.Helper()
	w.r.must(w.forget().client.Close())
	w.r.settle()
}

func (w *window) forget() *window {
	w.r.settle()
	w.r.windows = slices.DeleteFunc(w.r.windows, func(other *window) bool { return other == w })
	return w
}

// die leaves the window's draft as it is on disk at this moment.
func (w *window) die() {
	w.forget()
	restore := w.r.freeze(w.Folder.Path("drafts"), "")
	w.line.cut()
	_ = w.client.Close() // Whatever it saves is thrown away.
	restore()
	w.r.settle()
}

// kill ends the window and its host at once.
func (w *window) kill() {
	w.forget().line.cut()
	w.r.hosts.kill(w.Folder)
	w.die()
}

func (w *window) reopen() *window { return w.after((*window).quit) }

func (w *window) after(end func(*window)) *window {
	end(w)
	return w.r.open(w.Folder.ID, options{})
}

var endings = map[string]func(*window){"quit": (*window).quit, "kill": (*window).kill}

func (w *window) blocks() []*chat.Block {
	return slices.DeleteFunc(slices.Clone(w.transcript.Blocks), func(b *chat.Block) bool { return w.State.Hidden(b.ID) })
}

// shows compares the transcript, one line for each block.
func (w *window) shows(want ...string) {
	w.r.Helper()
	var lines []string
	for _, b := range w.blocks() {
		line := b.Agent + ": " + b.Text
		switch b.Kind {
		case chat.BlockUser:
			line = "> " + chat.Labels(b.Segments)
		case chat.BlockTool:
			line = fmt.Sprintf("$ %s (%s)", b.Tool.Target, b.Tool.State)
		case chat.BlockNotice:
			line = "! " + string(b.Notice.Kind)
		case chat.BlockSwitch, chat.BlockDecision, chat.BlockOpinion:
			line = strings.TrimSpace(fmt.Sprintf("%s %s %s", b.Kind, b.Agent, b.Text))
		default:
		}
		if b.CutOff {
			line += " ✂"
		}
		lines = append(lines, line)
	}
	equal(w.r, "transcript", lines, want)
}

// queues compares the queue, in which a held message is in brackets.
func (w *window) queues(want ...string) {
	w.r.Helper()
	var lines []string
	for _, q := range w.Queue {
		line := chat.Labels(q.Segments)
		if q.Held {
			line = "[" + line + "]"
		}
		lines = append(lines, line)
	}
	equal(w.r, "queue", lines, want)
}

// got compares all that the agent's newest process was sent, without the handoffs.
func (r *rig) got(a *scripted, want ...string) {
	r.Helper()
	var messages []string
	for _, prompt := range a.run().prompts {
		messages = append(messages, handoff.Strip(prompt.Text))
	}
	equal(r, a.info.Name+"'s messages", messages, want)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func equal[T any](r *rig, what string, got, want T) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// holds checks that text has each part or, for one that starts with "!", lacks the rest of it.
func (r *rig) holds(text any, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if rest, unwanted := strings.CutPrefix(part, "!"); strings.Contains(fmt.Sprint(text), rest) == unwanted {
			r.Fatalf("want %q of:\n%.4000v", part, text)
		}
	}
}

func (r *rig) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.project, name)
}

func (r *rig) write(name, text string) {
	r.Helper()
	r.must(os.WriteFile(r.path(name), []byte(text), 0o600))
}

// read gives "missing" for a file that is.
func (r *rig) read(name string) string {
	r.Helper()
	data, err := os.ReadFile(r.path(name))
	if os.IsNotExist(err) {
		return "missing"
	}
	r.must(err)
	return string(data)
}

// commit makes the project a repository, and commits what it holds.
func (r *rig) commit() {
	r.Helper()
	if _, err := exec.LookPath("git"); err != nil && runtime.GOOS == "windows" {
		r.Skip("Wine has no git")
	}
	for _, line := range []string{"init -b main", "add -A", "-c user.name=T -c user.email=t@example.com commit --allow-empty -m work"} {
		if out, err := exec.Command("git", append([]string{"-C", r.project}, strings.Fields(line)...)...).CombinedOutput(); err != nil {
			r.Fatalf("git %s: %v: %s", line, err, out)
		}
	}
}
