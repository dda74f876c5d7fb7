//go:build linux

package contract

import (
	"errors"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func wantNotice(s *scene, err error, kind chat.NoticeKind) {
	s.Helper()
	if notice, _ := errors.AsType[*chat.Notice](err); notice == nil || notice.Kind != kind {
		s.Errorf("got %v, want %s", err, kind)
	}
}

func missingProgram(s *scene) {
	start := func(agent agents.Agent) error {
		_, err := agent.Start(s.Context(), agents.Options{Dir: s.world.Dir, Trusted: true}, func(agents.Event) {})
		return err
	}
	absent := s.cli.adapter(agents.Profile{Name: s.cli.name, Command: s.home("absent"), Env: s.world.Env})
	wantNotice(s, start(absent), chat.NoticeNotInstalled)
	wantNotice(s, absent.Probe(s.Context()).Problem, chat.NoticeNotInstalled)

	err := start(s.cli.adapter(agents.Profile{Name: s.cli.name, Command: "/bin/sh", Args: []string{"-c", "echo no licence >&2; exit 1"}, Env: s.world.Env}))
	wantNotice(s, err, chat.NoticeLaunchFailed)
	if err != nil {
		contains(s, "error", err.Error(), "no licence")
	}
}

func retriedStream(s *scene) {
	calls := 0
	s.onEach("hello", func(standin.Request) standin.Reply {
		calls++
		if calls == 1 {
			return standin.Reply{Text: "A false start\n", Fail: standin.BrokenStream}
		}
		return standin.Reply{Text: "The whole answer."}
	})
	equal(s, "reply", s.start().say("hello").completes().reply(), "The whole answer.")
}

func loggedOut(s *scene) {
	s.must(s.world.LogOut(s.cli.name))
	wantNotice(s, s.agent().Probe(s.Context()).Problem, chat.NoticeLoggedOut)
	_, err := s.tryStart(agents.Options{})
	wantNotice(s, err, chat.NoticeLoggedOut)
}

// fails shows that a failure ends its turn with the right notice and no text,
// that the proof of delivery is true, and that the run takes another turn.
func fails(s *scene, failure standin.Failure, kind chat.NoticeKind) {
	s.Helper()
	s.on("the doomed prompt", standin.Reply{Fail: failure})
	r := s.start()
	t := r.say("the doomed prompt")
	t.endsAs(kind)
	equal(s, "reply", t.reply(), "")
	s.on("try again")
	equal(s, "the next reply", r.say("try again").completes().reply(), "ok")
	if kind != chat.NoticeOverflow { // after which a CLI may compact
		equal(s, "delivered", t.delivered(t.id), s.heard("the doomed prompt"))
	}
}

func unauthorized(s *scene) { fails(s, standin.Unauthorized, chat.NoticeLoggedOut) }
func usageLimit(s *scene)   { fails(s, standin.UsageLimit, chat.NoticeUsageLimit) }
func overflow(s *scene)     { fails(s, standin.Overflow, chat.NoticeOverflow) }

// failsOrRetries shows that a failure that may last is reported at once, and
// that the turn can be left while the CLI retries.
func (t *turn) failsOrRetries(kind chat.NoticeKind) {
	t.s.Helper()
	t.until("a retry or the turn's end", func() bool { return len(all[agents.Retrying](t))+len(all[agents.TurnEnded](t)) > 0 })
	retried := len(all[agents.Retrying](t)) > 0
	if retried {
		t.s.must(t.Interrupt())
	}
	if why := t.end(); why == nil || why.Kind != kind && (!retried || why.Kind != chat.NoticeInterrupted) {
		t.s.Errorf("the turn ended with %v, want %s", why, kind)
	}
	equal(t.s, "reply", t.reply(), "")
}

func serverError(s *scene) {
	s.on("hello", standin.Reply{Fail: standin.ServerError})
	s.start().say("hello").failsOrRetries(chat.NoticeServerError)
}

func noConnection(s *scene) {
	r := s.start()
	s.model.Close()
	r.say("hello").failsOrRetries(chat.NoticeOffline)
}

func crash(s *scene) {
	g := s.blocker("slow")
	s.on("run it", command(g.command))
	r := s.start()
	t := r.say("run it")
	t.until("the command to run", g.occupied)
	wantNotice(s, s.kill(t).Why, chat.NoticeCrashed)
	r.Close()
	equal(s, "the orphaned command is running", g.occupied(), false)
	s.on("go on")
	equal(s, "the reply after a resume", s.resume(r).say("go on").completes().reply(), "ok")
}
