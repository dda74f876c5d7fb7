package session

import (
	"log/slog"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
)

// Remember keeps an input for recall, in the background and in order.
func (g *Manager) Remember(sessionID string, segments []chat.Segment) {
	g.mu.Lock()
	defer g.mu.Unlock()
	previous, done := g.remembered, make(chan struct{})
	g.remembered = done
	crash.Go(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		if err := g.Store.Remember(sessionID, segments); err != nil {
			slog.Debug("input not kept for recall", "error", err)
		}
	})
}

// Inputs returns earlier inputs, newest first.
func (g *Manager) Inputs() ([][]chat.Segment, error) {
	g.awaitRemembered()
	return g.Store.Inputs()
}

func (g *Manager) awaitRemembered() {
	g.mu.Lock()
	done := g.remembered
	g.mu.Unlock()
	if done != nil {
		<-done
	}
}
