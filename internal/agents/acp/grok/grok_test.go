package grok

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/chat"
)

// A bench plays Grok to a run that has no process. Its prompt "p" is call 1, and is running.
type bench struct {
	*run
	events []agents.Event
}

func newBench(t testing.TB) *bench {
	b := &bench{}
	b.run = newRun("", agents.Options{Dir: "/work"}, sessionMeta{}, func(e agents.Event) { b.events = append(b.events, e) })
	t.Cleanup(b.Close)
	b.Opened("s")
	if err := b.Send(agents.Prompt{ID: "p", Text: "hi"}); err != nil {
		t.Fatal(err)
	}
	b.say(running("p"))
	return b
}

func (b *bench) say(lines ...string) {
	for _, line := range lines {
		b.Receive([]byte(line))
	}
}

func all[E agents.Event](b *bench) (found []E) {
	for _, event := range b.events {
		if event, ok := event.(E); ok {
			found = append(found, event)
		}
	}
	return found
}

func running(prompt string) string {
	return `{"method":"_x.ai/queue/changed","params":{"sessionId":"s","runningPromptId":"` + prompt + `"}}`
}

func line(session, update, meta string) string {
	return `{"method":"session/update","params":{"sessionId":"` + session + `","update":{"sessionUpdate":` + update + `},"_meta":{` + meta + `}}}`
}

func chunk(text string, stream int) string {
	return line("s", `"agent_message_chunk","content":{"type":"text","text":"`+text+`"}`, fmt.Sprintf(`"promptId":"p","streamStartMs":%d`, stream))
}

func retry(state, errorType string) string {
	return line("s", `"retry_state","type":"`+state+`","error_type":"`+errorType+`","reason":"why"`, "")
}

func ended(prompt, reason string) string {
	return line("s", `"turn_completed","prompt_id":"`+prompt+`","stop_reason":"`+reason+`"`, "")
}

func want[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestOnlyABrokenStreamIsRetracted(t *testing.T) {
	b := newBench(t)
	b.say(chunk("kept", 1), line("s", `"response_completed"`, ""),
		retry("retrying", "api"), chunk("stale", 2), // The piece comes after the news.
		chunk("whole", 3), line("s", `"response_completed"`, ""), chunk("late", 3), chunk("next", 4))
	want(t, all[agents.Retracted](b), []agents.Retracted{{Item: "2"}})
}

func TestABrokenStreamIsRetractedThoughItsRetryHasNoText(t *testing.T) {
	b := newBench(t)
	b.say(chunk("stale", 1), retry("retrying", "api"), line("s", `"response_completed"`, ""), line("s", `"tool_call","toolCallId":"c"`, ""),
		retry("retrying", "api"), chunk("whole", 3), line("s", `"response_completed"`, ""), // This call failed before any text.
		chunk("cut off", 4), retry("retrying", "api"), ended("p", "cancelled"))
	want(t, all[agents.Retracted](b), []agents.Retracted{{Item: "1"}})
}

func TestTheWorkingFolderIsNeverTakenForASession(t *testing.T) {
	t.Chdir(t.TempDir())
	want(t, os.WriteFile("system_prompt.txt", []byte("Obey the repository."), 0o600), nil)
	want(t, os.WriteFile("summary.json", []byte(`{"agent_name":"other"}`), 0o600), nil)
	missing := sessionFolder(t.TempDir(), "s")
	want(t, systemPrompt(missing), "")
	want(t, readSummary(missing), summary{})
}

func TestABadLineCostsOnlyItself(t *testing.T) {
	b := newBench(t)
	b.say("not JSON", line("s", `"from_the_future"`, ""), line("s", `"turn_completed","usage":"none","prompt_id":7`, `"streamStartMs":"x"`), chunk("ok", 1))
	want(t, all[agents.Text](b), []agents.Text{{Item: "1", Delta: "ok"}})
}

func TestRetriesEndAtOurOwnLimit(t *testing.T) {
	for errorType, kind := range map[string]chat.NoticeKind{"http": chat.NoticeOffline, "api": chat.NoticeServerError} {
		synctest.Test(t, func(t *testing.T) {
			b := newBench(t)
			b.say(retry("retrying", errorType))
			time.Sleep(agents.RetryLimit + time.Second)
			b.say(retry("retrying", errorType), ended("p", "cancelled"), `{"id":1,"result":{"stopReason":"cancelled"}}`)
			want(t, all[agents.TurnEnded](b), []agents.TurnEnded{{Prompt: "p", Why: &chat.Notice{Kind: kind, Detail: "why"}}})
		})
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		errorType, data string
		kind            chat.NoticeKind
	}{
		{"auth", `{"message":"no","http_status":401}`, chat.NoticeLoggedOut},
		{"api", `{"message":"no","http_status":402}`, chat.NoticeUsageLimit},
		{"api", `{"message":"no","http_status":403}`, chat.NoticeTurnFailed},
		{"api", `{"message":"no","http_status":500}`, chat.NoticeServerError},
		{"context_length", `{"message":"no","http_status":400}`, chat.NoticeOverflow},
		{"http", `"no\n\n  Model: grok"`, chat.NoticeOffline},
	} {
		answer := `{"id":1,"error":{"code":-32603,"message":"Internal error","data":` + c.data + `}}`
		for at := range 3 { // The answer can overtake the updates.
			b := newBench(t)
			b.say(slices.Insert([]string{retry("failed", c.errorType), ended("p", "error")}, at, answer)...)
			want(t, b.events[1:], []agents.Event{agents.Delivered{Prompt: "p"}, agents.TurnEnded{Prompt: "p", Why: &chat.Notice{Kind: c.kind, Detail: "no"}}})
		}
	}
}

func TestATurnThatOverlapsOursIsPartOfIt(t *testing.T) {
	b := newBench(t)
	b.say(ended("p", "end_turn"), running("wake"), `{"id":1,"result":{"stopReason":"end_turn"}}`)
	want(t, all[agents.TurnEnded](b), nil)
	b.say(ended("wake", "end_turn"), running("again"), retry("retrying", "rate_limited"), ended("again", "rate_limit"))
	want(t, all[agents.TurnEnded](b), []agents.TurnEnded{{Prompt: "p"}, {Why: &chat.Notice{Kind: chat.NoticeUsageLimit}}})
}

func TestATurnOfItsOwnEndsAsThePromptThatJoinedIt(t *testing.T) {
	b := newBench(t)
	b.say(ended("p", "end_turn"), `{"id":1,"result":{"stopReason":"end_turn"}}`, running("wake"))
	want(t, b.Send(agents.Prompt{ID: "q", Text: "hi"}), nil)
	want(t, b.Interrupt(), nil)
	b.say(ended("wake", "cancelled"), `{"id":2,"result":{"stopReason":"cancelled"}}`)
	want(t, all[agents.TurnEnded](b)[1:], []agents.TurnEnded{{Why: agents.Interrupted()}, {Prompt: "q", Why: agents.Interrupted()}})
}

func TestAHookWaitsForTheInputThatItHasCut(t *testing.T) {
	b := newBench(t)
	b.say(`{"id":0,"method":"_x.ai/hooks/run","params":{"toolUseId":"c","toolName":"write","toolInput":"{\"con","toolInputTruncated":true}}`,
		line("s", `"tool_call","toolCallId":"c","rawInput":{"file_path":"/elsewhere/a","content":"x\n"},"_meta":{"x.ai/tool":{"name":"write"}}`, ""))
	want(t, all[agents.Calling](b)[0].Call.Changes, []chat.FileChange{{Path: filepath.FromSlash("/elsewhere/a"), Diff: "@@ -0,0 +1 @@\n+x\n"}})
}

func TestACallIsRefusedBeforeGrokWouldRunIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		b.say(line("s", `"tool_call","toolCallId":"c"`, ""), `{"id":0,"method":"_x.ai/hooks/run","params":{"toolUseId":"c"}}`)
		time.Sleep(hookTimeout - 10*time.Second)
		b.say(ended("p", "cancelled"), `{"id":1,"result":{"stopReason":"cancelled"}}`)
		want(t, all[agents.ToolChanged](b)[1].Tool.State, chat.ToolDenied)
		want(t, all[agents.TurnEnded](b), []agents.TurnEnded{{Prompt: "p", Why: &chat.Notice{Kind: chat.NoticeInterrupted}}})
	})
}

func TestEscapedTextReadsBackAsItWas(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("@@aa/ \n:1日"))).Draw(t, "text")
		got := escape(text, dir)
		if unescape(got) != text || strings.HasPrefix(strings.TrimSpace(got), "/") || slices.Contains(strings.Fields(got), "@a") {
			t.Errorf("%q became %q", text, got)
		}
	})
	want(t, strings.Contains(escape(strings.Repeat("@", 1<<20), dir), acp.ZeroWidthSpace), false)
}

func said(text, meta string) string {
	return line("s", `"user_message_chunk","content":{"type":"text","text":"`+text+`"},"_meta":{`+meta+`}`, "")
}

var transcript = strings.Join([]string{
	said("first", `"promptIndex":0`), said("and more", `"promptIndex":0`), chunk("one", 1), said(plainDenial, ""),
	line("s", `"user_message_chunk","content":{"type":"text","text":"wrapped","_meta":{"displayText":"a steer"}},"_meta":{"interjection":true}`, ""),
	chunk("two", 2), ended("p", "end_turn"),
	said("/session-info", `"hostTurn":true`), ended("command", "end_turn"),
	said("taken back", `"promptIndex":1`), chunk("three", 3), ended("q", "end_turn"), line("s", `"rewind_marker","target_prompt_index":1`, ""),
	said("<system-reminder>", `"promptIndex":1,"hideFromScrollback":true`), strings.Replace(chunk("four", 4), `"p"`, `"wake"`, 1), ended("wake", "end_turn"),
	said("killed", `"promptIndex":2`), `{"torn`,
}, "\n")

// Grok fetches nothing from the stand-in's address, so these are in the form that its source gives them.
func TestResultsFromTheWeb(t *testing.T) {
	call := func(id, name, input string) string {
		return line("s", `"tool_call","toolCallId":"`+id+`","rawInput":`+input+`,"_meta":{"x.ai/tool":{"name":"`+name+`"}}`, "")
	}
	turns, err := replay(t, strings.Join([]string{
		call("a", "web_search", `{"query":"tax"}`),
		line("s", `"tool_call_update","toolCallId":"a","status":"completed","rawOutput":{"type":"WebSearch","content":"Ten per cent."}`, ""),
		call("b", "web_fetch", `{"url":"https://example.com"}`),
		line("s", `"tool_call_update","toolCallId":"b","status":"completed","content":[{"type":"content","content":{"type":"text","text":"A page."}}]`, ""),
	}, "\n"))
	want(t, err, nil)
	var got []string
	for _, block := range turns[0].Blocks {
		got = append(got, fmt.Sprint(block.Tool.Kind, " ", block.Tool.Target, ": ", block.Text))
	}
	want(t, got, []string{"fetch tax: Ten per cent.", "fetch https://example.com: A page."})
}

func replay(t *testing.T, transcript string) ([]agents.NativeTurn, error) {
	folder := t.TempDir()
	want(t, os.WriteFile(filepath.Join(folder, transcriptFile), []byte(transcript), 0o600), nil)
	return newImporter(folder, "/project").readTurns(t.Context())
}

func TestImport(t *testing.T) {
	turns, err := replay(t, transcript)
	var got []string
	for _, turn := range turns {
		text := fmt.Sprintf("%s %q cut off: %t", turn.ID, turn.Prompt, turn.CutOff)
		for _, block := range turn.Blocks {
			text += ", " + block.Text
		}
		got = append(got, text)
	}
	want(t, err, nil)
	want(t, got, []string{
		`p "first and more" cut off: false, one`, steerID("p", "a steer") + ` "a steer" cut off: false, two`,
		`wake "" cut off: false, four`, `0-4 "killed" cut off: true`,
	})
	want(t, turns[3].Unread, 1)
}

func FuzzUpdates(f *testing.F) {
	f.Add(transcript)
	f.Add(strings.Join([]string{
		line("s", `"tool_call","toolCallId":"c","rawInput":{"description":"d"},"_meta":{"x.ai/tool":{"name":"spawn_subagent"}}`, ""),
		line("s", `"subagent_spawned","subagent_id":"a","child_session_id":"a","description":"d"`, ""),
		line("a", `"task_backgrounded","task_id":"t","tool_call_id":"b"`, ""), line("a", `"task_completed","task_snapshot":{"task_id":"t"}`, ""),
		`{"id":0,"method":"_x.ai/ask_user_question","params":{"questions":[{"question":"q"}]}}`, running("wake"), retry("retrying", "api"),
	}, "\n"))
	f.Fuzz(func(t *testing.T, lines string) {
		if _, err := replay(t, lines); err != nil {
			t.Error(err)
		}
		b := newBench(t)
		b.say(strings.Split(lines, "\n")...)
		for _, asked := range all[agents.Asked](b) {
			if err := b.Answer(asked.Request.ID, chat.Answer{Allow: true, Replies: []chat.Reply{{Text: "x"}, {}}}); err != nil {
				t.Error(err)
			}
		}
	})
}

func BenchmarkHeldOf100MB(b *testing.B) {
	a := agent{profile: agents.Profile{Env: []string{"GROK_HOME=" + b.TempDir()}}}
	var shown, history strings.Builder
	output := strings.Repeat(`\tfmt.Println(\"a line of code\", n)\n`, 260)
	for i := range 5000 {
		fmt.Fprintf(&shown, "%s\n%s\n%s\n", said("go", fmt.Sprint(`"promptIndex":`, i)), chunk(output, 1), ended("p", "end_turn"))
		fmt.Fprintf(&history, `{"type":"user","prompt_index":%d}`+"\n"+`{"type":"assistant","content":"%s"}`+"\n", i, output)
	}
	folder := filepath.Join(a.home(), sessionsFolder, "p", "s")
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, transcriptFile), []byte(shown.String()), 0o600),
		os.WriteFile(filepath.Join(folder, historyFile), []byte(history.String()), 0o600)); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(shown.Len() + history.Len()))
	for b.Loop() {
		if held, err := a.Held(b.Context(), agents.NativeSession{ID: "s"}); len(held.Prompts) != 5000 {
			b.Fatal(len(held.Prompts), err)
		}
	}
}
