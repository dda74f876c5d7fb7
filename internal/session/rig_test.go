package session

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/config"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("GIT_CEILING_DIRECTORIES", workspace.RealPath(os.TempDir()))
	goleak.VerifyTestMain(m)
}

// A rig is a data folder, a project and three scripted agents.
type rig struct {
	*testing.T
	data, project string
	ann, bob, cat *scripted
	settings      config.Settings
	unattended    bool
	realClock     bool
	windows       []*window
}

func newRig(t *testing.T) *rig {
	root := workspace.RealPath(t.TempDir())
	r := &rig{T: t, data: filepath.Join(root, "data"), project: filepath.Join(root, "project")}
	r.must(os.Mkdir(r.project, 0o700))
	agent := func(name string) *scripted {
		can := agents.Capabilities{Steer: true, Compact: true, Images: true, ReadOnly: true}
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
		_ = w.manager.CloseAll() // a test that cares has called quit
	}
}

func (r *rig) settle() {
	if r.realClock {
		return
	}
	synctest.Wait()
	for _, w := range r.windows {
		waiting := w.updates.Take()
		for _, u := range waiting {
			w.updates.Put(u)
		}
		if len(waiting) > 0 {
			w.next()
		}
	}
}

func (r *rig) pass(d time.Duration) {
	for _, w := range r.windows {
		w.tell(func(*machine) {}) // so the race detector sees that the test's reads precede a timer's work
	}
	time.Sleep(d)
	r.settle()
}

func (r *rig) manager() *Manager {
	return &Manager{
		Store: store.Open(r.data), Roster: &Roster{Agents: []agents.Agent{r.ann, r.bob, r.cat}},
		Settings: r.settings, Project: r.project, Unattended: r.unattended, unwatched: !r.realClock,
	}
}

func (r *rig) start() *window { return r.show(r.manager().New(Options{Agent: "ann", Trust: true})) }

func (r *rig) open(id string, options Options) *window { return r.show(r.manager().Open(id, options)) }

func (r *rig) show(s *Session) *window {
	w := &window{r: r, Session: s, Snapshot: s.First}
	r.windows = append(r.windows, w)
	r.settle()
	return w
}

// A window is a front: it knows only what the updates have told it.
type window struct {
	r *rig
	*Session
	Snapshot
	transcript chat.Transcript
	draft      []chat.Segment
	alerts     []error
}

func (w *window) next() {
	u, open := w.Next()
	if !open {
		w.r.Fatal("the session has closed")
	}
	if u.Page != nil {
		w.transcript = chat.Transcript{}
		u.Records = slices.Concat(u.Page.Records, u.Records)
	}
	for _, record := range u.Records {
		w.transcript.Apply(record)
	}
	w.Snapshot, w.draft, w.alerts = u.Snapshot, slices.Concat(u.Draft, w.draft), append(w.alerts, u.Alerts...)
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

func (w *window) quit() {
	w.r.Helper()
	w.r.must(w.manager.Close(w.Session))
	w.forget()
}

func (w *window) forget() {
	w.r.settle()
	w.r.windows = slices.DeleteFunc(w.r.windows, func(other *window) bool { return other == w })
}

// kill leaves the session's files as they are at this moment.
func (w *window) kill() {
	r, folder := w.r, w.Folder.Path("")
	if _, err := os.Stat(folder); err != nil {
		w.quit()
		return
	}
	r.must(os.CopyFS(folder+".killed", os.DirFS(folder)))
	w.forget()
	_ = w.manager.Close(w.Session) // whatever it saves is thrown away
	r.must(os.RemoveAll(folder))
	r.must(os.Rename(folder+".killed", folder))
}

func (w *window) reopen() *window { return w.after((*window).quit) }

func (w *window) after(end func(*window)) *window {
	end(w)
	return w.r.open(w.Folder.ID, Options{})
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
	for _, line := range []string{"init -b main", "add -A", "-c user.name=T -c user.email=t@example.com commit --allow-empty -m work"} {
		if out, err := exec.Command("git", append([]string{"-C", r.project}, strings.Fields(line)...)...).CombinedOutput(); err != nil {
			r.Fatalf("git %s: %v: %s", line, err, out)
		}
	}
}
