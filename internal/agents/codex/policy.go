package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// When Codex asks.
const (
	askAlways    = "untrusted"
	askOnRequest = "on-request"
	askNever     = "never"
)

// A policy is what an organisation's requirements.toml allows. A list that is nil allows everything.
type policy struct {
	AllowedApprovalPolicies   []json.RawMessage // Each is a name or an object.
	AllowedApprovalsReviewers []string
	AllowedSandboxModes       []string
	AllowedPermissionProfiles map[string]bool
	DefaultPermissions        string
	AllowManagedHooksOnly     bool
	FeatureRequirements       struct{ Hooks *bool }
}

func (r *run) readPolicy(ctx context.Context) error {
	var read struct{ Requirements policy }
	if err := r.conn.Call(ctx, "configRequirements/read", struct{}{}, &read); err != nil && !refused(err) {
		return err
	}
	p := read.Requirements
	r.Locked(func() { r.policy = p })
	r.sandbox.managed = p.AllowedPermissionProfiles != nil
	if r.sandbox.managed && r.opts.ReadOnly { // In any profile but ours, a saved rule could let a command write.
		return i18n.CodexNoReadOnly.Err()
	}
	// Without the gate, every edit has to ask.
	if hooks := p.FeatureRequirements.Hooks; p.AllowManagedHooksOnly || hooks != nil && !*hooks || !p.allows(chat.ModeEdits) {
		r.sandbox.opts.Guarded = nil
	}
	return nil
}

// allows reports whether a mode's sandbox may be used.
func (p policy) allows(mode chat.Mode) bool {
	sandbox, profile := "workspace-write", profileWorkspace
	switch mode {
	case chat.ModeFull:
		sandbox, profile = "danger-full-access", profileFull
	case chat.ModeEdits:
	default:
		return true
	}
	return (p.AllowedSandboxModes == nil || slices.Contains(p.AllowedSandboxModes, sandbox)) &&
		(p.AllowedPermissionProfiles == nil || p.AllowedPermissionProfiles[profile])
}

// within returns the widest mode that is allowed, and no wider than the given one.
func (p policy) within(mode chat.Mode) chat.Mode {
	if mode == chat.ModeFull && !p.allows(mode) {
		mode = chat.ModeEdits
	}
	if !p.allows(mode) {
		return chat.ModeAsk
	}
	return mode
}

// approval returns the wanted policy or, of those that are allowed, the one that asks the most sensibly.
func (p policy) approval(wanted string) json.RawMessage {
	for _, name := range []string{wanted, askOnRequest, askAlways} {
		value := json.RawMessage(quote(name))
		if len(p.AllowedApprovalPolicies) == 0 || slices.ContainsFunc(p.AllowedApprovalPolicies, func(v json.RawMessage) bool { return string(v) == string(value) }) {
			return value
		}
	}
	return p.AllowedApprovalPolicies[0]
}

// reviewer is the user, unless only a model may review.
func (p policy) reviewer() string {
	if len(p.AllowedApprovalsReviewers) == 0 || slices.Contains(p.AllowedApprovalsReviewers, "user") {
		return "user"
	}
	return p.AllowedApprovalsReviewers[0]
}

// ownProfile is the one to work in where only the organisation's profiles are allowed.
func (p policy) ownProfile() string {
	for _, name := range append([]string{profileReadOnly, p.DefaultPermissions}, slices.Sorted(maps.Keys(p.AllowedPermissionProfiles))...) {
		if p.AllowedPermissionProfiles[name] {
			return name
		}
	}
	return cmp.Or(p.DefaultPermissions, profileReadOnly)
}
