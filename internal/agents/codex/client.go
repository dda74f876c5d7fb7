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
	"tasuki/internal/agents/process"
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
	// A daemon would outlive the client, and hold the thread. The answers to its two questions would be saved.
	spec := a.spec.With("resume", "--no-daemon", "--cd="+opts.Dir,
		"--config=projects="+table(projects), "--config=notice.model_migrations="+table(a.upgrades(ctx)))
	spec = spec.With(a.clientMode(opts.Dir, settings.Mode)...)
	if settings.Mode == chat.ModeEdits { // in any other, it refuses the flag or has no use for it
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

// clientMode leaves the sandbox to a profile of the user's that denies anything, since the flag would replace that.
func (a *agent) clientMode(dir string, mode chat.Mode) []string {
	approval, sandbox := "on-request", "read-only"
	switch mode {
	case chat.ModeEdits:
		sandbox = "workspace-write"
	case chat.ModeFull:
		approval, sandbox = "never", "danger-full-access"
	default:
	}
	args := []string{"--ask-for-approval=" + approval, "--config=approvals_reviewer=user"}
	if files := a.readConfigs(&rules.Reader{}, dir); len(denials(files)) > 0 {
		return append(args, "--config=default_permissions="+quote(cmp.Or(files[len(files)-1].Profile, profileReadOnly)))
	}
	return append(args, "--sandbox="+sandbox)
}

// storeThread makes a fork or a new thread for the client to resume, since that cannot be told an id for one.
func (a *agent) storeThread(ctx context.Context, opts agents.Options, model string) (string, error) {
	r, err := a.start(ctx, opts, func(agents.Event) {})
	if err != nil {
		return "", err
	}
	defer r.Close()
	if opts.Resume != "" {
		return r.main.id, nil
	}
	note := modelMessage{Type: "message", Role: "developer", Content: []input{{Type: "input_text", Text: "The session begins in the terminal."}}}
	choice := struct { // a later change of model could compact it
		target
		Model string `json:"model,omitempty"`
	}{target{ThreadID: r.main.id}, model}
	err = cmp.Or(r.conn.Call(ctx, "thread/settings/update", choice, nil),
		r.conn.Call(ctx, "thread/inject_items", injectParams{r.main.id, []modelMessage{note}}, nil))
	if err != nil {
		return "", &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: err.Error()}
	}
	return r.main.id, nil
}

// upgrades returns the successor of each model that has one. The client offers none that it takes as seen.
func (a *agent) upgrades(ctx context.Context) map[string]string {
	var models page[struct{ Model, Upgrade string }]
	_ = process.InEmptyFolder(a.spec, func(spec process.Spec) error { // without the list, the client may ask
		return consult(ctx, spec, func(s *jsonrpc.Conn) error { return s.Call(ctx, "model/list", listParams{Hidden: true}, &models) })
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
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

func table(values map[string]string) string {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, quote(key)+"="+values[key])
	}
	return "{" + strings.Join(entries, ",") + "}"
}
