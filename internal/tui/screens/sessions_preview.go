package screens

import (
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

// A sessionPreview shows the end of a session as its chat would. It reads one
// session at a time, so running down the list skips those in between.
type sessionPreview struct {
	shared  Shared
	wanted  chat.Summary
	shown   string // The id of the session in view.
	reading bool
	view    *transcript.Model
	failure error
}

// show turns to a session. The last one stays in view until this one has been read, so that nothing flickers.
func (p *sessionPreview) show(s chat.Summary) {
	p.wanted = s
	switch {
	case p.reading || s.ID == p.shown:
	case s.ID == "":
		p.shown, p.view, p.failure = "", nil, nil
	default:
		p.read(s)
	}
}

func (p *sessionPreview) read(s chat.Summary) {
	p.reading = true
	p.shared.Loop.Async(func() func() {
		blocks, err := p.shared.Manager.LastBlocks(s.ID)
		return func() {
			p.reading, p.shown, p.failure = false, s.ID, err
			p.view = transcript.New(p.shared.Accents, s.Dir)
			p.view.SetBlocks(blocks)
			p.view.SetWaiting(true) // It is not kept up to date, so nothing in it spins.
			p.show(p.wanted)
		}
	})
}

// Layout implements dialog.Preview.
func (p *sessionPreview) Layout(width, height int) []string {
	switch {
	case p.failure != nil:
		return []string{theme.Dim.Paint(cells.Line(p.failure.Error()))}
	case p.view == nil:
		return nil
	}
	p.view.SetSize(width, height)
	p.view.Layout(time.Time{})
	return p.view.Draw()
}
