//go:build linux

package contract

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// A recording is a run with all that a session would write down of it.
type recording struct {
	*run
	prompts map[string]agents.Prompt
	answers map[string]chat.Answer // by request
}

// play sends a prompt, has the model make the calls, and gives the answers in order. Any further request is allowed.
func (l *recording) play(p agents.Prompt, calls []standin.Call, answers ...chat.Answer) *turn {
	l.s.script(calls)
	t := l.send(p).answering(func(request chat.Request) chat.Answer {
		answer := chat.Answer{Allow: true}
		if len(answers) > 0 {
			answer, answers = answers[0], answers[1:]
		}
		l.answers[request.ID] = answer
		return answer
	})
	l.prompts[t.id] = p
	return t
}

func (l *recording) turns() []agents.NativeTurn {
	var b native.Builder
	for _, event := range l.whole().events() {
		switch e := event.(type) {
		case agents.Delivered:
			p, sent := l.prompts[e.Prompt]
			turn := b.Begin(agents.NativeTurn{ID: e.NativeID(), Prompt: p.Text})
			if p.Kind == agents.PromptCompact {
				turn.Kind = agents.NativeCompaction
			} else if !sent {
				turn.Kind, turn.Prompt = agents.NativeSteer, "and mind the tax"
			}
			for _, path := range p.Images {
				turn.Images = append(turn.Images, agents.Image{Data: []byte(l.s.read(path))})
			}
		case agents.Asked:
			if answer, given := l.answers[e.Request.ID]; given && !answer.Allow || e.Request.Kind == chat.RequestQuestion || e.Request.Kind == chat.RequestPlan {
				b.Decide(e.Request, answer)
			}
		default:
			b.Emit(event)
		}
	}
	return b.Turns()
}

// facts lists what a later agent could learn from the turns. The order of a turn's calls is left out, since some run side by side.
func facts(turns []agents.NativeTurn) (all []string) {
	from := 0
	for _, turn := range turns {
		if turn.Prompt != "" || turn.Kind == agents.NativeCompaction {
			all = append(all, fmt.Sprintf("prompt %s %q of kind %d, body %q", turn.ID, turn.Prompt, turn.Kind, turn.Body))
		}
		if turn.Prompt != "" && turn.Kind == agents.NativeMessage { // The proof of any other can come late.
			from = len(all)
		}
		for _, image := range turn.Images {
			all = append(all, fmt.Sprintf("image %x", image.Data))
		}
		if turn.Todos != nil || turn.Unread > 0 {
			all = append(all, fmt.Sprint("to-dos ", turn.Todos, ", unread ", turn.Unread))
		}
		for _, b := range turn.Blocks {
			all = append(all, fact(b))
		}
		slices.Sort(all[from:])
	}
	return all
}

func fact(b *chat.Block) string {
	switch b.Kind {
	case chat.BlockTool:
		t := b.Tool
		changed, output := "", b.Text
		if len(output) > 10_000 { // Codex stores less of it than it shows
			output = chat.Head(output, 1000) + chat.Tail(output, 1000)
		}
		for _, change := range t.Changes {
			for line := range strings.Lines(change.Diff) {
				if line[0] == '+' || line[0] == '-' {
					changed += line
				}
			}
		}
		return fmt.Sprintf("%s %q %s %s, lines %q, input %s, parent %q, changed %q: %s", t.Kind, t.Target, t.Name, t.Outcome(), t.Lines, t.Input, t.Parent, changed, output)
	case chat.BlockDecision:
		r, a := b.Decision.Request, b.Decision.Answer
		if r.Kind != chat.RequestPlan {
			r.Detail = ""
		}
		return fmt.Sprintf("decision on %s %q %q %v: %t %q %v", r.Kind, r.Subject(" "), strings.TrimSpace(r.Detail), r.Questions, a.Allow, a.Message, a.Replies)
	case chat.BlockNotice:
		return "notice " + string(b.Notice.Kind) + b.Notice.Detail
	default:
		return fmt.Sprintf("%s, report %t: %s", b.Kind, b.Report, strings.TrimSpace(b.Text))
	}
}

func (s *scene) ownProgram() string {
	program, err := os.Executable()
	s.must(err)
	return program
}

func importMatchesLive(s *scene) {
	var shot bytes.Buffer
	s.must(png.Encode(&shot, image.NewGray(image.Rect(0, 0, 64, 64))))
	s.write(s.home("shot.png"), shot.String())
	s.write(s.path("notes.txt"), "the read fact\nold\n")
	s.write(s.home(s.cli.skills+"/tidy/SKILL.md"), "---\nname: tidy\ndescription: Tidies.\n---\nSweep the floor.\n")
	addServer(s, s.cli.name, "library", s.ownProgram(), "a card")
	l := &recording{run: s.start(), prompts: map[string]agents.Prompt{}, answers: map[string]chat.Answer{}}
	say := func(text string) agents.Prompt { return agents.Prompt{Text: text} }

	look := l.play(agents.Prompt{Text: "look", Images: []string{s.home("shot.png")}}, []standin.Call{
		standin.Read{Path: s.path("notes.txt"), Head: true}, standin.Search{Pattern: "read", Dir: s.world.Dir},
		unsandboxed("sh -c 'echo it broke; exit 3'"), shell("seq 100000"), shell("sh -c 'echo Permission denied; exit 2'"),
		standin.Edit{Path: s.path("notes.txt"), Old: "old", New: "new"}, standin.Write{Path: s.path("new.txt"), Content: "made\n"},
		standin.Todos{Items: []chat.Todo{{Text: "Fix", State: chat.TodoActive}}},
		standin.MCP{Server: "library", Tool: "lookup", Input: object{"author": "Sōseki", "year": 1914}},
	}).completes()
	clipped := func(c *card) bool {
		return len(c.output) > agents.MaxOutput-100 && strings.Contains(c.output, " bytes cut …]")
	}
	equal(s, "the long output is kept up to the limit", slices.ContainsFunc(look.cards(chat.ToolRun), clipped), true)
	question := chat.Question{Text: "Which colour?", Options: []chat.Option{{Label: "Red", Detail: "warm"}, {Label: "Blue", Detail: "cold"}}}
	l.play(say("ask"), []standin.Call{standin.Question{Questions: []chat.Question{question}}, unsandboxed("rm notes.txt"), standin.Write{Path: s.path("b"), Content: "x\n"}},
		chat.Answer{Allow: true, Replies: []chat.Reply{{Labels: []string{"Blue"}, Text: "but pale"}}}, chat.Answer{Message: "keep it"}, chat.Answer{}).completes()
	l.ruling(func(chat.Request) (chat.Ruling, bool) { return chat.Ruling{Verdict: chat.VerdictAsk}, true })
	l.play(say("at the gate"), []standin.Call{shell("touch c")}, chat.Answer{Message: "not that"}).completes().ruling(nil)
	l.play(agents.Prompt{Text: "plan", Mode: chat.ModePlan}, []standin.Call{standin.Plan{Text: "A big plan."}, standin.Plan{Text: "A small plan."}},
		chat.Answer{Message: "smaller"}).completes()
	l.play(agents.Prompt{Kind: agents.PromptCompact}, nil).completes()
	l.play(agents.Prompt{Kind: agents.PromptCommand, Text: "/tidy the hall"}, nil).completes()
	l.play(agents.Prompt{Kind: agents.PromptCommand, Text: "/" + s.cli.command}, nil).completes()

	g := s.blocker("slow")
	t := l.play(say("wait"), []standin.Call{unsandboxed(g.command)})
	t.until("the command to run", g.occupied)
	s.must(t.Steer(agents.Prompt{ID: uuid.NewString(), Text: "and mind the tax"}))
	g.release()
	t.completes()

	for i, background := range []bool{false, true} {
		errand := fmt.Sprint("errand ", i)
		s.onEach("", func(standin.Request) standin.Reply { return standin.Reply{Text: "ok"} })
		s.on("delegate", call(standin.SubAgent{Prompt: errand, Background: background}))
		s.on(errand, call(shell("echo in the child")), standin.Reply{Text: "It is a < b & " + errand})
		t := l.say("delegate")
		l.prompts[t.id] = say("delegate")
		t.completes().until("the sub-agent's end", func() bool { return t.card(chat.ToolAgent).State == chat.ToolDone })
		equal(s, "the report", t.card(chat.ToolAgent).output, "It is a < b & "+errand)
		contains(s, "its input", t.card(chat.ToolAgent).Input, errand)
	}
	l.play(say("the last word"), nil).completes().Close()

	live := facts(l.turns())
	for _, want := range []string{"the read fact", `{"author":"Sōseki","year":1914}`, "with a card.", "Sweep the floor.", "1\n2\n3\n", "99999\n100000", ": Permission denied"} {
		equal(s, "the live run has "+want, strings.Contains(strings.Join(live, "\n"), want), true)
	}
	if s.cli.name != "codex" { // which reads with a command, and has no report of its own
		contains(s, "the live run", strings.Join(live, "\n"), `lines "1-100"`)
		contains(s, "the live run", strings.Join(live, "\n"), "report true")
	}
	_, turns := s.imported()
	imported := facts(turns)
	if !slices.Equal(live, imported) {
		s.Errorf("the import differs:\n%s", udiff.Unified("live", "imported", brief(live), brief(imported)))
	}
}

func brief(facts []string) (text string) {
	for _, fact := range facts {
		text += fmt.Sprintf("%.400q (%d)\n", fact, len(fact))
	}
	return text
}
