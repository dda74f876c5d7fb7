package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

const transcript = `{"type":"user","uuid":"1","message":{"content":"<command-name>/model</command-name>"}}
{"type":"user","uuid":"2","message":{"content":"<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>main</command-args>"}}
{"type":"user","uuid":"3","isMeta":true,"message":{"content":"The skill's text"}}
{"type":"assistant","uuid":"4","message":{"content":[{"type":"tool_use","id":"T","name":"Bash","input":{"command":"make"}}]}}
{"type":"user","uuid":"5","toolDenialKind":"permission-rule","toolUseResult":"Error","message":{"content":[{"type":"tool_result","tool_use_id":"T","is_error":true,"content":"no"}]}}
{"type":"user","uuid":"6","isSidechain":true,"message":{"content":"A sub-agent's task"}}
{"type":"user","uuid":"7","promptSource":"sdk","message":{"content":"<bash-input> is what I typed"}}
{"type":"assistant","uuid":"8","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":"API Error"}}
{"type":"user","uuid":"9","origin":{"kind":"task-notification"},"message":{"content":"<task-notification>"}}
{"type":"assistant","uuid":"10","message":{"content":"Built."}}
{"type":"assistant","uuid":"10","message":{"content":"Built."}}
{"type":"assistant","uuid":"11","message":{"content":"A torn li`

func saved(t testing.TB, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func turnsOf(t *testing.T, text string) (turns []agents.NativeTurn) {
	t.Helper()
	err := readTurns(t.Context(), "", saved(t, text), func(turn agents.NativeTurn) bool {
		turns = append(turns, turn)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return turns
}

func TestOnlyTheUsersRowsArePrompts(t *testing.T) {
	denied := &chat.Tool{ID: "T", Kind: chat.ToolRun, Name: "Bash", Target: "make", State: chat.ToolDenied}
	same(t, turnsOf(t, transcript), []agents.NativeTurn{
		{ID: "2", Prompt: "/review main", Blocks: []*chat.Block{{Kind: chat.BlockTool, Tool: denied, Text: "no"}}},
		{ID: "7", Prompt: "<bash-input> is what I typed", CutOff: true},
		{ID: "9", Blocks: []*chat.Block{{Kind: chat.BlockReply, Text: "Built."}}, Unread: 1},
	})
}

func FuzzTranscript(f *testing.F) {
	f.Add(transcript)
	f.Fuzz(func(t *testing.T, text string) {
		for _, turn := range turnsOf(t, text) {
			same(t, turn.ID == "", false)
			for _, b := range turn.Blocks {
				same(t, b.Kind == chat.BlockTool && b.Tool.State == chat.ToolRunning, false)
			}
		}
	})
}

// rows makes a transcript from lines of "uuid parent kind text". A line that begins with a brace is taken as it is.
func rows(lines ...string) string {
	for i, line := range lines {
		if line[0] == '{' {
			continue
		}
		f := strings.SplitN(line, " ", 4)
		content := f[3]
		if content[0] != '[' {
			content = string(encode(content))
		}
		lines[i] = fmt.Sprintf(`{"parentUuid":%q,"type":%q,"message":{"content":%s},"uuid":%q,"timestamp":"2026-01-01T00:00:%02dZ"}`, f[1], f[2], content, f[0], i%60)
	}
	return strings.Join(lines, "\n")
}

func outline(turns []agents.NativeTurn) (all []string) {
	for _, turn := range turns {
		text := fmt.Sprintf("%s%s:", map[agents.NativeKind]string{agents.NativeSteer: "steer ", agents.NativeSideTurn: "side ", agents.NativeRewound: "rewound "}[turn.Kind], turn.Prompt)
		for _, b := range turn.Blocks {
			switch {
			case b.Tool != nil:
				text += fmt.Sprintf(" [%s %s]", b.Tool.Outcome(), b.Text)
			case b.Decision != nil:
				text += fmt.Sprintf(" [%s refused: %s]", b.Decision.Request.Subject(""), b.Decision.Answer.Message)
			default:
				text += " " + b.Text
			}
		}
		if turn.CutOff || turn.Unread > 0 {
			text += fmt.Sprintf(" (cut off %t, unread %d)", turn.CutOff, turn.Unread)
		}
		all = append(all, text)
	}
	return all
}

func use(name, input string) string {
	return `[{"type":"tool_use","id":"T","name":"` + name + `","input":` + input + `}]`
}

func result(text string, failed bool) string {
	return fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"T","content":%q,"is_error":%t}]`, text, failed)
}

func queue(operation, content string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`, operation, content)
}

func TestTranscriptsAsPeopleHaveThem(t *testing.T) {
	run, two := use("Bash", `{"command":"rm x"}`), []string{"1 - user A1", "2 1 assistant a1", "3 2 user A2", "4 3 assistant a2", "5 2 user B1", "6 5 assistant b1"}
	for name, c := range map[string]struct{ lines, want []string }{
		"two terminals": {slices.Concat(two, []string{"7 4 user A3", "8 7 assistant a3"}), []string{"A1: a1", "A2: a2", "side B1: b1", "A3: a3"}},
		"the first terminal is closed last": {
			slices.Concat(two, []string{`{"type":"last-prompt","leafUuid":"4"}`}), []string{"A1: a1", "A2: a2", "side B1: b1"},
		},
		"a terminal that said nothing is closed last": {slices.Concat(two[:4], []string{`{"type":"last-prompt","leafUuid":"2"}`}), []string{"A1: a1", "A2: a2"}},
		"a rewind":                 {two, []string{"A1: a1", "rewound A2: a2", "B1: b1"}},
		"a parent never written":   {[]string{"1 - user A1", "2 1 assistant a1", "4 3 user A2", "5 4 assistant a2"}, []string{"A1: a1", "A2: a2"}},
		"a result before its call": {[]string{"1 - user go", "3 2 user " + result("gone", false), "2 1 assistant " + run, "4 3 assistant done"}, []string{"go: [exit 0 gone] done"}},
		"an id that is used again": {
			[]string{"1 - user A1", "2 1 assistant " + run, "3 2 user " + result("one", false), "4 3 user A2", "5 4 assistant " + run, "6 5 user " + result("two", false)},
			[]string{"A1: [exit 0 one]", "A2: [exit 0 two]"},
		},
		"a row glued to a torn one": {
			[]string{"1 - user A1", `{"parentUuid":"1","message":{"content":"cut sh` + rows("3 2 user A2"), "4 3 assistant a2"}, []string{"A1: (cut off false, unread 1)", "A2: a2"},
		},
		"an editor's notes": {
			[]string{`1 - user [{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"text","text":"<ide_selection>x</ide_selection>\nwhy?"}]`}, []string{"why?:"},
		},
		"a refusal in its own client": {
			[]string{"1 - user go", "2 1 assistant " + run, "3 2 user " + result("The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nkeep it", true)},
			[]string{"go: [denied The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nkeep it] [rm x refused: keep it]"},
		},
		"a fetched page": {
			[]string{"1 - user go", "2 1 assistant " + use("WebFetch", `{"url":"https://example.com"}`), "3 2 user " + result("A page.", false)}, []string{"go: [done A page.]"},
		},
		"a notification with no origin": {[]string{
			"1 - user go", "2 1 assistant " + use("Agent", "{}"),
			`{"parentUuid":"2","uuid":"3","type":"user","toolUseResult":{"isAsync":true},"message":{"content":` + result("launched", false) + `}}`,
			"4 3 user <task-notification><tool-use-id>T</tool-use-id><status>completed</status><result>Found.</result></task-notification>", "5 4 assistant thanks",
		}, []string{"go: [done Found.]", ": thanks"}},
		"a steer up to 2.1.91": {[]string{
			queue("enqueue", "lost in a kill"), queue("enqueue", "go"), queue("dequeue", ""), "1 - user go", "2 1 assistant " + run,
			queue("enqueue", "taken back"), queue("popAll", "taken back"), queue("enqueue", "and the tax"), "3 2 user " + result("gone", false),
			queue("remove", ""), "4 3 assistant taxed", queue("enqueue", "next"), queue("dequeue", ""), "5 4 user next",
		}, []string{"go: [exit 0 gone]", "steer and the tax: taxed", "next:"}},
		"a steer with a row as well": {[]string{
			"1 - user go", queue("enqueue", "and the tax"), queue("remove", ""),
			`{"parentUuid":"1","uuid":"2","type":"attachment","attachment":{"type":"queued_command","prompt":"and the tax"}}`, "3 2 assistant taxed",
		}, []string{"go:", "steer and the tax: taxed"}},
		"commands of its own": {[]string{
			"1 - user <command-name>/model</command-name>", "2 1 user <local-command-stdout>Set</local-command-stdout>", "3 2 user <command-name>/help</command-name>",
			"4 3 user <bash-input>ls</bash-input>", "5 4 user <bash-stdout>a.go</bash-stdout><bash-stderr></bash-stderr>",
		}, []string{"!ls: a.go"}},
	} {
		t.Run(name, func(t *testing.T) { same(t, outline(turnsOf(t, rows(slices.Clone(c.lines)...))), c.want) })
	}
}

func BenchmarkHeldOf100MB(b *testing.B) {
	const id = "00000000-0000-0000-0000-000000000000"
	a := agent{profile: agents.Profile{Env: []string{"CLAUDE_CONFIG_DIR=" + b.TempDir()}}}
	var lines []string
	for i := 0; i < 15_000; i += 3 {
		lines = append(lines, fmt.Sprint(i+1, " ", i, " user go"), fmt.Sprint(i+2, " ", i+1, " assistant ", use("Read", "{}")),
			fmt.Sprint(i+3, " ", i+2, " user ", result(strings.Repeat("\tfmt.Println(\"a line of code\", n)\n", 525), false)))
	}
	path, text := a.store("projects", "p", id+".jsonl"), rows(lines...)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if held, err := a.Held(b.Context(), agents.NativeSession{ID: id}); len(held.Prompts) != 5000 {
			b.Fatal(len(held.Prompts), err)
		}
	}
}
