//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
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
	kills    = flag.Int("kills", 5, "how often TestRandomKills kills a window or a host")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of its moments")
)

func (w *window) kill() {
	w.s.Helper()
	w.s.must(w.Signal(syscall.SIGKILL))
	_, err := w.Wait()
	w.s.must(err)
}

// processes returns the ids of this world's processes whose command line holds the text.
func (s *scene) processes(text string) (pids []int) {
	for _, p := range s.Strays() {
		if strings.Contains(p.Command, text) {
			pids = append(pids, p.PID)
		}
	}
	return pids
}

const hostCommand = "--internal-host"

// host returns the id of the one host that runs.
func (s *scene) host() int {
	s.Helper()
	var hosts []int
	s.eventually("one host runs", func() bool {
		hosts = s.processes(hostCommand)
		return len(hosts) == 1
	})
	return hosts[0]
}

func (s *scene) killHosts() {
	for _, pid := range s.processes(hostCommand) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have just ended.
	}
}

// killWithHost stops the host first, so that neither hears of the other's end.
func (w *window) killWithHost() {
	w.s.Helper()
	w.s.must(syscall.Kill(w.s.host(), syscall.SIGSTOP))
	w.kill()
	w.s.killHosts()
	w.s.nothingLeft()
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
		drafts, _ := filepath.Glob(s.latestPath("drafts/*/outbox.json"))
		return len(drafts) == 1 && strings.Contains(s.read(drafts[0]), `c\nd`) && strings.Contains(s.read(s.latestPath("journal.jsonl")), "So far so good.")
	})
	w.killWithHost()
	s.equal("the listed status", s.sessions()[0].Status, chat.StatusInterrupted)

	w = s.open("--continue")
	w.once("❯ start", "So far so good.", "held ❯ queued[Clipboard #1 | 3 chars, 2 lines]。", "│ 下書き[Clipboard #2 | 3 chars, 2 lines]")
	w.status("Interrupted")
	w.Press("enter")
	s.contains("what Codex has", w.answered("下書きc\nd").History, "start")
	w.Press("enter")
	w.answered(queued)
}

// One session's window, its host or both are killed again and again: as it opens, while its CLI starts, in mid-reply and between turns.
func TestRandomKills(t *testing.T) {
	s := newScene(t)
	random := rand.New(rand.NewPCG(*killSeed, 0))
	const answer = "一\n\n二\n\n三\n\n四\n\n終わり"
	for _, start := range []string{"m", goOn} {
		s.on(start, standin.Reply{Text: answer, Chunk: 3, Pace: 40 * time.Millisecond})
	}
	s.tasuki("run", "--trust", "--agent", "codex", "m0.")
	shown, moments := []string{"m0."}, map[string]int{}

	for round := range *kills {
		w := s.launch(100, 30, []string{"--continue"})
		moment := []string{"opening", "after Enter", "after Enter", "in the turn", "in the turn", "in the turn"}[random.IntN(6)]
		pause := time.Duration(random.IntN(30)) * time.Millisecond
		if moment != "opening" {
			w.see("Message Codex…")
			if s.waiting() > 0 {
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
		time.Sleep(pause) // This is the moment itself, and no wait for anything.
		victim := []string{"the window", "the host", "both"}[random.IntN(3)]
		if victim != "the window" {
			s.killHosts()
		}
		if victim == "the host" { // The window carries on for a while, perhaps with a new one.
			time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
		}
		w.kill()
		w.Close()
		s.nothingLeft()
		moments[victim+" "+moment]++
		s.nothingLost(shown, answer)
	}
	s.tasuki("run", "--continue", "m-last.")
	s.equal("the number of sessions", len(s.sessions()), 1)
	s.Logf("%d kills %v, %d messages, %d turns, none lost or doubled", *kills, moments, len(shown), len(s.turns()))
}

// waiting counts the messages in the queue that had not also reached the journal.
func (s *scene) waiting() (count int) {
	journal := s.read(s.latestPath("journal.jsonl"))
	for _, message := range s.outbox().Queue {
		if !strings.Contains(journal, message.ID) {
			count++
		}
	}
	return count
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
		if strings.HasPrefix(message(r), goOn) {
			continue
		}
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
