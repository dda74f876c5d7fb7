package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasuki/internal/chat"
)

func finds(t tester, s *Store, query string, want ...*Folder) {
	t.Helper()
	wantIDs := []string{}
	for _, f := range want {
		wantIDs = append(wantIDs, f.ID)
	}
	same(t, "search for "+query, ids(s.Search(context.Background(), project, query)), wantIDs)
}

func TestSearch(t *testing.T) {
	s := Open(filepath.Join(t.TempDir(), "odd #name% & more"))
	sc := begin(t, s, project).turn("Fix the Invoice", "It is rounded in Ｔｏｔａｌ().")
	sc.ask(chat.Paste(1, `panic: 100% "quoted" a_b*`))
	sc.put(Record{Type: TypeTitle, Text: "Billing"})
	sc.put(Record{Type: TypeTool, Agent: "claude", Tool: &chat.Tool{}, Text: "tooloutput"})
	english := age(t, sc.done(), time.Hour)
	japanese := begin(t, s, project).turn("請求書のﾃﾞｰﾀを直して", "invoice を直しました").done()
	elsewhere := begin(t, s, "/projects/other").turn("billing", "elsewhere").done()

	for _, query := range []string{"billing", "total", "ＲＯＵＮＤ", "voice panic", "100%", `"quoted"`, "a_b*", "%", "b*", "fix\x00"} {
		finds(t, s, query, english)
	}
	for _, query := range []string{"請求", "請", "データ", "ﾃﾞｰ", "請求　invoice"} {
		finds(t, s, query, japanese)
	}
	for _, query := range []string{"", " ", "INVOICE", "in", "v"} {
		finds(t, s, query, japanese, english)
	}
	for _, query := range []string{"求請", "tooloutput", "elsewhere", "billing OR 請求", "bill*", "text:fix", "NEAR(a b)", "'; DROP TABLE sessions; --", "z", "\xff"} {
		finds(t, s, query)
	}
	same(t, "all folders", ids(s.Search(t.Context(), "", "billing")), []string{elsewhere.ID, english.ID})
	if _, err := s.Search(t.Context(), project, strings.Repeat("x", MaxWordBytes+1)); err == nil {
		t.Error("an overlong word was taken")
	}
}

func TestSearchAgreesWithAPlainScan(t *testing.T) {
	s := newStore(t)
	letters := rapid.SampledFrom([]rune(`aAbＢ"請求ｶカ🙂 `))
	text := rapid.StringOfN(letters, 60, 60, -1).Example(1)
	f := begin(t, s, project).turn(text, "").done()
	rapid.Check(t, func(t *rapid.T) {
		word := strings.ReplaceAll(rapid.StringOfN(letters, 1, 3, -1).Draw(t, "word"), " ", "")
		if strings.Contains(foldText(text), foldText(word)) {
			finds(t, s, word, f)
		} else {
			finds(t, s, word)
		}
	})
}

func TestSearchCatchesUpFromWhereItWas(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project).turn("earliest", "yes").fill(10 * passageBytes)
	defer sc.done()
	finds(t, s, "earliest", sc.Folder)

	bytes := measure(s)
	if finds(t, s, "absent"); bytes.read > 0 {
		t.Errorf("a warm search read %d bytes of journals", bytes.read)
	}
	from := sc.ask(chat.Text("regret"))
	reply := sc.put(Record{Type: TypeReply, Agent: "claude", Text: "strea"})
	sc.put(Record{Type: TypeTitle, Text: "oldname"})
	check(t, sc.Flush(false))
	if finds(t, s, "regret oldname", sc.Folder); bytes.read > 3*passageBytes {
		t.Errorf("catching up read %d bytes", bytes.read)
	}
	sc.put(Record{Type: TypeText, Ref: reply, Text: "ming"})
	sc.put(Record{Type: TypeTitle, Text: "newname"})
	check(t, sc.Flush(false))
	finds(t, s, "earliest streaming newname", sc.Folder)
	finds(t, s, "oldname")

	sc.fill(2 * passageBytes)
	finds(t, s, "regret", sc.Folder)
	sc.put(Record{Type: TypeUndo, Undo: &Undo{From: from, Conversation: true}})
	check(t, sc.Flush(false))
	finds(t, s, "regret")
}

func TestSearchFindsAWordThatSpansPassagesAndADraft(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project)
	defer sc.done()
	check(t, sc.Flush(false))
	for _, draft := range []string{"first draft", "second draft"} {
		check(t, sc.SaveOutbox(Outbox{Draft: typed(draft)}))
		finds(t, s, draft, sc.Folder)
	}
	sc.ask(chat.Paste(1, strings.Repeat("x", 2*passageBytes-3)+"needle"))
	check(t, sc.Flush(false))
	finds(t, s, "needle", sc.Folder)
}

func TestACancelledSearchKeepsItsWork(t *testing.T) {
	s := newStore(t)
	f := begin(t, s, project).turn("earliest", "yes").fill(4*passageBytes).turn("latest", "yes").done()
	for attempt := 0; ; attempt++ {
		ctx, cancel := context.WithCancel(t.Context())
		s.disk.openFile = func(path string, flag int) (handle, error) {
			if path == f.Path(journalFile) {
				cancel()
			}
			return openShared(path, flag)
		}
		_, err := s.Search(ctx, project, "latest")
		cancel()
		if err == nil && attempt > 1 {
			break
		}
		if !errors.Is(err, context.Canceled) || attempt > 10 {
			t.Fatalf("attempt %d: %v", attempt, err)
		}
	}
	finds(t, s, "earliest latest", f)
}

func TestLosingTheIndexLosesNothing(t *testing.T) {
	s := newStore(t)
	f := begin(t, s, project).turn("needle", "yes").done()
	path := filepath.Join(s.dir, indexFile)
	same(t, "before a search the index is absent", absent(path), true)
	finds(t, s, "needle", f)
	whole := read(path)
	for _, damaged := range []string{"", "not a database", whole[:len(whole)/2], whole[:4096] + strings.Repeat("\xff", len(whole)-4096)} {
		write(t, path, damaged)
		finds(t, s, "needle", f)
	}
	check(t, os.Remove(path))
	restore := obstruct(t, f.Path(journalFile))
	finds(t, s, "needle")
	restore()
	finds(t, s, "needle", f)
}

func TestDeleteLeavesNoneOfTheText(t *testing.T) {
	s := newStore(t)
	kept := begin(t, s, project).turn("ordinary", "yes").done()
	check(t, s.Remember(kept.ID, typed("ordinary")))
	for name, remove := range map[string]func(*Folder) error{
		"Delete": (*Folder).Delete,
		"by hand": func(f *Folder) error {
			return errors.Join(os.RemoveAll(f.Path("")), s.forgetInputs(f.ID), failure(s.Search(t.Context(), project, "x")))
		},
	} {
		secret := []chat.Segment{chat.Paste(1, strings.Repeat("極秘鍵 ", maxInline))}
		sc := begin(t, s, project)
		sc.ask(secret...)
		f := sc.done()
		check(t, s.Remember(f.ID, secret))
		finds(t, s, "極秘鍵", f)

		check(t, remove(f))
		same(t, name+" left text in", holding(s, "極秘"), nil)
		same(t, "inputs", must(s.Inputs()), [][]chat.Segment{typed("ordinary")})
		finds(t, s, "ordinary", kept)
	}
}
