package history

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/store"
)

func TestExport(t *testing.T) {
	_, f := newSession(t)
	segments := []chat.Segment{chat.Text("Why <b>?"), chat.Paste(1, "```\n\x1b[2J請求\n")}
	record(t, f, slices.Concat(
		exchange("claude", "Because.", segments...),
		[]chat.Record{{Type: chat.RecordSwitch, Agent: "codex"}},
		exchange("codex", "Done.", chat.Text("Finish.")),
	)...)

	var out strings.Builder
	noError(t, export(&out, f, Markdown))
	head, body, _ := strings.Cut(out.String(), "## User")
	if !strings.HasPrefix(head, "# Why \\<b\\>?\n\nSession "+f.ID+" in "+project) {
		t.Errorf("it begins %q", head)
	}
	equal(t, "Markdown", body, "\n\nWhy &lt;b>?\n\n[Clipboard #1 | 11 chars, 2 lines]\n\n````\n```\n␛[2J請求\n````\n\n"+
		"## Claude\n\nBecause.\n\n---\n\n*Codex from here*\n\n## User\n\nFinish.\n\n## Codex\n\nDone.\n\n")

	out.Reset()
	noError(t, export(&out, f, "JSON"))
	var exported struct {
		chat.Summary
		Blocks []*chat.Block
	}
	noError(t, json.Unmarshal([]byte(out.String()), &exported))
	equal(t, "JSON", []any{exported.ID, exported.Agent, len(exported.Blocks), exported.Blocks[0].Segments, exported.Blocks[1].Agent},
		[]any{f.ID, "codex", 5, segments, "claude"})

	reader, closedPipe := io.Pipe()
	reader.Close()
	if err := export(closedPipe, f, Markdown); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("to a closed pipe: %v", err)
	}
	if export(&out, f, "pdf") == nil {
		t.Error("an unknown format was taken")
	}
}

func TestExportFailsInsteadOfPrintingAnEmptyHistory(t *testing.T) {
	for want, prepare := range map[string]func(journal string) error{
		"no such session": func(string) error { return nil },
		"cannot be read":  func(journal string) error { return os.Mkdir(journal, 0o700) },
		"has no messages": func(journal string) error { return os.WriteFile(journal, []byte("garbage\n"), 0o600) },
	} {
		_, f := newSession(t)
		noError(t, errors.Join(os.MkdirAll(f.Path(""), 0o700), prepare(f.Path("journal.jsonl"))))
		for _, format := range []Format{Markdown, JSON} {
			var out strings.Builder
			if err := export(&out, f, format); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
				t.Errorf("%s: wrote %q, and gave %v", want, out.String(), err)
			}
		}
	}
}

func TestExportCountsTheLinesThatItLeavesOut(t *testing.T) {
	_, f := newSession(t)
	record(t, f, slices.Concat(exchange("claude", "one", chat.Text("first")), exchange("claude", "two", chat.Text("second")))...)
	skipped := func() int {
		n, err := Export(io.Discard, f, JSON)
		noError(t, err)
		return n
	}
	equal(t, "of a sound journal", skipped(), 0)

	journal, err := os.ReadFile(f.Path("journal.jsonl"))
	noError(t, err)
	damaged := strings.Replace(string(journal), `"text":"one"`, `"text":one`, 1) + `{"v":1,"se`
	noError(t, os.WriteFile(f.Path("journal.jsonl"), []byte(damaged), 0o600))
	equal(t, "a garbled line and a torn one", skipped(), 2)

	lock, err := f.Lock()
	noError(t, err)
	equal(t, "while the last is being written", skipped(), 1)
	noError(t, lock.Close())
}

func export(w io.Writer, f *store.Folder, format Format) error {
	_, err := Export(w, f, format)
	return err
}
