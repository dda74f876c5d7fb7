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

func TestARecentAnswerIsReused(t *testing.T) {
	simulate(t, func(r *rig) {
		g, ctx := r.manager(), r.Context()
		r.bob.quota = 40
		launches := func(when string, probes, quotaReads int32) {
			r.Helper()
			_ = g.Probe(ctx, "bob") // Only its launch counts.
			equal(r, "the quota "+when, g.Quota(ctx, "bob")[0].Percent, 40)
			equal(r, "launches "+when, []int32{r.bob.probes.Swap(0), r.bob.quotaReads.Swap(0)}, []int32{probes, quotaReads})
		}
		launches("at first", 1, 1)
		launches("at once", 0, 0)
		r.pass(time.Minute)
		launches("later", 1, 1)
		r.must(g.Store.SetQuota("bob", chat.Quota{Percent: 41}))
		launches("after a turn", 0, 1)
		r.must(g.Store.SetLimit("bob", time.Now().Add(time.Second)))
		launches("at a limit", 0, 1)
		r.pass(time.Second)
		r.must(g.Login(ctx, "bob", false, nil, nil))
		r.bob.problem = &chat.Notice{Kind: chat.NoticeLoggedOut}
		launches("after a login", 1, 1)
		launches("with a problem", 1, 0)
	})
}

func TestOnlyAChoiceInAChatIsTheNextChatsAgent(t *testing.T) {
	simulate(t, func(r *rig) {
		remembered := r.manager().Store.LastAgent
		r.settings.Fallback = []string{"bob"}
		w := r.start()
		w.send("one")
		r.ann.run().runOut()
		r.bob.run().finish("first")
		equal(r, "after the fallback", remembered(), "ann")

		r.unattended = true
		r.startWith(options{Agent: "cat"}).send("two")
		r.cat.run().finish("second")
		equal(r, "after a script", remembered(), "ann")

		w.switchTo(r.cat)
		equal(r, "after /agent", remembered(), "cat")
	})
}
