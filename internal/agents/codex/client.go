package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/rules"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// Client implements agents.ClientOpener. The client cannot be opened in plan mode, and is then read-only.
func (a *agent) Client(ctx context.Context, opts agents.Options, settings agents.Prompt) (client agents.Client, err error) {
	id := opts.Resume
	switch {
	case !opts.Trusted:
		err = i18n.ClientNeedsTrust.Err()
	case id == "" || opts.ForkAfter != "":
		id, err = a.storeThread(ctx, opts.ForClient(), settings.Model)
	case a.rollouts().newest(id) == "":
		err = agents.ErrSessionLost
	}
	if err != nil {
		return client, err
	}
	projects := map[string]string{}
	for dir, p := range trust(opts) {
		projects[dir] = "{trust_level=" + quote(p.Trust) + "}"
	}
	// A daemon would outlive the client, and hold the thread. Trust and upgrades are
	// settled here, since the client would otherwise ask and save the answers.
	spec := a.spec.With("resume", "--no-daemon", "--cd="+opts.Dir,
		"--config=projects="+table(projects), "--config=notice.model_migrations="+table(a.upgrades(ctx)))
	spec = spec.With(a.clientMode(opts.Dir, settings.Mode)...)
	if settings.Mode == chat.ModeEdits { // In any other mode, Codex refuses the flag or has no use for it.
		for _, folder := range opts.WithFolders(a.addedFolders, spec.Home()).Folders {
			spec = spec.With("--add-dir=" + folder)
		}
	}
	if settings.Model != "" {
		spec = spec.With("--model=" + settings.Model)
	}
	if settings.Effort != "" {
		spec = spec.With("--config=model_reasoning_effort=" + quote(settings.Effort))
	}
	return agents.NewClient(spec.With(id), opts.Dir, id)
}

// clientMode returns the client's flags for a mode. If the user's profile denies
// any path, that profile stays in force, since --sandbox would drop its denials.
func (a *agent) clientMode(dir string, mode chat.Mode) []string {
	approval, sandbox := askOnRequest, sandboxReadOnly
	switch mode {
	case chat.ModeEdits:
		sandbox = sandboxWorkspace
	case chat.ModeFull:
		approval, sandbox = askNever, sandboxFull
	default:
	}
	args := []string{"--ask-for-approval=" + string(approval), "--config=approvals_reviewer=user"}
	if files := a.readConfigs(&rules.Reader{}, dir); len(denials(files)) > 0 {
		return append(args, "--config=default_permissions="+quote(cmp.Or(files[len(files)-1].Profile, profileReadOnly)))
	}
	return append(args, "--sandbox="+string(sandbox))
}

// storeThread makes a fork or a new thread for the client to resume, since the client cannot report the id of one that it makes.
func (a *agent) storeThread(ctx context.Context, opts agents.Options, model string) (string, error) {
	r, err := a.start(ctx, opts, func(agents.Event) {})
	if err != nil {
		return "", err
	}
	defer r.Close()
	if opts.Resume != "" {
		return r.main.id, nil
	}
	// The model is set now, since a later change could compact the thread.
	choice := struct {
		target
		Model string `json:"model,omitempty"`
	}{target{ThreadID: r.main.id}, model}
	err = r.conn.Call(ctx, "thread/settings/update", choice, nil)
	if err == nil { // Codex stores a thread only once it has a message.
		err = r.conn.Call(ctx, "thread/inject_items", developerMessage(r.main.id, "The session begins in the terminal."), nil)
	}
	if err != nil {
		return "", &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: err.Error()}
	}
	return r.main.id, nil
}

// upgrades returns the successor of each model that has one. Given as notices
// that the user has seen, they keep the client from offering an upgrade.
func (a *agent) upgrades(ctx context.Context) map[string]string {
	var models page[struct{ Model, Upgrade string }]
	// Without the list, the client only offers its upgrade.
	_ = a.outsideProject(ctx, func(conn *jsonrpc.Conn) error {
		return conn.Call(ctx, "model/list", listParams{Hidden: true}, &models)
	})
	successors := map[string]string{}
	for _, m := range models.Data {
		if m.Upgrade != "" {
			successors[m.Model] = quote(m.Upgrade)
		}
	}
	return successors
}

// quote writes a string for TOML, which takes JSON's escapes.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}

// table writes an inline TOML table, whose values are TOML already.
func table(values map[string]string) string {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, quote(key)+"="+values[key])
	}
	return "{" + strings.Join(entries, ",") + "}"
}
