package tui

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

var (
	tab, enter, escape = tea.KeyTab, tea.KeyEnter, tea.KeyEscape

	shopFiles = []chat.FileDiff{
		{FileChange: chat.FileChange{Path: "invoice.go", Diff: invoiceEdit[0].Diff + "@@ -40,2 +40,3 @@ func Tax()\n \trate := 10\n+\t// 消費税\n \treturn rate\n"}, Agents: []string{"claude"}, Sum: 7},
		{FileChange: chat.FileChange{Path: "internal/billing/refund_test.go", Diff: "@@ -0,0 +1 @@\n+package billing\n"}, Agents: []string{"claude", "codex"}, Created: true},
	}
	shopCommit = api.CommitPlan{Message: "Count the items", Files: []chat.CommitFile{
		{Path: "invoice.go", Added: 2, Removed: 1}, {Path: ".env", Added: 1, Created: true, Concern: chat.ConcernSecret},
	}}
	failedPull = chat.PullRequest{Number: 42, URL: "https://example.test/pull/42", State: chat.PullChecksFailed}
)

func (r *rig) openDiff(files []chat.FileDiff) {
	on(r.session, func(api.ShowDiff) (api.Reply, error) {
		return api.Reply{Diff: &api.Diff{Diff: chat.Diff{Files: files}}}, nil
	})
	r.press("/diff", enter)
}

func (r *rig) pullIs(plan api.PullPlan) {
	plan.Remote, plan.Branch, plan.Base, plan.Text = "origin", "count-the-items", "main", "Count the items\n\nThe total ignored them."
	on(r.session, func(api.PlanPull) (api.Reply, error) {
		own := plan
		return api.Reply{Pull: &own}, nil
	})
}

// haveChanges has the session put some text wherever a review, a commit or a pull request shows any.
func (r *rig) haveChanges(text string) {
	file := chat.FileDiff{FileChange: chat.FileChange{Path: text, Diff: "@@ -1 +1 @@\n+" + text + "\n"}}
	on(r.session, func(api.ShowDiff) (api.Reply, error) {
		return api.Reply{Diff: &api.Diff{Diff: chat.Diff{Files: []chat.FileDiff{file, file}}}}, nil
	})
	on(r.session, func(api.PlanCommit) (api.Reply, error) {
		return api.Reply{Commit: &api.CommitPlan{Message: text, Files: []chat.CommitFile{{Path: text}}}}, nil
	})
	r.pullIs(api.PullPlan{Commits: []string{text}, Secrets: []string{text}})
}

func init() {
	maps.Copy(scenes, map[string]func(*rig){
		"diff-comment": func(r *rig) {
			r.openDiff(shopFiles)
			r.press("]vj", enter, "Round first.", enter, "]c", "日本語は不要")
		},
		"commit": func(r *rig) {
			on(r.session, func(api.PlanCommit) (api.Reply, error) { return api.Reply{Commit: &shopCommit}, nil })
			r.press("/commit", enter)
		},
		"pull": func(r *rig) {
			r.pullIs(api.PullPlan{Commits: []string{"1a2b3c4 Count the items"}})
			r.press("/pr", enter)
		},
		"checks-failed": func(r *rig) {
			r.update(func(s *api.Snapshot) {
				s.State.Dir, s.State.Branch, s.State.Pull = "/trees/1", "fix/invoice", failedPull
			}, said("Count the items."))
		},
	})
}

func TestTheReviewScreenMovesByLinesHunksFilesAndMatches(t *testing.T) {
	inRig(t, 120, 12, func(r *rig) {
		r.openDiff(shopFiles)
		r.shows("2 files +3 −1", "refund_test.go")
		for _, step := range [][2]string{
			{"]", "❯ 14 −"}, {"j", "❯ 14 +"}, {"]", "❯ 41 +"}, {"]", "❯ 1 + package"}, {"]", "❯ 1 + package"}, {"[", "❯ 41 +"}, {"kk", "❯ 16 "},
			{"l", "❯internal/billing"}, {"k", "❯ 42 "}, {"g", "❯invoice.go"}, {"G", "❯ 1 + package"}, {"/ＲＡＴＥ", "❯ 40 "},
		} {
			r.press(step[0])
			r.shows(step[1])
		}
		r.press(enter, "n")
		r.shows("❯ 42 ")
		r.press("n")
		r.shows("❯ 40 ")
		r.press("f", "refund", enter)
		r.shows("❯internal/billing")
		r.press(tea.MouseClickMsg{Button: tea.MouseLeft, X: 5, Y: 2})
		r.shows("❯invoice.go")
		r.press(tea.MouseClickMsg{Button: tea.MouseLeft, X: 70, Y: 4})
		r.shows("❯ 12 ")
	})
}

func TestCommentsGatherInOneChipThatWaitsThroughCommands(t *testing.T) {
	inRig(t, 90, 28, func(r *rig) {
		r.openDiff(shopFiles)
		r.press("]vjc", "Round first.", enter, "lc", "dropped", escape, "c", "More tests.", enter, escape)
		r.shows("2 comments are in the draft")
		r.press("/agent codex", enter, "/nope", enter, ctrl('u'), "/diff", enter)
		r.shows("┃ Round first.", "┃ More tests.")
		r.press("]jc", ctrl('u'), "Round last.", enter, "lc", ctrl('u'), enter, escape, enter)
		sent := got[api.Send](r.session)
		want := "\n\n### invoice.go:14\n> -\t\ttotal += item.Price\n> +\t\ttotal += item.Price * item.Count\n\nRound last.\n"
		if len(sent) != 1 || len(sent[0].Segments) != 1 || !strings.HasSuffix(sent[0].Segments[0].Text, "diff."+want) || len(got[api.Switch](r.session)) != 1 {
			t.Errorf("sent %+v", sent)
		}
		for _, saved := range got[api.SetDraft](r.session) {
			if text := chat.Flatten(saved.Segments); strings.Contains(text, "/agent") && !strings.Contains(text, "Round first.") {
				t.Errorf("a quit would have lost the comments: %q", text)
			}
		}
	})
}

func TestAWideChangeOpensBeforeItIsAllCompared(t *testing.T) {
	inRig(t, 90, 28, func(r *rig) {
		rest := make(chan struct{})
		on(r.session, func(show api.ShowDiff) (api.Reply, error) {
			files := slices.Clone(shopFiles)
			if show.Most == 0 {
				<-rest
			} else {
				files[1].Diff, files[1].Pending = "", true
			}
			return api.Reply{Diff: &api.Diff{Diff: chat.Diff{Files: files}}}, nil
		})
		r.press("/diff", enter, "lX")
		r.shows("comparing…", "still being compared")
		r.press("h]]c", "typed meanwhile")
		close(rest)
		r.press(enter)
		r.shows("❯ 41 +", "┃ typed meanwhile", "+ package billing")
	})
}

func TestTakingBackNamesWhatWasSeenAndEveryScopeCanBeReached(t *testing.T) {
	inRig(t, 90, 28, func(r *rig) {
		r.update(nil, said("first"), said("second"))
		r.openDiff(shopFiles)
		r.press("c", "kept", enter, "]]x")
		r.shows("Take back this hunk?", "消費税")
		r.lacks("item.Count")
		r.press(enter, "X", escape)
		if want := (api.Revert{Range: api.Range{Since: 2}, Path: "invoice.go", Sum: 7, Hunk: 2}); !slices.Equal(got[api.Revert](r.session), []api.Revert{want}) {
			t.Errorf("got %+v", got[api.Revert](r.session))
		}
		on(r.session, func(show api.ShowDiff) (api.Reply, error) { return api.Reply{}, fmt.Errorf("no %+v", show.Range) })
		for _, want := range []string{"{Kind:0 Since:0}", "{Kind:1 Since:0}", "{Kind:2 Since:0}", "{Kind:0 Since:2}"} {
			r.press(tab, "]x")
			r.shows(want)
		}
		if draft := chat.Flatten(r.current.draft.Segments()); !strings.HasSuffix(draft, "### invoice.go\n\nkept\n") {
			t.Errorf("the draft is %q", draft)
		}
	})
}

func TestAPullRequestGetsItsBranchBeforeItsCommitAndStopsAtASecret(t *testing.T) {
	inRig(t, 90, 28, func(r *rig) {
		r.pullIs(api.PullPlan{OnBase: true, Current: "main", Commit: shopCommit})
		r.press("/pr", enter)
		r.shows("you are on main")
		r.pullIs(api.PullPlan{Commit: shopCommit, Secrets: []string{"old.pem"}})
		on(r.session, func(api.Commit) (api.Reply, error) { return api.Reply{}, errors.New("lint\nfailed") })
		r.press(enter, "!", enter)
		r.showsInBox("lint", "failed")
		on(r.session, func(api.Commit) (api.Reply, error) { return api.Reply{}, nil })
		r.press(enter, enter, tab, tea.KeyDown, enter, "-2", enter, enter, enter)
		if commits := got[api.Commit](r.session); len(got[api.OpenPull](r.session)) > 0 || fmt.Sprint(commits[1]) != "{[invoice.go] Count the items!}" {
			t.Fatalf("got %v, or a push that nobody chose", commits)
		}
		r.press("/pr", enter, tab, tab, tab, escape, enter, tab, tea.KeyDown, enter, "-2", enter, enter, tea.KeyDown, enter)
		if opened := got[api.OpenPull](r.session); len(opened) != 1 || opened[0].Base != "main-2" || len(got[api.Commit](r.session)) != 2 {
			t.Errorf("opened %+v", opened)
		}
	})
}

func TestAClickFindsThePullRequestUnderIt(t *testing.T) {
	inRig(t, 40, 12, func(r *rig) {
		r.update(func(s *api.Snapshot) { s.State.Pull = failedPull })
		x := strings.Index(r.text(), "#42")
		for at, want := range map[int]string{x - 1: "", x: failedPull.URL, x + 4: failedPull.URL, x + 5: ""} {
			if link := r.current.linkAt(at, 0); link != want {
				t.Errorf("column %d has %q", at, link)
			}
		}
	})
}
