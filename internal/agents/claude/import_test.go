package claude

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

// randomRows makes one branch in which results and notifications come late, early or never.
func randomRows(random *rand.Rand) (lines []string) {
	calls := 0
	for i := 1; i <= 60; i++ {
		add := func(kind, text string) { lines = append(lines, fmt.Sprint(i, " ", i-1, " ", kind, " ", text)) }
		raw := func(fields string) {
			lines = append(lines, fmt.Sprintf(`{"uuid":"%d","parentUuid":"%d",%s}`, i, i-1, fields))
		}
		id := fmt.Sprint("T", calls+1-random.IntN(4))
		resultOf := `[{"type":"tool_result","tool_use_id":"` + id + `","content":"output"}]`
		notification := "<task-notification><tool-use-id>" + id + "</tool-use-id><status>completed</status><result>Found.</result>"
		switch random.IntN(14) {
		case 0, 1, 2:
			add("user", "go")
		case 3, 4:
			calls++
			add("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"T%d","name":"Agent","input":{}}]`, calls))
		case 5:
			add("user", resultOf)
		case 6:
			raw(`"type":"user","toolUseResult":{"isAsync":true},"message":{"content":` + resultOf + `}`)
		case 7:
			add("user", notification)
		case 8:
			lines = append(lines, queue("enqueue", notification))
		case 9:
			add("user", "<command-name>/help</command-name>")
		case 10:
			add("user", "<command-name>/model</command-name>")
		case 11:
			raw(`"type":"attachment","attachment":{"type":"queued_command","prompt":"steer"}`)
		case 12:
			lines = append(lines, `{"torn`)
		default:
			add("assistant", "reply")
		}
	}
	return lines
}

func TestATurnIsFinishedWhenItIsGiven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		path := saved(t, rows(randomRows(random)...))
		var got, want []string
		err := readTurns(t.Context(), "", path, func(turn agents.NativeTurn) bool {
			got = append(got, string(encode(turn)))
			return true
		})
		same(t, err, nil)

		whole, im := newFold("", path), importer{folded: map[string]bool{}}
		same(t, native.Span{Path: path}.Read(t.Context(), func(line native.Line) { im.add(whole, line) }, whole.Unread), nil)
		for _, turn := range whole.finish() {
			want = append(want, string(encode(turn)))
		}
		same(t, got, want)
	}
}

func TestAnImportLetsGoOfFinishedTurns(t *testing.T) {
	const turns, size = 100, 50_000
	// The first call never ends, which must not keep the turns after it in memory.
	lines := []string{"a - user go", `0 a assistant [{"type":"tool_use","id":"lost","name":"Bash"}]`}
	for i := 0; i < 3*turns; i += 3 {
		lines = append(lines,
			fmt.Sprint(i+1, " ", i, " user go"),
			fmt.Sprintf(`%d %d assistant [{"type":"tool_use","id":"T%d","name":"Bash","input":{"command":%q}}]`, i+2, i+1, i, strings.Repeat("x", size)),
			fmt.Sprintf(`%d %d user [{"type":"tool_result","tool_use_id":"T%d","content":%q}]`, i+3, i+2, i, strings.Repeat("y", size)))
	}
	path := saved(t, rows(lines...))
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The second collection empties the pools of package json.
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, given := heap(), 0
	err := readTurns(t.Context(), "", path, func(agents.NativeTurn) bool {
		given++
		if given%30 != 1 {
			return true
		}
		if held := heap() - before; held > turns*size/4 {
			t.Errorf("%d bytes are in memory at turn %d", held, given)
		}
		return true
	})
	same(t, err, nil)
	same(t, given, turns+1)
}
