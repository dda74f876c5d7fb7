package i18n

import (
	"encoding/json"
	"errors"
	"io"
	"testing"

	"tasuki/internal/chat"
)

func TestAnErrorCrossesAsItsKindAndIsWordedWhereItArrives(t *testing.T) {
	defer Use("en")
	sent := errors.Join(
		CheckpointFailed.Err(CheckpointTooMuch.Err(50_000, int64(1024))),
		AgentFailure("codex", &chat.Notice{Kind: chat.NoticeLoggedOut}),
		StoreNotSaved.Err("a/b", io.ErrShortWrite),
	)
	data, err := json.Marshal(Portable(sent))
	var got *Error
	if err := errors.Join(err, json.Unmarshal(data, &got)); err != nil {
		t.Fatal(err)
	}
	for _, language := range []string{"ja", "en"} {
		Use(language)
		if got.Error() != sent.Error() {
			t.Errorf("in %s: got %q, want %q", language, got, sent)
		}
	}
	if !errors.Is(got, CheckpointTooMuch.Err()) || errors.Is(got, GitMissing.Err()) || !errors.Is(sent, io.ErrShortWrite) {
		t.Errorf("the kinds are lost in %s", data)
	}
}
