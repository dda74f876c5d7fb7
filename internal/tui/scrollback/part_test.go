package scrollback

import (
	"strings"
	"testing"

	"tasuki/internal/chat"
)

func TestEndlessTextIsCut(t *testing.T) {
	for _, kind := range []chat.RecordType{chat.RecordReply, chat.RecordReasoning} {
		p := newPart(chat.Page{})
		for i := range int64(3) {
			p.Apply(chat.Record{Seq: i + 1, Type: kind, Text: strings.Repeat("x", maxBytes), Continues: i > 0})
		}
		if cut := p.cutPoint(); cut != 2 {
			t.Errorf("%s is cut before block %d, want 2", kind, cut)
		}
	}
}
