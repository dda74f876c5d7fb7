package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/agents"
)

const storedID = "00000000-0000-7000-8000-000000000000"

// withRollout returns an agent whose only thread has the lines.
func withRollout(t testing.TB, lines ...string) *agent {
	a := New(agents.Profile{Env: []string{"CODEX_HOME=" + t.TempDir()}}).(*agent)
	path := filepath.Join(a.home(), "sessions", "2026", "rollout-2026-01-01T00-00-00-"+storedID+".jsonl")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600)); err != nil {
		t.Fatal(err)
	}
	return a
}

func event(fields string) string { return `{"type":"event_msg","payload":{"type":` + fields + `}}` }
func response(fields string) string {
	return `{"type":"response_item","payload":{"type":` + fields + `}}`
}

func oldTurn(id, prompt string, lines ...string) string {
	return strings.Join(slices.Concat([]string{
		event(`"task_started","turn_id":"` + id + `"`), response(`"message","role":"user","content":[{"type":"input_text","text":"` + prompt + `"}]`),
		event(`"user_message","message":"` + prompt + `"`),
	}, lines, []string{event(`"agent_message","message":"done"`), response(`"message","role":"assistant","content":[]`), event(`"task_complete"`)}), "\n")
}

func oldCall(id, name, arguments, output string) string {
	call := fmt.Sprintf(`"function_call","call_id":%q,"name":%q,"arguments":%q`, id, name, arguments)
	if name == toolPatch {
		call = fmt.Sprintf(`"custom_tool_call","call_id":%q,"name":%q,"input":%q`, id, name, arguments)
	}
	return response(call) + "\n" + response(fmt.Sprintf(`"function_call_output","call_id":%q,"output":%q`, id, output))
}

// old is in the form that versions 0.104 to 0.130 write, with no items.
var old = strings.Join([]string{
	`{"type":"session_meta","payload":{"cwd":"/project"}}`,
	oldTurn("t1", "work",
		oldCall("a", "exec_command", `{"cmd":"make"}`, "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 3\nOutput:\nit broke\n"),
		oldCall("b", toolPatch, "*** Begin Patch\n*** Update File: e.txt\n@@\n-b\n+c\n*** End Patch\n", `{"output":"Success.","metadata":{"exit_code":0}}`),
		oldCall("c", "exec_command", `{"cmd":"rm x"}`, `exec_command failed: CreateProcess { message: "Rejected(\"rejected by user\")" }`),
		oldCall("d", "exec_command", `{"cmd":"serve"}`, "Wall time: 0.2 seconds\nProcess running with session ID 7\nOutput:\nearly\n"),
		oldCall("e", "write_stdin", `{"session_id":7}`, "Wall time: 1 seconds\nProcess exited with code 0\nOutput:\nlate\n"),
		oldCall("f", "shell_command", `{"command":"ls"}`, "Exit code: 0\nWall time: 0 seconds\nOutput:\na.go\n"),
		oldCall("g", "shell", `{"command":["bash","-lc","pwd"]}`, `{"output":"/project\n","metadata":{"exit_code":0}}`),
		oldCall("h", toolPatch, "*** Begin Patch\n*** Delete File: z\n*** End Patch\n", "apply_patch verification failed"),
		oldCall("i", "mcp__db__query", `{"q":"x"}`, "3 rows"),
		`{"type":"respon`+oldCall("j", "update_plan", `{"plan":[{"step":"Fix","status":"in_progress"}]}`, "Plan updated")),
	oldTurn("t2", "a typo"), event(`"thread_rolled_back","num_turns":1`), oldTurn("t3", "more"),
}, "\n")

func TestOldRollouts(t *testing.T) {
	a, session := withRollout(t, old), agents.NativeSession{ID: storedID}
	var got []string
	for turn, err := range a.Turns(t.Context(), session) {
		got = append(got, fmt.Sprintln(turn.ID, turn.Prompt, turn.Todos, turn.Unread, turn.CutOff, err))
		for _, b := range turn.Blocks {
			switch {
			case b.Tool != nil:
				got = append(got, fmt.Sprintf("%s %s %s %q %q\n", b.Tool.Kind, b.Tool.Target, b.Tool.Outcome(), b.Tool.Changes, b.Text))
			case b.Decision != nil:
				got = append(got, "refused "+b.Decision.Request.Command+"\n")
			default:
				got = append(got, b.Text+"\n")
			}
		}
	}
	held, err := a.Held(t.Context(), session)
	got = append(got, fmt.Sprintln(held, err))
	const want = `t1/0 work [{Fix active}] 1 false <nil>
run make exit 3 [] "it broke\n"
edit /project/e.txt done [{"/project/e.txt" "@@\n-b\n+c\n"}] ""
run rm x denied [] ""
refused rm x
run serve exit 0 [] "early\nlate\n"
run ls exit 0 [] "a.go\n"
run pwd exit 0 [] "/project\n"
edit /project/z failed [{"/project/z" ""}] "apply_patch verification failed"
other {"q":"x"} done [] "3 rows"
done
t3/0 more [] 0 false <nil>
done
{[{t1/0 true true} {t3/0 true false}] false} <nil>
`
	if strings.NewReplacer(`\\`, "/", `\project\`, "/project/").Replace(strings.Join(got, "")) != want {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, ""), want)
	}
}

func FuzzRollout(f *testing.F) {
	f.Add(old)
	f.Add(strings.Join([]string{
		event(`"thread_rolled_back","num_turns":3`), `{"type":"compacted"}`, event(`"user_message","client_id":"tasuki-follow-up-1"`),
		event(`"item_completed","item":{"type":"EnteredReviewMode"}`), event(`"thread_rolled_back","num_turns":-1`), event(`"task_complete"`),
	}, "\n"))
	f.Fuzz(func(t *testing.T, text string) {
		a, session := withRollout(t, text), agents.NativeSession{ID: storedID}
		for turn, err := range a.Turns(t.Context(), session) {
			if err == nil && turn.ID == "" {
				t.Error("a turn has no id")
			}
		}
		_, _ = a.Held(t.Context(), session) // It must not panic.
	})
}

func BenchmarkHeldOf100MB(b *testing.B) {
	turn := oldTurn("t", "go", oldCall("a", "exec_command", "{}", strings.Repeat("\tfmt.Println(\"a line of code\", n)\n", 525)))
	a := withRollout(b, slices.Repeat([]string{turn}, 5000)...)
	b.SetBytes(5000 * int64(len(turn)))
	for b.Loop() {
		if held, err := a.Held(b.Context(), agents.NativeSession{ID: storedID}); len(held.Prompts) != 5000 {
			b.Fatal(len(held.Prompts), err)
		}
	}
}
