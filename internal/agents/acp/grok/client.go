package grok

import (
	"context"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// Client implements agents.ClientOpener. Before a turn has run in plan mode, the client opens in mode ask.
func (a agent) Client(ctx context.Context, opts agents.Options, settings agents.Prompt) (agents.Client, error) {
	if !opts.Trusted {
		return agents.Client{}, i18n.ClientNeedsTrust.Err()
	}
	// A session stays in plan mode once a turn has run in it. No flag turns that on or off.
	r, err := a.start(ctx, opts.ForClient(), func(agents.Event) {})
	if err != nil {
		return agents.Client{}, err
	}
	err = r.Apply(agents.Prompt{Mode: settings.Mode})
	r.Close()
	if err != nil {
		return agents.Client{}, err
	}
	mode := "default"
	if settings.Mode == chat.ModeFull {
		mode = "bypassPermissions"
	}
	load, _ := a.loadsProject(opts)
	spec := a.withTrust(load).With("--no-leader", "--resume="+r.ID, "--permission-mode="+mode)
	if settings.Mode == chat.ModeEdits { // Grok's own mode for edits still asks.
		for _, folder := range append([]string{opts.Dir}, opts.WithFolders(a.addedFolders, spec.Home()).Folders...) {
			spec = spec.With("--allow=Edit(" + strings.ReplaceAll(chat.PathPattern(folder, "**"), ",", "?") + ")") // A comma would end the rule.
		}
	}
	if settings.Model != "" {
		spec = spec.With("--model=" + settings.Model)
	}
	if settings.Effort != "" {
		spec = spec.With("--reasoning-effort=" + settings.Effort)
	}
	return agents.NewClient(spec, opts.Dir, r.ID)
}
