package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"tasuki/internal/chat"
)

const longSession = 256 << 10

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
	sc.send(chat.Paste(1, `panic: 100% "quoted" a_b*`))
	sc.put(chat.Record{Type: chat.RecordTitle, Text: "Billing"})
	sc.put(chat.Record{Type: chat.RecordTool, Agent: "claude", Tool: &chat.Tool{}, Text: "tooloutput"})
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
	if _, err := s.Search(t.Context(), project, strings.Repeat("x ", MaxQueryWords+1)); err == nil {
		t.Error("an overlong query was taken")
	}
}

func TestSearchAgreesWithAPlainScan(t *testing.T) {
	s := newStore(t)
	letters := rapid.SampledFrom([]rune(`aAbＢ"請求ｶカ🙂 `))
	text := rapid.StringOfN(letters, 60, 60, -1).Example(1)
	f := begin(t, s, project).turn(text, "").done()
	rapid.Check(t, func(t *rapid.T) {
		word := strings.ReplaceAll(rapid.StringOfN(letters, 1, 3, -1).Draw(t, "word"), " ", "")
		if strings.Contains(strings.ToLower(norm.NFKC.String(text)), strings.ToLower(norm.NFKC.String(word))) {
			finds(t, s, word, f)
		} else {
			finds(t, s, word)
		}
	})
}

func TestSearchCatchesUpFromWhereItWas(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project).turn("earliest", "yes").fill(3 * longSession)
	defer sc.done()
	finds(t, s, "earliest", sc.Folder)

	bytes := measure(s)
	finds(t, s, "absent")
	if bytes.read > firstRead {
		t.Errorf("a warm search read %d bytes", bytes.read)
	}
	from := sc.send(chat.Text("regret"))
	reply := sc.put(chat.Record{Type: chat.RecordReply, Agent: "claude", Text: "strea"})
	sc.put(chat.Record{Type: chat.RecordTitle, Text: "oldname"})
	check(t, sc.Flush(false))
	finds(t, s, "regret oldname", sc.Folder)
	if bytes.read > longSession+pageBytes {
		t.Errorf("catching up read %d bytes", bytes.read)
	}
	sc.put(chat.Record{Type: chat.RecordText, Ref: reply, Text: "ming"})
	sc.put(chat.Record{Type: chat.RecordTitle, Text: "newname"})
	check(t, sc.Flush(false))
	finds(t, s, "earliest streaming newname", sc.Folder)
	finds(t, s, "oldname")

	sc.fill(longSession)
	finds(t, s, "regret", sc.Folder)
	sc.put(chat.Record{Type: chat.RecordUndo, Undo: &chat.Undo{From: from, Conversation: true}})
	check(t, sc.Flush(false))
	finds(t, s, "regret")
}

func TestSearchFindsADraftByItsTitle(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project)
	defer sc.done()
	check(t, sc.Flush(false))
	for _, draft := range []string{"first draft", "second draft"} {
		check(t, sc.SaveOutbox(Outbox{Draft: typed(draft)}))
		finds(t, s, draft, sc.Folder)
	}
	finds(t, s, "first")
}

func TestSearchGoesOnThroughEveryBatch(t *testing.T) {
	s, journal := newStore(t), read(sampleJournal)
	for range firstBatch + 5 {
		write(t, s.Session(NewID(project)).Path(journalFile), journal)
	}
	bytes := measure(s)
	for range must(s.Search(t.Context(), project, "失敗")) {
		break
	}
	first := bytes.read
	same(t, "all", ids(s.Search(t.Context(), project, "失敗")), ids(s.List(project)))
	if first > (firstBatch+1)*3*len(journal) {
		t.Errorf("the first row took %d bytes", first)
	}
}

func TestACancelledSearchLosesNoWord(t *testing.T) {
	s := newStore(t)
	f := begin(t, s, project).turn("earliest", "yes").fill(longSession).turn("latest", "yes").done()
	ctx, cancel := context.WithCancel(t.Context())
	s.disk.openFile = func(path string, flag int) (handle, error) {
		if path == f.Path(journalFile) {
			cancel()
		}
		return openShared(path, flag)
	}
	same(t, "cancelled", ids(s.Search(ctx, project, "latest")), []string{})
	finds(t, s, "earliest latest", f)
}

func TestLosingTheIndexLosesNothing(t *testing.T) {
	s := newStore(t)
	f := begin(t, s, project).turn("needle", "yes").done()
	path := f.Path(indexFile)
	same(t, "before a search the index is absent", absent(path), true)
	finds(t, s, "needle", f)
	whole := read(path)
	for _, damaged := range []string{"", "not an index", whole[:len(whole)/2], strings.Replace(whole, "needle", "noodle", 1)} {
		write(t, path, damaged)
		finds(t, s, "needle", f)
	}
	restore := obstruct(t, path)
	finds(t, s, "needle", f)
	finds(t, s, "thread")
	restore()

	check(t, os.RemoveAll(path))
	restore = obstruct(t, f.Path(journalFile))
	finds(t, s, "thread", f) // as unreadable, since it may hold the word
	restore()
	finds(t, s, "thread")
}

func TestDeleteLeavesNoneOfTheText(t *testing.T) {
	s := newStore(t)
	kept := begin(t, s, project).turn("ordinary", "yes").done()
	check(t, s.Remember(kept.ID, typed("ordinary")))
	for name, remove := range map[string]func(*Folder) error{
		"Delete": func(f *Folder) error { return f.Delete(nil) },
		"by hand": func(f *Folder) error {
			defer finds(t, s, "極秘")
			return errors.Join(os.RemoveAll(f.Path("")), s.forgetInputs(f.ID))
		},
	} {
		secret := []chat.Segment{chat.Paste(1, strings.Repeat("極秘鍵 ", maxInline))}
		sc := begin(t, s, project)
		sc.send(secret...)
		f := sc.done()
		check(t, s.Remember(f.ID, secret))
		finds(t, s, "極秘鍵", f)

		write(t, filepath.Join(s.dir, oldIndexFile), "極秘")
		check(t, remove(f))
		same(t, name+" left text in", holding(s, "極秘"), nil)
		same(t, "inputs", must(s.Inputs()), [][]chat.Segment{typed("ordinary")})
		finds(t, s, "ordinary", kept)
	}
}
