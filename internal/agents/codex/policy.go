package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// An approvalPolicy says when Codex asks before a call.
type approvalPolicy string

const (
	askAlways    approvalPolicy = "untrusted"
	askOnRequest approvalPolicy = "on-request"
	askNever     approvalPolicy = "never"
)

func (p approvalPolicy) json() json.RawMessage { return json.RawMessage(quote(string(p))) }

func (p approvalPolicy) is(value json.RawMessage) bool { return bytes.Equal(value, p.json()) }

// A sandboxMode is the form of a sandbox that came before permission profiles.
type sandboxMode string

const (
	sandboxReadOnly  sandboxMode = "read-only"
	sandboxWorkspace sandboxMode = "workspace-write"
	sandboxFull      sandboxMode = "danger-full-access"
)

// A policy is what an organisation's requirements.toml allows. A list that is nil allows everything.
type policy struct {
	AllowedApprovalPolicies   []json.RawMessage // Each is a name or an object.
	AllowedApprovalsReviewers []string
	AllowedSandboxModes       []sandboxMode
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
	if p.AllowManagedHooksOnly || turnedOff(p.FeatureRequirements.Hooks) || !p.allows(chat.ModeEdits) {
		r.sandbox.opts.Guarded = nil
	}
	return nil
}

// turnedOff reports whether an optional setting is present and false.
func turnedOff(setting *bool) bool { return setting != nil && !*setting }

// allows reports whether a mode's sandbox may be used.
func (p policy) allows(mode chat.Mode) bool {
	sandbox, profile := sandboxWorkspace, profileWorkspace
	switch mode {
	case chat.ModeFull:
		sandbox, profile = sandboxFull, profileFull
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

// approval returns the wanted policy if it is allowed, and otherwise the nearest that is.
func (p policy) approval(wanted approvalPolicy) json.RawMessage {
	if len(p.AllowedApprovalPolicies) == 0 {
		return wanted.json()
	}
	for _, candidate := range []approvalPolicy{wanted, askOnRequest, askAlways} {
		if slices.ContainsFunc(p.AllowedApprovalPolicies, candidate.is) {
			return candidate.json()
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

// managedProfile returns the profile to work in where only the organisation's profiles are allowed.
func (p policy) managedProfile() string {
	for _, name := range append([]string{profileReadOnly, p.DefaultPermissions}, slices.Sorted(maps.Keys(p.AllowedPermissionProfiles))...) {
		if p.AllowedPermissionProfiles[name] {
			return name
		}
	}
	return cmp.Or(p.DefaultPermissions, profileReadOnly)
}
