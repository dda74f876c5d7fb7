//go:build linux

package contract

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func probe(s *scene) {
	agent := s.agent()
	ready := agent.Probe(s.Context())
	if ready.Problem != nil || ready.Path == "" || ready.Version == "" {
		s.Errorf("got %+v, want a ready agent", ready)
	}
	if tested := cmp.Or(s.cli.version, agent.Info().Tested); tested != "" {
		equal(s, "version", ready.Version, tested)
	}
	equal(s, "model calls", len(s.model.Requests()), 0)
}

func streaming(s *scene) {
	const text = "The total is rounded 先に, before tax. 🙂"
	s.on("first", standin.Reply{Reasoning: "Look at the rounding.", Text: text, Chunk: 8})
	r := s.start()
	first := r.say("first").completes()
	equal(s, "reply", first.reply(), text)
	equal(s, "reasoning", strings.TrimSpace(first.reasoning()), "Look at the rounding.")
	equal(s, "delivered", first.delivered(first.id), true)
	items := map[string]bool{}
	for _, piece := range all[agents.Text](first) {
		items[piece.Item] = true
	}
	equal(s, "items", len(items), 2)

	launches := len(s.launches())
	hold := make(chan struct{})
	s.on("second", standin.Reply{Text: "Shown early.\n", Hold: hold})
	second := r.say("second")
	early := await[agents.Text](second, "text while the stream is open", nil)
	equal(s, "an item is used again", items[early.Item], false)
	close(hold)
	second.completes()
	s.wantHeard("first", text)
	equal(s, "launches", len(s.launches()), launches)
}

func deliverySurvivesKill(s *scene) {
	s.on("remember the sash", stall("Noted"))
	r := s.start()
	t := r.say("remember the sash")
	t.until("delivery", func() bool { return t.delivered(t.id) })
	s.kill(t)
	s.resume(r).say("go on").completes()
	s.wantHeard("remember the sash")
}

// kill ends the newest CLI process with SIGKILL.
func (s *scene) kill(t *turn) agents.Exited {
	s.Helper()
	pids := s.launches()
	s.must(syscall.Kill(pids[len(pids)-1], syscall.SIGKILL))
	return await[agents.Exited](t, "the exit", nil)
}

func resume(s *scene) {
	s.on("first", standin.Reply{Text: "An earlier answer."})
	r := s.start()
	r.say("first").completes()
	again := s.resume(r)
	again.say("second").completes()
	equal(s, "native id", again.nativeID(), r.nativeID())
	equal(s, "text since the resume", again.whole().reply(), "ok")
	s.wantHeard("first", "An earlier answer.")
}

func lostSession(s *scene) {
	if _, err := s.tryStart(agents.Options{Trusted: true, Resume: uuid.NewString()}); !errors.Is(err, agents.ErrSessionLost) {
		s.Errorf("got %v, want ErrSessionLost", err)
	}
}

func longPrompt(s *scene) {
	const line = "  \tpasted \"line\" <b> & \\n 日本語 $HOME `x`\n"
	text := "start\n" + strings.Repeat(line, 1_000_000/len(line)) + "end"
	s.start().say(text).completes()
	if got := s.lastRequest().Prompt; got != text {
		s.Errorf("the model got %d bytes, from %.80q, want the %d that were sent", len(got), got, len(text))
	}
}

func textStaysText(s *scene) {
	s.write(s.path("secret.txt"), "the file's own words")
	r := s.start()
	for _, text := range []string{"/compact now", "  /compact now", "see @secret.txt and\n```\n@" + s.path("secret.txt") + "\n```"} {
		r.say(text).completes()
		equal(s, "prompt", strings.TrimSpace(strings.ReplaceAll(s.lastRequest().Prompt, "\u200b", "")), strings.TrimSpace(text))
		equal(s, "the file was attached", s.heard("the file's own words"), false)
	}
	const code = "class A {\n  @Override\n  void run() {} // me@example.com\n}"
	r.say(code).completes()
	equal(s, "code", s.lastRequest().Prompt, code)
}

func models(s *scene) {
	r := s.start()
	r.say("first").completes()
	offered := await[agents.Models](r.whole(), "the models", nil).Offered
	at := slices.IndexFunc(offered, func(m agents.Model) bool { return m.ID == s.cli.model })
	if at < 0 || s.cli.effort != "" && !slices.Contains(offered[at].Efforts, s.cli.effort) {
		s.Fatalf("%s with effort %q is not among %+v", s.cli.model, s.cli.effort, offered)
	}
	wire := cmp.Or(s.cli.wireModel, s.cli.model)
	equal(s, "the model is the default", strings.Contains(s.lastRequest().Model, wire), false)

	choose := func(r *run) {
		s.Helper()
		r.send(agents.Prompt{Text: "with another model", Model: s.cli.model, Effort: s.cli.effort}).completes()
		contains(s, "model", s.lastRequest().Model, wire)
		equal(s, "effort", s.lastRequest().Effort, s.cli.effort)
		contains(s, "model in use", last[agents.ModelInUse](r.whole()).Model, wire)
	}
	first := s.lastRequest()
	goBack := func(r *run) {
		s.Helper()
		r.send(agents.Prompt{Text: "with the defaults", Model: agents.DefaultModel}).completes()
		equal(s, "the defaults", s.lastRequest().Model+" "+s.lastRequest().Effort, first.Model+" "+first.Effort)
	}
	r.send(agents.Prompt{Text: "with another effort", Effort: s.cli.effort}).completes()
	goBack(r)
	if s.cli.effort != "" && s.cli.version == "" {
		inUse := chat.AgentState{InUse: last[agents.ModelInUse](r.whole()).Model}
		equal(s, "the model in use has its efforts listed", len(agents.Efforts(offered, "", inUse)) > 0, true)
	}
	choose(r)
	r.summarised = true // Codex compacts at a change of model.
	r = s.resume(r)
	choose(r)
	goBack(r)
}

func usage(s *scene) {
	s.on("count", standin.Reply{Text: "ok", InputTokens: 5000})
	count := func(r *run) {
		s.Helper()
		r.say("count").completes()
	}
	check := func(r *run, turns int64) {
		s.Helper()
		var sum chat.Usage
		for _, used := range all[agents.Used](r.whole()) {
			sum.Input += used.Usage.Input
			sum.Output += used.Usage.Output
			sum.Context, sum.Window = cmp.Or(used.Usage.Context, sum.Context), cmp.Or(used.Usage.Window, sum.Window)
		}
		equal(s, "input tokens", sum.Input, turns*5000)
		if sum.Output == 0 || sum.Context < 5000 || sum.Context > 9000 || sum.Window < 50_000 {
			s.Errorf("got %+v, want output, a context of about 5000 and its window", sum)
		}
	}
	r := s.start()
	count(r)
	count(r)
	check(r, 2)
	r = s.resume(r)
	count(r)
	check(r, 1)
}

func quota(s *scene) {
	s.on("hello", standin.Reply{Text: "ok", QuotaPercent: 93})
	got := await(s.start().say("hello"), "the quota", func(e agents.QuotaChanged) bool { return e.Quota.Percent == 93 })
	equal(s, "the reset time is missing", got.Quota.Resets.IsZero(), false)
}

func commands(s *scene) {
	r := s.start()
	r.say("first").completes()
	offered := await(r.whole(), "/"+s.cli.command, func(e agents.Commands) bool {
		return slices.ContainsFunc(e.Offered, func(c agents.Command) bool { return c.Name == s.cli.command })
	}).Offered
	for _, c := range offered {
		if strings.HasPrefix(c.Name, "/") || slices.Contains([]string{"clear", "new", "permissions", "always-approve"}, c.Name) {
			s.Errorf("%q is offered", c.Name)
		}
	}
	t := r.send(agents.Prompt{Kind: agents.PromptCommand, Text: "/" + s.cli.command}).completes()
	equal(s, "the command printed nothing", t.reply() == "", false)
	equal(s, "the command went to the model as it was", s.lastRequest().Prompt == "/"+s.cli.command, false)
}

func compact(s *scene) {
	r := s.start()
	r.say("first").completes()
	r.say("second").completes()
	t := r.send(agents.Prompt{Kind: agents.PromptCompact}).completes()
	equal(s, "it is noted", slices.Contains(all[agents.Noted](t), agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}}), true)
	equal(s, "reply", t.reply(), "")
	equal(s, "the next reply", r.say("third").completes().reply(), "ok")
}

func images(s *scene) {
	var encoded bytes.Buffer
	s.must(png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 64, 64))))
	s.write(s.home("shot.png"), encoded.String())
	r := s.start()
	wantNotice(s, r.Send(agents.Prompt{ID: uuid.NewString(), Images: []string{s.home("gone.png")}}), chat.NoticeTurnFailed)
	r.send(agents.Prompt{Text: "what is this?", Images: []string{s.home("shot.png")}}).completes()
	equal(s, "images", s.lastRequest().Images, 1)
	s.wantHeard("what is this?")
}

// largestImage sends noise that is just within the limit.
func largestImage(s *scene) {
	noise := image.NewNRGBA(image.Rect(0, 0, 2850, 2850))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // It never fails.
	var encoded bytes.Buffer
	s.must((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, noise))
	equal(s, "it is over 30 MB, and within the limit", encoded.Len() > 30<<20 && encoded.Len() <= chat.MaxImage, true)
	s.write(s.home("large.png"), encoded.String())
	s.start().send(agents.Prompt{Text: "what is this?", Images: []string{s.home("large.png")}}).completes()
	equal(s, "images", s.lastRequest().Images, 1)
}
