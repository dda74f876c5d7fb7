package session_test

import (
	"testing"
	"testing/synctest"
	"time"

	"tasuki/internal/chat"
)

func TestAProbeNeverOverlapsAStart(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.ann.starting = make(chan struct{})
		w.do(w.Warm)
		probed := make(chan *chat.Notice, 1)
		go func() { probed <- w.manager.Probe(r.Context(), "ann") }()
		synctest.Wait()
		equal(r, "probes during the start", len(probed), 0)
		w.do(func() { close(r.ann.starting) })
		r.pass(time.Second)
		equal(r, "probes after it", len(probed), 1)
	})
}
