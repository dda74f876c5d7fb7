//go:build linux

package contract

import (
	"slices"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// interrupt ends the turn, and shows that the run takes another.
func (t *turn) interrupt() {
	t.s.Helper()
	t.s.must(t.Interrupt())
	t.endsAs(chat.NoticeInterrupted)
	t.s.on("carry on")
	equal(t.s, "the next reply", t.say("carry on").completes().reply(), "ok")
}

func interruptAtOnce(s *scene) {
	s.on("a long story", stall("Once"))
	t := s.start().say("a long story")
	t.interrupt()
	if t.delivered(t.id) {
		s.wantHeard("a long story")
	}
}

func interruptStream(s *scene) {
	s.on("a long story", stall("Once upon a time\n"))
	t := s.start().say("a long story")
	await[agents.Text](t, "text", nil)
	t.interrupt()
	contains(s, "reply", t.reply(), "Once upon a time")
	equal(s, "delivered", t.delivered(t.id), true)
	s.wantHeard("a long story")
}

func interruptCommand(s *scene) {
	g := s.blocker("slow")
	s.on("run it", command(g.command))
	t := s.start().say("run it")
	t.until("the command to run", g.occupied)
	t.interrupt()
	t.until("the command to end", g.empty)
}

func interruptApproval(s *scene) {
	s.on("run it", command(writesFile))
	t := s.start().say("run it").answering(nil)
	id := await[agents.Asked](t, "the request", nil).Request.ID
	t.interrupt()
	_ = t.Answer(id, chat.Answer{Allow: true}) // Too late: it may fail, and must do nothing.
	t.say("carry on").completes()
	equal(s, "the file exists", exists(s.path("made.txt")), false)
}

// steered sends a prompt into a turn whose command is held by the blocker.
func steered(s *scene, g *blocker) (t *turn, id string) {
	s.Helper()
	s.on("run it", command(g.command))
	t = s.start().say("run it")
	t.until("the command to run", g.occupied)
	id = uuid.NewString()
	s.must(t.Steer(agents.Prompt{ID: id, Text: "and mind the tax", Mode: chat.ModeAsk}))
	return t, id
}

// deliveredInTurn reports whether Delivered named the prompt before the first TurnEnded.
func (t *turn) deliveredInTurn(id string) bool {
	events := t.events()
	end := slices.IndexFunc(events, func(e agents.Event) bool { _, ended := e.(agents.TurnEnded); return ended })
	return slices.ContainsFunc(events[:end], func(e agents.Event) bool { d, _ := e.(agents.Delivered); return d.Prompt == id })
}

func steer(s *scene) {
	g := s.blocker("slow")
	t, id := steered(s, g)
	g.release()
	t.completes()
	equal(s, "delivered", t.deliveredInTurn(id), true)
	s.wantHeard("and mind the tax")
}

func steerThenInterrupt(s *scene) {
	t, id := steered(s, s.blocker("slow"))
	t.interrupt()
	equal(s, "the model saw the steer", s.heard("and mind the tax"), t.deliveredInTurn(id))
	equal(s, "turns that the CLI began", len(all[agents.TurnStarted](t)), 0)
}

func closeLeavesNothing(s *scene) {
	g := s.blocker("slow")
	s.on("run it", command("setsid --wait "+g.command))
	t := s.start().say("run it")
	t.until("the command to run", g.occupied)
	t.Close()
	equal(s, "the command is running", g.occupied(), false)

	s.on("make it", command(writesFile))
	t = s.start().say("make it").answering(nil)
	await[agents.Asked](t, "the request", nil)
	t.Close()
	equal(s, "the file exists", exists(s.path("made.txt")), false)
	equal(s, "exits reported", len(all[agents.Exited](t)), 0)
}
