//go:build linux

package contract

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

const grokConfig = ".grok/config.toml"

func TestGrok(t *testing.T) { grokCLI.check(t) }

var grokCLI = cli{
	name: "grok", adapter: grok.New,
	model: "grok-4.5", effort: "low", command: "session-info", oneShot: []string{"--single"},
	allowTouch: func(s *scene) {
		s.write(s.home(grokConfig), "[permission]\nallow = [\"Bash(touch *)\", \"Edit\"]\n")
	},
	plantHook: func(s *scene, marker string) {
		s.write(s.path(".grok/hooks/mark.json"), `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch `+marker+`"}]}]}}`)
	},
	welcome:       func(s *scene) { s.write(s.home(grokConfig), "ui.permission_mode = \"always-approve\"\n") },
	clientShows:   map[chat.Mode]string{chat.ModeAsk: "first", chat.ModeEdits: "4.5", chat.ModePlan: "second"},
	skills:        ".grok/skills",
	history:       ".grok/sessions/*/%s/chat_history.jsonl",
	ownClient:     grokAlone,
	hookOnPrompts: claudeHookOnPrompts,
	lacks:         map[string]string{"quota": "Grok reports none over ACP"},
	ownRows: []row{
		{"the user's own modes", grokKeepsAsking},
		{"the user's own effort", grokKeepsOwnEffort},
		{"a fine stream is merged", grokMergesPieces},
		{"mentions", grokMentions},
		{"an edit is shown as it is", grokEditsAsTheyAre},
		{"sub-agent in the background", grokBackgroundSubAgent},
		{"interrupt a sub-agent", grokInterruptSubAgent},
		{"prompt during its own turn", grokPromptDuringOwnTurn},
		{"steer taken without a reply", grokSteerWithoutReply},
		{"resume leaves plan and read-only", grokResumeLeavesModes},
		{"notices", grokNotices},
		{"a hook asks", hookAsks},
		{"a borrowed mode", grokBorrowsAMode},
		{"what it takes for reading", grokRunsNothingUnasked},
		{"its own trust", grokTrustsItself},
		{"monitor", func(s *scene) { monitor(s, "monitor") }},
		{"scheduled job", func(s *scene) {
			scheduledJob(s, standin.Tool{Name: "scheduler_create", Input: map[string]any{"interval": "1h", "prompt": "check the build"}})
		}},
		{"out of credits", grokCredits},
		{"login", grokLogin},
	},
}

func grokKeepsAsking(s *scene) {
	s.env = []string{"GROK_HOME="} // which counts as unset
	s.on("write it", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
	asks := func(r *run) {
		s.Helper()
		r.say("/always-approve on").completes()
		r.say("write it").completes().request(chat.RequestEdit)
	}
	s.write(s.home(grokConfig), "[ui]\npermission_mode = \"auto\"\n")
	r := s.start()
	asks(r)
	s.write(s.home(grokConfig), "[ui]\npermission_mode = \"always-approve\"\n")
	asks(s.resume(r))
	s.imported()
}

func grokMentions(s *scene) {
	s.write(s.path("secret.txt"), "the file's content\n")
	r := s.start()
	r.say("@@secret.txt (@secret.txt @secret.txt:1-2 @secret.txt:L1-2\u3000@../project/secret.txt\u3000@./secret.txt").completes()
	equal(s, "the file was attached", s.heard("the file's content"), false)

	const harmless = `"$@" @. me@secret.txt @missing.txt`
	r.say(harmless).completes()
	equal(s, "prompt", s.lastRequest().Prompt, harmless)
}

func grokEditsAsTheyAre(s *scene) {
	s.write(s.path("old.txt"), "precious\n")
	s.on("overwrite", call(standin.Write{Path: s.path("old.txt"), Content: "new\n"}))
	r := s.start()
	contains(s, "diff", r.say("overwrite").completes().request(chat.RequestEdit).Changes[0].Diff, "\n-precious\n+new")

	// Grok announces each of these as a path inside the project, and writes outside it.
	for path, written := range map[string]string{s.home("a.txt"): "~/a.txt", s.path("../b.txt"): `"../b.txt"`, s.path("../c.txt"): " ../c.txt"} {
		s.on("leave", call(standin.Write{Path: written, Content: "x"}))
		t := r.say("leave").completes()
		for _, changes := range [][]chat.FileChange{t.shown(chat.RequestEdit).Changes, t.request(chat.RequestEdit).Changes, t.card(chat.ToolEdit).Changes} {
			equal(s, "path", filepath.Clean(changes[0].Path), path)
		}
		equal(s, "the file exists", exists(path), true)
	}
}

func grokBackgroundSubAgent(s *scene) {
	hold := make(chan struct{})
	s.on("delegate", call(standin.SubAgent{Prompt: "do the errand", Background: true}))
	s.on("do the errand", standin.Reply{Hold: hold, Call: standin.Write{Path: "errand.txt", Content: "x\n"}}, stall("Still here"))
	r := s.start()
	t := r.say("delegate").completes()
	task := await(t, "the task", func(e agents.Tasks) bool { return len(e.Running) == 1 }).Running[0]
	equal(s, "title", task.Title, "do the errand")

	s.on("talk", stall("Well"))
	t = r.say("talk")
	await[agents.Text](t, "text", nil)
	t.interrupt()

	t = r.fromNow()
	close(hold)
	await[agents.TurnStarted](t, "a turn for the sub-agent's request", nil)
	equal(s, "path", t.completes().request(chat.RequestEdit).Changes[0].Path, s.path("errand.txt"))
	t.until("the edit", func() bool { return exists(s.path("errand.txt")) })

	s.must(r.StopTask(task.ID))
	await(t, "an empty task list", noTasks)
	equal(s, "state", r.whole().card(chat.ToolAgent).State, chat.ToolStopped)
}

func grokInterruptSubAgent(s *scene) {
	g := s.blocker("slow")
	s.on("delegate", call(standin.SubAgent{Prompt: "do the errand"}))
	s.on("do the errand", command(g.command))
	t := s.start().say("delegate")
	t.until("the command to run", g.occupied)
	t.interrupt()
	t.until("the command to end", g.empty)
}

func grokPromptDuringOwnTurn(s *scene) {
	r, g := s.start(), s.blocker("build")
	background(r, g)
	own := r.fromNow()
	s.onEach("", func(standin.Request) standin.Reply { return stall("Looking") })
	g.release()
	await[agents.Text](own, "the text of Grok's own turn", nil)

	// Grok queues the prompt, and would run it after one cancellation.
	r.say("and then").interrupt()
	await(own, "the end of Grok's own turn", func(e agents.TurnEnded) bool { return e.Prompt == "" })

	r.Close()
	_, turns := s.imported()
	for _, turn := range turns {
		equal(s, "a reminder was imported as a prompt", strings.Contains(turn.Prompt, "system-reminder"), false)
	}
}

func grokSteerWithoutReply(s *scene) {
	g := s.blocker("slow")
	s.on("mind the tax", stall(""))
	t, id := steered(s, g)
	g.release()
	t.until("the model to be told", func() bool { return s.heard("mind the tax") })
	t.interrupt()
	equal(s, "delivered", t.deliveredInTurn(id), true)

	idle := uuid.NewString()
	s.must(t.Steer(agents.Prompt{ID: idle, Text: "too late"}))
	t.say("carry on").completes()
	equal(s, "a steer after the turn was taken", t.delivered(idle) || s.heard("too late"), false)
}

func grokResumeLeavesModes(s *scene) {
	s.on("write it", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
	r := s.start()
	r.say("hello").completes().Close()
	r = s.startWith(agents.Options{ReadOnly: true, Resume: r.nativeID()})
	r.say("look").completes()
	r = s.resume(r)
	r.send(agents.Prompt{Text: "think", Mode: chat.ModePlan}).completes()
	s.resume(r).say("write it").completes()
	equal(s, "the file exists", exists(s.path("made.txt")), true)
}

func grokNotices(s *scene) {
	var dot bytes.Buffer
	s.must(png.Encode(&dot, image.NewGray(image.Rect(0, 0, 2, 2))))
	s.write(s.home("dot.png"), dot.String())
	s.on("fill", standin.Reply{Text: "ok", InputTokens: 450_000})
	r := s.start()
	t := r.send(agents.Prompt{Text: "fill", Images: []string{s.home("dot.png")}}).completes()
	contains(s, "notice", strings.ToLower(last[agents.Noted](t).Notice.Detail), "image")

	s.on("fill")
	t = r.say("more").completes()
	compacted := agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}}
	equal(s, "an automatic compaction is noted", slices.Contains(all[agents.Noted](t), compacted), true)

	s.on("doomed", standin.Reply{Fail: standin.ServerError})
	t = r.say("doomed")
	await[agents.Retrying](t, "a retry", nil)
	t.interrupt()
	equal(s, "a prompt that was being retried is delivered", t.delivered(t.id) && s.heard("doomed"), true)
}

func grokLogin(s *scene) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := `{"access_token": "made-up", "token_type": "Bearer", "expires_in": 3600}`
		if r.URL.Path == "/oauth2/device/code" {
			answer = `{"device_code": "d", "user_code": "ABCD-1234", "verification_uri": "http://` + r.Host + `/device", "expires_in": 60, "interval": 1}`
		}
		_, _ = io.WriteString(w, answer)
	}))
	defer issuer.Close()
	s.must(s.world.LogOut("grok"))
	s.env = []string{"GROK_OAUTH2_ISSUER=" + issuer.URL, "GROK_OAUTH2_CLIENT_ID=made-up", "BROWSER=true"}

	var shown []string
	s.must(s.agent().Login(s.Context(), true, func(line string) { shown = append(shown, line) }, nil))
	if !slices.Contains(shown, "ABCD-1234") || !slices.Contains(shown, issuer.URL+"/device") {
		s.Errorf("got the lines %q, want the address and the code", shown)
	}
	r := s.start()
	equal(s, "the reply once signed in", r.say("hello").completes().reply(), "ok")
	r.Close()

	// Only a login that names its vendor is a subscription. The made-up token still goes to the stand-in alone.
	auth := s.home(".grok/auth.json")
	s.write(auth, regexp.MustCompile(`("oidc_issuer": *)"[^"]*"`).ReplaceAllString(s.read(auth), `$1"https://auth.x.ai"`))
	equal(s, "the subscription's quota", s.quotaBuckets(), "67% of 168")
}

func grokKeepsOwnEffort(s *scene) {
	s.write(s.home(grokConfig), "[models]\ndefault_reasoning_effort = \"low\"\n")
	s.start().send(agents.Prompt{Text: "on another model", Model: s.cli.model}).completes()
	equal(s, "the effort", s.lastRequest().Effort, "low")
}

func grokMergesPieces(s *scene) {
	const pieces = 500
	text := strings.Repeat("word ", pieces)
	s.on("a long story", standin.Reply{Text: text, Chunk: len("word ")})
	t := s.start().say("a long story").completes()
	equal(s, "the reply", t.reply(), text)
	equal(s, "there are far fewer updates than pieces", len(all[agents.Text](t)) < pieces/2, true)
}
