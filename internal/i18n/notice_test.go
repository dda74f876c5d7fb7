package i18n

import (
	"testing"

	"tasuki/internal/chat"
)

func TestAnImportsNoticesAreWorded(t *testing.T) {
	for _, kind := range []chat.NoticeKind{chat.NoticeUnread, chat.NoticeRewound, chat.NoticeSideTurn} {
		if line := Notice("claude", &chat.Notice{Kind: kind}); line == string(kind) {
			t.Errorf("%s shows as its bare kind", kind)
		}
	}
}

func TestAnUndoneHunkIsWordedApartFromItsFile(t *testing.T) {
	if got, want := Notice("", &chat.Notice{Kind: chat.NoticeUndone, Detail: "a.go", Hunk: true}), hunkUndone.String()+" a.go"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
