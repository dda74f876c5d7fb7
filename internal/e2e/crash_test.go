//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/store"
)

var (
	kills    = flag.Int("kills", 5, "how often TestRandomKills kills tasuki")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of its moments")
)

func (w *window) kill() {
	w.s.Helper()
	w.s.must(w.Signal(syscall.SIGKILL))
	_, err := w.Wait()
	w.s.must(err)
}

func (s *scene) outbox() store.Outbox {
	s.Helper()
	outbox, err := s.store().Session(s.latest().ID).Outbox()
	s.must(err)
	return outbox
}

func TestAKillKeepsTheReplyTheQueueAndTheDraft(t *testing.T) {
	s := newScene(t)
	held, _ := s.hold()
	s.on("start", standin.Reply{Text: "So far so good.\n\n", Hold: held})
	w := s.open("--agent", "codex")
	w.enter("start")
	w.see("So far so good.")
	queued := w.enterWithPaste("queued", "a\nb")
	w.Type("下書き")
	w.Paste("c\nd")
	s.eventually("the draft and the reply are saved", func() bool {
		return len(s.outbox().Draft) == 2 && strings.Contains(s.read(s.latestPath("journal.jsonl")), "So far so good.")
	})
	w.kill()
	s.nothingLeft()
	s.equal("the listed status", s.sessions()[0].Status, chat.StatusInterrupted)

	w = s.open("--continue")
	w.once("❯ start", "So far so good.", "held ❯ queued[Clipboard #1 | 3 chars, 2 lines]。", "│ 下書き[Clipboard #2 | 3 chars, 2 lines]")
	w.status("Interrupted")
	w.Press("enter")
	s.contains("what Codex has", w.answered("下書きc\nd").History, "start")
	w.Press("enter")
	w.answered(queued)
}

// One session is killed again and again: as it opens, while its CLI starts, in mid-reply and between turns.
func TestRandomKills(t *testing.T) {
	s := newScene(t)
	random := rand.New(rand.NewPCG(*killSeed, 0))
	const answer = "一\n\n二\n\n三\n\n四\n\n終わり"
	s.on("m", standin.Reply{Text: answer, Chunk: 3, Pace: 40 * time.Millisecond})
	s.tasuki("run", "--trust", "--agent", "codex", "m0.")
	shown, moments := []string{"m0."}, map[string]int{}

	for round := range *kills {
		w := s.launch(100, 30, []string{"--continue"})
		moment := []string{"opening", "after Enter", "after Enter", "in the turn", "in the turn", "in the turn"}[random.IntN(6)]
		pause := time.Duration(random.IntN(30)) * time.Millisecond
		if moment != "opening" {
			w.see("Message Codex…")
			if len(s.outbox().Queue) > 0 {
				w.see("held ❯")
				w.Press("enter")
			}
			asked := len(s.turns())
			for i := range 1 + random.IntN(2) {
				start := fmt.Sprintf("m%d-%d.", round+1, i)
				shown = append(shown, w.enterWithPaste(start, "貼り付け\n"+start))
				w.see("❯ " + start)
			}
			if moment == "in the turn" {
				s.eventually("the model is asked", func() bool { return len(s.turns()) > asked })
				pause *= 20
			}
		}
		time.Sleep(pause) // the moment itself, and no wait for anything
		w.kill()
		w.Close()
		s.nothingLeft()
		moments[moment]++
		s.nothingLost(shown, answer)
	}
	s.tasuki("run", "--continue", "m-last.")
	s.equal("the number of sessions", len(s.sessions()), 1)
	s.Logf("%d kills %v, %d messages, %d turns, none lost or doubled", *kills, moments, len(shown), len(s.turns()))
}

// nothingLost checks that each message is stored once and in order, that each one the model
// has had is in the journal and went once, and that only a reply that was cut off is short.
func (s *scene) nothingLost(shown []string, answer string) {
	s.Helper()
	folder := s.store().Session(s.latest().ID)
	state, err := folder.State()
	s.must(err)
	var stored []string
	for block, err := range folder.Blocks() {
		s.must(err)
		if block.Kind == chat.BlockUser {
			stored = append(stored, chat.Flatten(block.Segments))
		}
		if block.Kind == chat.BlockReply {
			cutOff := block.CutOff || state.Status.Working() && block.ID > state.Message
			s.equal("the soundness of the reply "+block.Text, block.Text == answer || cutOff && strings.HasPrefix(answer, block.Text), true)
		}
	}
	for _, r := range s.turns() {
		s.equal("the journal's having "+message(r), slices.Contains(stored, message(r)), true)
		s.onlyTurn(message(r))
	}
	for _, waiting := range s.outbox().Queue {
		if text := chat.Flatten(waiting.Segments); !slices.Contains(stored, text) {
			stored = append(stored, text)
		}
	}
	s.equal("the stored messages", strings.Join(stored, " "), strings.Join(shown, " "))
}
