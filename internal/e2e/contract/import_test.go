//go:build linux

package contract

import (
	"os/exec"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// imported reads the folder's only native session.
func (s *scene) imported() (agents.NativeSession, []agents.NativeTurn) {
	s.Helper()
	sessions, err := s.agent().Sessions(s.Context(), s.world.Dir)
	s.must(err)
	if len(sessions) != 1 || sessions[0].Updated.IsZero() || sessions[0].Dir != s.world.Dir {
		s.Fatalf("got the sessions %+v, want one of this folder", sessions)
	}
	var turns []agents.NativeTurn
	for turn, err := range s.agent().Turns(s.Context(), sessions[0]) {
		s.must(err)
		turns = append(turns, turn)
	}
	return sessions[0], turns
}

// outline is a turn's replies, commands and notices on one line.
func outline(turn agents.NativeTurn) string {
	var parts []string
	for _, block := range turn.Blocks {
		switch block.Kind {
		case chat.BlockReply:
			parts = append(parts, block.Text)
		case chat.BlockTool:
			parts = append(parts, block.Tool.Target+" "+string(block.Tool.State))
		case chat.BlockNotice:
			parts = append(parts, string(block.Notice.Kind))
		default:
		}
	}
	return strings.Join(parts, " | ")
}

func importSession(s *scene) {
	const first, failing = "/etc is 壊れた, see @notes.txt", "sh -c 'exit 3'"
	s.write(s.path("notes.txt"), "x")
	s.on("壊れた", standin.Reply{Text: "Let me see.", Call: standin.Run{Command: failing, Ask: true}}, standin.Reply{Text: "It fails."})
	s.on("a long story", stall("Once upon a time\n"))
	r := s.start()
	sent := r.say(first).completes()
	t := r.say("a long story")
	await[agents.Text](t, "text", nil)
	t.interrupt()
	r.send(agents.Prompt{Kind: agents.PromptCompact}).completes()
	r.say("the last word").completes()
	r.Close()

	session, turns := s.imported()
	equal(s, "native id", session.ID, r.nativeID())
	compacted := slices.ContainsFunc(turns, func(t agents.NativeTurn) bool { return strings.Contains(outline(t), string(chat.NoticeCompacted)) })
	equal(s, "the compaction is noted", compacted, true)
	_, again := s.imported()
	equal(s, "ids are the same at each reading", slices.EqualFunc(turns, again, func(a, b agents.NativeTurn) bool { return a.ID == b.ID && a.ID != "" }), true)

	turns = slices.DeleteFunc(turns, func(t agents.NativeTurn) bool { return t.Prompt == "" })
	var prompts []string
	for _, turn := range turns {
		prompts = append(prompts, turn.Prompt)
		equal(s, "cut off at "+turn.Prompt, turn.CutOff, turn.Prompt == "a long story")
		equal(s, "the time is missing", turn.Time.IsZero(), false)
	}
	if want := []string{first, "a long story", "carry on", "the last word"}; !slices.Equal(prompts, want) {
		s.Fatalf("got the prompts %q, want %q", prompts, want)
	}
	equal(s, "id", turns[0].ID, sent.id)
	equal(s, "the first turn", outline(turns[0]), "Let me see. | "+failing+" failed | It fails.")
	equal(s, "the last turn", outline(turns[3]), "ok")

	elsewhere, err := s.agent().Sessions(s.Context(), s.world.Home)
	s.must(err)
	equal(s, "sessions of another folder", len(elsewhere), 0)
}

func importOneShot(s *scene) {
	s.on("from a script", standin.Reply{Text: "A scripted answer."})
	s.run(exec.CommandContext(s.Context(), s.program, slices.Concat(s.cli.oneShot, []string{"from a script"})...))
	session, turns := s.imported()
	if len(turns) != 1 || turns[0].Prompt != "from a script" || outline(turns[0]) != "A scripted answer." {
		s.Fatalf("got the turns %+v, want the one that was run", turns)
	}
	s.startWith(agents.Options{Resume: session.ID}).say("go on").completes()
	s.wantHeard("A scripted answer.")
}
