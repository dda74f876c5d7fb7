package store

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

const sampleJournal = "testdata/v1/sessions/sample01-0a1b2c3d/journal.jsonl"

// carryOn opens a journal, adds a message, and checks that every reader then gives
// what was loaded followed by that message. It returns the page that was loaded.
func carryOn(t tester, f *Folder, journal string) Page {
	t.Helper()
	write(t, f.Path(journalFile), journal)
	w, page, err := f.Acquire()
	if errors.Is(err, ErrNewer) {
		return page
	}
	check(t, err)
	sc := &script{Writer: w, t: t, seq: page.State.Seq, records: slices.Clone(page.Records)}
	sc.send(chat.Text("carry on"))
	check(t, sc.Flush(false))
	sc.unsynced = false // Thousands of syncs would only slow the test.
	sc.done()

	if !strings.HasPrefix(read(f.Path(journalFile)), journal) {
		t.Fatalf("the journal's old bytes changed")
	}
	for reader, records := range map[string][]chat.Record{"Tail": must(f.Tail()).Records, "Records": collect(f.Records())} {
		if !slices.EqualFunc(records, sc.records, func(a, b chat.Record) bool { return a.Seq == b.Seq && a.Type == b.Type && a.Text == b.Text }) {
			same(t, reader+" after a new message", records, sc.records)
		}
	}
	return page
}

func TestAJournalCutAtAnyByteLoadsAndCarriesOn(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("請求🙂", "はい、直します。")
	sc.send(chat.Paste(1, "a\nb"))
	f := sc.done()
	journal := read(f.Path(journalFile))

	for cut := range len(journal) + 1 {
		// The holder of the lock knows that a record that lacks only its newline is whole.
		lines := strings.SplitAfter(journal[:min(cut+1, len(journal))], "\n")
		whole := len(slices.DeleteFunc(lines, func(line string) bool {
			return !strings.HasSuffix(line, "\n") || strings.Contains(line, `"type":"state"`)
		}))
		torn := 1
		if cut == 0 || journal[cut-1] == '\n' || journal[cut] == '\n' {
			torn = 0
		}
		page := carryOn(t, f, journal[:cut])
		same(t, "records", append([]chat.Record{}, page.Records...), sc.records[:whole])
		same(t, "state", page.State, foldState(sc.records[:whole]))
		same(t, "damaged", page.Damaged, torn)
	}
}

func TestAnyDamagedLineCostsOnlyItsRecord(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("one", "first").turn("two", "second")
	f := sc.done()
	lines := slices.Collect(strings.Lines(read(f.Path(journalFile))))
	damages := map[string]func(line string) string{
		"garbage":      func(string) string { return "\xff{{{\n" },
		"torn":         func(line string) string { return line[:len(line)/2] + "\n" },
		"NULs":         func(line string) string { return strings.Repeat("\x00", len(line)) },
		"unknown type": func(line string) string { return strings.Replace(line, `"type":"`, `"type":"hologram_`, 1) },
		"wrong shape":  func(line string) string { return strings.Replace(line, `"type":`, `"text":7,"type":`, 1) },
		"no envelope":  func(string) string { return "null\n" },
		"raised seq":   func(line string) string { return strings.Replace(line, `"seq":`, `"seq":9`, 1) },
	}
	for name, damage := range damages {
		for i, line := range lines {
			damaged := slices.Clone(lines)
			damaged[i] = damage(line)
			lost := decode([]byte(line), 0)
			want := slices.DeleteFunc(slices.Clone(sc.records), func(r chat.Record) bool { return lost.visible() && r.Seq == lost.Seq })

			page := carryOn(t, f, strings.Join(damaged, ""))
			same(t, name+" in "+line, []any{page.Damaged, page.Records, page.State}, []any{1, want, foldState(sc.records)})
			if lost.Type != chat.RecordTurnEnd { // Its damage leaves open whether the turn completed.
				sameOutline(t, f)
			}
		}
	}
}

func TestHarmlessChangesCostNothing(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("one", "first").turn("two", "second")
	f := sc.done()
	journal := read(f.Path(journalFile))
	for name, changed := range map[string]string{
		"BOM and CRLF":    byteOrderMark + strings.ReplaceAll(journal, "\n", "\r\n"),
		"blank lines":     strings.ReplaceAll(journal, "\n", "\n\n"),
		"no last newline": strings.TrimSpace(journal),
		"written twice":   journal + journal,
		"unknown fields":  strings.ReplaceAll(journal, `"type":`, `"colour":"red","type":`),
	} {
		page := carryOn(t, f, changed)
		same(t, name, []any{page.Damaged, page.Records, page.State}, []any{0, sc.records, foldState(sc.records)})
		sameOutline(t, f)
	}
}

func TestAnUnknownRecordKeepsItsSeq(t *testing.T) {
	page := carryOn(t, newStore(t).Session(NewID(project)), read(sampleJournal)+`{"v":1,"seq":500,"type":"hologram"}`+"\n")
	same(t, "seq", page.State.Seq, 500)
}

func TestANewerFormatIsReadOnly(t *testing.T) {
	f := begin(t, newStore(t), project).fill(2 * pageBytes).done()
	journal := read(f.Path(journalFile))
	for name, newer := range map[string]string{
		"its header": strings.Replace(journal, `"v":1`, `"v":2`, 1),
		"its end":    journal + `{"v":2,"seq":900,"type":"reply","text":{"rich":true}}` + "\n",
	} {
		write(t, f.Path(journalFile), newer)
		w, page, err := f.Acquire()
		if w != nil || !errors.Is(err, ErrNewer) || !page.Newer || len(page.Records) == 0 || !must(f.Tail()).Newer {
			t.Errorf("%s: writer %v, %d records, error %v", name, w, len(page.Records), err)
		}
		same(t, name, read(f.Path(journalFile)) == newer, true)
	}
}

func FuzzJournalReader(f *testing.F) {
	sample := read(sampleJournal)
	for _, seed := range []string{
		"", "\n", "\x00\x00", sample, sample[:len(sample)/2] + "\x00\x00" + sample[len(sample)/3:],
		`{"v":1,"seq":5,"type":"tool"}` + "\n" + `{"v":1,"seq":3,"type":"state","state":{"seq":3,"redo":[{"conversation":true}]}}` + "\n" + `{"v":1,"seq":6,"type":"redo"}`,
		`{"v":1,"seq":9223372036854775807,"type":"title"}`,
		`{"v":1,"seq":1,"type":"title"}` + "\n" + `{"v":1,"seq":9,"type":"title"}` + "\n" + `{"v":1,"seq":1,"type":"title"}` + "\n",
	} {
		f.Add(seed)
	}
	s := newStore(f)
	f.Fuzz(func(t *testing.T, journal string) {
		folder := s.Session(NewID(project))
		defer os.RemoveAll(folder.Path(""))
		page := carryOn(t, folder, chat.Head(journal, pageBytes/2))
		for i := 1; i < len(page.Records); i++ {
			if page.Records[i].Seq <= page.Records[i-1].Seq {
				t.Fatalf("seq %d follows %d", page.Records[i].Seq, page.Records[i-1].Seq)
			}
		}
		for _, b := range collect(folder.Blocks()) {
			b.Markdown()
		}
		folder.Summary()
		outlined(folder)
	})
}
