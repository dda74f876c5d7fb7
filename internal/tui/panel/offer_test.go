package panel

import (
	"strings"
	"testing"

	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
)

// A stillSession has one snapshot, and takes no commands.
type stillSession struct {
	Session
	snapshot api.Snapshot
}

func (s *stillSession) Snapshot() *api.Snapshot { return &s.snapshot }

func TestTheModelsInAnOfferStayText(t *testing.T) {
	session := &stillSession{}
	s := &session.snapshot
	s.Access, s.Trust, s.Hold = api.Writing, api.Trusted, api.ChoosingAgent
	s.Offer = &api.Offer{ID: "1", Model: "big\x1b[2J\none", Instead: "small\x1b[2J\none"}
	d := New(Options{Session: session}).Dialog()
	d.Layout(80, 10, dialog.Focused)
	drawn := strings.Join(d.Draw().Rows, "")
	if strings.Contains(drawn, "\x1b[2J") || !strings.Contains(drawn, "big one") || !strings.Contains(drawn, "small one") {
		t.Errorf("the offer is drawn as %q", drawn)
	}
}
