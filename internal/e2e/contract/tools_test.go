//go:build linux

package contract

import (
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func commandCard(s *scene) {
	const passes, fails = "sh -c 'echo all good'", "sh -c 'echo it broke; exit 3'"
	s.on("pass", command(passes))
	s.on("fail", command(fails))
	r := s.start()

	c := r.say("pass").completes().card(chat.ToolRun)
	equal(s, "target", c.Target, passes)
	equal(s, "state", c.State, chat.ToolDone)
	contains(s, "output", c.output, "all good")

	c = r.say("fail").completes().card(chat.ToolRun)
	equal(s, "state", c.State, chat.ToolFailed)
	contains(s, "output", c.output, "it broke")
	if c.Exit == nil || *c.Exit != 3 {
		s.Errorf("got the exit status %v, want 3", c.Exit)
	}
}

func editCard(s *scene) {
	s.write(s.path("old.txt"), "one\ntwo\nthree\n")
	s.on("change", call(standin.Edit{Path: s.path("old.txt"), Old: "two", New: "TWO"}))
	s.on("create", call(standin.Write{Path: s.path("new.txt"), Content: "a\nb\n"}))
	r := s.start()
	check := func(t *turn, path, line string, added, removed int) {
		s.Helper()
		c := t.completes().card(chat.ToolEdit)
		equal(s, "state", c.State, chat.ToolDone)
		for _, changes := range [][]chat.FileChange{t.request(chat.RequestEdit).Changes, c.Changes} {
			if len(changes) != 1 {
				s.Fatalf("got the changes %+v, want one", changes)
			}
			equal(s, "path", changes[0].Path, path)
			equal(s, "the diff's start", chat.Head(changes[0].Diff, 2), "@@")
			contains(s, "diff", changes[0].Diff, line)
			plus, minus := changes[0].Counts()
			equal(s, "lines added and removed", [2]int{plus, minus}, [2]int{added, removed})
		}
	}
	check(r.say("change"), s.path("old.txt"), "\n+TWO", 1, 1)
	equal(s, "the changed file", s.read(s.path("old.txt")), "one\nTWO\nthree\n")
	check(r.say("create"), s.path("new.txt"), "\n+a\n+b", 2, 0)
	equal(s, "the new file", s.read(s.path("new.txt")), "a\nb\n")
}

func todos(s *scene) {
	want := []chat.Todo{{Text: "Read", State: chat.TodoDone}, {Text: "Fix", State: chat.TodoActive}, {Text: "Test", State: chat.TodoPending}}
	s.on("work", call(standin.Todos{Items: want}))
	r := s.start()
	r.say("work").completes()
	r.say("pause").completes()
	if got := last[agents.Todos](r.whole()).Items; !slices.Equal(got, want) {
		s.Errorf("got %+v, want %+v", got, want)
	}
}

func subAgent(s *scene) {
	s.on("delegate", call(standin.SubAgent{Prompt: "do the errand"}))
	s.on("do the errand", command("echo x > errand.txt"), standin.Reply{Text: "The child's words."})
	t := s.start().say("delegate").completes()
	t.until("the sub-agent's command", func() bool {
		return slices.ContainsFunc(t.cards(chat.ToolRun), func(c *card) bool { return c.State == chat.ToolDone })
	})
	t.until("the sub-agent's end", func() bool { return t.card(chat.ToolAgent).State == chat.ToolDone })
	equal(s, "parent", t.card(chat.ToolRun).Parent, t.card(chat.ToolAgent).ID)
	equal(s, "the file exists", exists(s.path("errand.txt")), true)
	if s.cli.name != "codex" { // which never asks about one
		equal(s, "what an approval would show", all[agents.Calling](t)[0].Call.Detail, "do the errand\ndo the errand")
	}
	for _, piece := range all[agents.Text](t) {
		equal(s, "the main agent's text", piece.Delta, "ok")
	}
}

// background starts a command that goes on after its turn, and returns its task.
func background(r *run, g *blocker) agents.Task {
	r.s.Helper()
	r.s.on("leave it running", call(standin.Run{Command: g.command, Ask: true, Background: true}))
	t := r.say("leave it running").completes()
	t.until("the command to run", g.occupied)
	task := await(t, "the task", func(e agents.Tasks) bool { return len(e.Running) == 1 }).Running[0]
	equal(r.s, "state", t.card(chat.ToolRun).State, chat.ToolBackground)
	equal(r.s, "the task has no title", task.Title == "", false)
	return task
}

func noTasks(e agents.Tasks) bool { return len(e.Running) == 0 }

func backgroundTask(s *scene) {
	r, g := s.start(), s.blocker("server")
	background(r, g)

	s.on("talk", stall("Well"))
	t := r.say("talk")
	await[agents.Text](t, "text", nil)
	s.must(r.Interrupt())
	t.endsAs(chat.NoticeInterrupted)
	equal(s, "the task outlived an interrupt", g.occupied(), true)

	t = r.fromNow()
	g.release()
	await(t, "an empty task list", noTasks)
	t.until("the card's last state", func() bool { return r.whole().card(chat.ToolRun).State == chat.ToolDone })
}

func stopTask(s *scene) {
	r, g := s.start(), s.blocker("server")
	task := background(r, g)
	t := r.fromNow()
	s.must(r.StopTask(task.ID))
	t.until("the command to end", g.empty)
	await(t, "an empty task list", noTasks)
	t.until("the card's last state", func() bool { return r.whole().card(chat.ToolRun).State != chat.ToolBackground })
}

func selfStartedTurn(s *scene) {
	r, g := s.start(), s.blocker("build")
	background(r, g)
	t := r.fromNow()
	s.onEach("", func(standin.Request) standin.Reply { return standin.Reply{Text: "The build is done."} })
	g.release()
	await[agents.TurnStarted](t, "a turn that the CLI begins", nil)
	equal(s, "reply", t.completes().reply(), "The build is done.")
	r.say("thanks").completes()
}

// monitor calls a tool that runs a command in the background, and reports its lines.
func monitor(s *scene, tool string) {
	g := s.blocker("log")
	line := "sh -c '" + g.command + "'"
	s.on("watch", call(standin.Tool{Name: tool, Input: map[string]any{"command": line, "description": "the log", "timeout_ms": 60_000, "persistent": false}}))
	t := s.start().say("watch").completes()
	equal(s, "the call", t.shown(chat.RequestCommand).Command, line)
	equal(s, "the request", t.request(chat.RequestCommand).Command, line)
	t.until("the card to go on", func() bool { return g.occupied() && t.card(chat.ToolRun).State == chat.ToolBackground })
	g.release()
	t.until("the card's last state", func() bool { return t.card(chat.ToolRun).State == chat.ToolDone })
}

// scheduledJob has the model schedule a prompt, and stops it.
func scheduledJob(s *scene, create standin.Tool) *turn {
	s.on("later", call(create))
	t := s.start().say("later").completes()
	job := await(t, "the job", func(e agents.Tasks) bool { return len(e.Running) == 1 }).Running[0]
	contains(s, "title", job.Title, "check the build")
	equal(s, "scheduled", job.Scheduled, true)
	t = t.fromNow()
	s.must(t.StopTask(job.ID))
	await(t, "an empty task list", noTasks)
	return t
}
