package session_test

import (
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

func (r *rig) giveAnnModels() {
	r.ann.models = []agents.Model{
		{ID: "big", Resolved: "big-2", Efforts: []string{"low", "High"}},
		{ID: "small", Efforts: []string{"low", "none"}},
	}
}

func TestAnEffortIsCheckedAgainstTheModelsList(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnModels()
		w.do(w.Warm)
		r.holds(w.refused(api.SetModel{Effort: "hihg"}), `"hihg"`, "low, High, none")
		r.ann.run().say(agents.ModelInUse{Model: "big-2"})
		w.ask(api.SetModel{Effort: "high"})
		r.holds(w.refused(api.SetModel{Effort: "none"}), "It has: low, High", "!High, none")
		r.holds(w.refused(api.SetModel{Model: "small", Effort: "high"}), "It has: low, none")
		equal(r, "what is remembered", w.manager.Store.Models()["ann"], chat.ModelChoice{Effort: "High"})
		w.ask(api.SetModel{Model: "unlisted", Effort: "any"})
		w.ask(api.SetModel{Model: "big", Effort: "default"})
		equal(r, "the default", w.manager.Store.Models()["ann"], chat.ModelChoice{Model: "big"})
	})
}

func TestAnEffortTypedBeforeTheCLIRunsIsTakenBack(t *testing.T) {
	simulate(t, func(r *rig) {
		r.giveAnnModels()
		r.must(r.manager().Store.SetModel("ann", chat.ModelChoice{Effort: "low"}))
		w := r.start()
		w.ask(api.SetModel{Effort: "hihg"})
		r.holds(w.alerts, `"hihg"`, "low, High")
		equal(r, "what is remembered", w.manager.Store.Models()["ann"].Effort, "low")
		w.send("one")
		equal(r, "the effort sent", r.ann.run().prompt().Effort, "low")
	})
}

func TestNoTurnStartsWithAnUnknownEffort(t *testing.T) {
	for _, unattended := range []bool{false, true} {
		simulate(t, func(r *rig) {
			r.giveAnnModels()
			r.unattended = unattended
			w := r.start()
			w.ask(api.Configure{Effort: "bogus", ByScript: unattended})
			w.send("one")
			r.got(r.ann)
			equal(r, "failure, work", []any{w.Failure.Kind, w.Work}, []any{chat.NoticeUnknownEffort, api.NoWork})
			w.do(w.Resume)
			r.got(r.ann, "one")
			equal(r, "the effort sent", r.ann.run().prompt().Effort, "")
		})
	}
}

func TestATurnOnAnotherModelDoesNotEraseTheEffort(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnModels()
		w.do(w.Warm)
		r.ann.run().say(agents.ModelInUse{Model: "big-2"})
		w.ask(api.SetModel{Effort: "high"})
		w.send("one")
		r.ann.run().say(agents.ModelInUse{Model: "small"})
		r.ann.run().finish("ok")
		equal(r, "the session's, the remembered", []string{w.State.Agents["ann"].Effort, w.manager.Store.Models()["ann"].Effort}, []string{"High", "High"})
	})
}
