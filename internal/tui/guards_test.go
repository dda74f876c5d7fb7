package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
)

func TestAnApprovalSaysWhyItAsksAndWhatAGrantCovers(t *testing.T) {
	inRig(t, 90, 30, func(r *rig) {
		r.ask(chat.Request{
			Kind: chat.RequestCommand, Command: "curl example.com", LeavesSandbox: true,
			Why: chat.Reason{Kind: chat.ReasonHook, Detail: "network\x1b[8m use"},
		}, policy.HostPrefix+"example.com", policy.ReadPrefix+"/notes")
		r.shows(`One of your hooks asks about this: network\x1b[8m use`, "it can run outside the sandbox",
			"Allow for this session: reaching example.com, reading in /notes")
		r.lacks("A lasting allow covers")
		r.press(tea.WindowSizeMsg{Width: 60, Height: 30})
		r.shows("A lasting allow covers: reaching example.com, reading")
	})
}

func TestTheReasonForAnEditIsInViewAtTheSmallestSize(t *testing.T) {
	inRig(t, 40, 12, func(r *rig) {
		r.ask(chat.Request{Kind: chat.RequestEdit, Changes: invoiceEdit, Why: chat.Reason{Kind: chat.ReasonRunsLater, Detail: ".npmrc"}})
		r.shows("It changes a file that can run", ".npmrc", "❯ Allow once", "invoice.go ↕")
		r.press(tea.KeyPgDown, tea.KeyPgDown)
		r.shows("total += item.Price")
	})
}

func TestPermissionsListsDenialsWithTheirSource(t *testing.T) {
	inRig(t, 90, 30, func(r *rig) {
		on(r.session, func(api.ListPermissions) (api.Reply, error) {
			return api.Reply{Permissions: &api.Permissions{
				Grants: []string{policy.HostPrefix + "example.com"}, Unreadable: []string{"/etc/grok.toml"},
				Denials: []chat.Rule{
					{Agent: "claude", Source: "/shop/settings.json", Text: "Read(./.env)", Kind: chat.RuleRead},
					{Agent: "codex", Source: "/etc/default.rules", Text: "rm -rf", OwnOnly: true},
					{Agent: "claude", Source: "/shop/settings.json", Text: "Read(./.env)", Kind: chat.RuleEdit},
					{Agent: "claude", Source: "/shop/settings.json", Text: "Bash(git push:*)"},
				},
			}}, nil
		})
		r.update(func(s *api.Snapshot) { s.TrustedBy = []string{"grok"} })
		r.press("/permissions", tea.KeyEnter)
		r.showsInBox(
			"Grok trusts this folder itself, and still runs its hooks and servers.",
			"/etc/grok.toml is damaged or over 32 MB, so its rules do not hold.",
			"Denied to every agent by your rules",
			"/shop/settings.json", "  Read(./.env)", "  Bash(git push:*)",
			"/etc/default.rules", "  rm -rf  for Codex only")
		r.shows("❯ reaching example.com")
	})
}

func TestNothingSaysThatSettingsAreOffForAnAgentThatTrustsTheFolder(t *testing.T) {
	inRig(t, 100, 30, func(r *rig) {
		const trusts = "Grok trusts this folder itself"
		r.update(func(s *api.Snapshot) { s.Trust = api.Unanswered })
		r.shows("Go on with its settings off")
		r.update(func(s *api.Snapshot) { s.TrustedBy = []string{"grok"} })
		r.wait(answerPause)
		r.shows(trusts, "Go on with its settings off for the other agents")

		r.update(func(s *api.Snapshot) { s.Trust = api.Untrusted })
		r.shows("untrusted\n", trusts, "The other agents run with the folder's settings")
		r.lacks("so agents run with")
		r.update(nil, chat.Record{Type: chat.RecordSwitch, Agent: "grok"})
		r.shows("trusted by Grok\n")
		r.lacks("untrusted")
	})
}

func TestAGrantThatIsCutShowsWhileItIsSelected(t *testing.T) {
	inRig(t, 40, 12, func(r *rig) {
		r.ask(chat.Request{Kind: chat.RequestEdit, Changes: invoiceEdit}, policy.EditGrant)
		r.lacks("edits in this folder")
		r.press(tea.KeyDown)
		r.shows("│ edits in this folder", "14 +")
	})
}
