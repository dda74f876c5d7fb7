package claude

import (
	"cmp"
	"context"
	"os"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// Client implements agents.ClientOpener. The client asks its own question of trust, about Dir and about each other folder.
func (a agent) Client(ctx context.Context, opts agents.Options, settings agents.Prompt) (client agents.Client, err error) {
	id := opts.Resume
	switch {
	case !opts.Trusted:
		err = i18n.ClientNeedsTrust.Err()
	case opts.ForkAfter != "":
		id, err = a.storeFork(ctx, opts.ForClient())
	case id != "" && findTranscript(a.store("projects"), opts.Dir, id) == "":
		err = agents.ErrSessionLost
	}
	if err != nil {
		return client, err
	}
	session := "--resume="
	if id == "" {
		session, id = "--session-id=", uuid.NewString()
	}
	spec := a.spec().With(session+id, "--permission-mode="+clientMode(settings.Mode))
	spec.Env = append(spec.Env, "CLAUDE_CODE_SKIP_PROMPT_HISTORY=")
	if settings.Model != "" {
		spec = spec.With("--model=" + settings.Model)
	}
	if settings.Effort != "" {
		spec = spec.With("--effort=" + settings.Effort)
		spec.Env = append(spec.Env, effortVariable+"=")
	}
	spec = withFolders(spec, opts.WithFolders(a.addedFolders, spec.Home()).Folders)
	l := a.planLaunch(opts)
	for _, rule := range l.extraRules.Deny {
		spec = spec.With("--disallowedTools=" + rule)
	}
	return agents.NewClient(a.withSettings(spec, opts, l), opts.Dir, id)
}

// clientMode returns the client's mode for one of tasuki's. Left to itself, the client would choose one in which a model approves the calls.
func clientMode(mode chat.Mode) string {
	switch {
	case mode == chat.ModeFull && os.Geteuid() != 0: // The CLI refuses this mode to root.
		return "bypassPermissions"
	case mode == chat.ModeFull, mode == chat.ModeEdits:
		return modeEdits
	case mode == chat.ModePlan:
		return modePlan
	default:
		return modeDefault
	}
}

// storeFork has the CLI write a fork to disk, which it does only once it has a message.
// The message that is sent calls no model, and does not count as a prompt of the user's.
func (a agent) storeFork(ctx context.Context, opts agents.Options) (id string, err error) {
	note := input{Type: "user", UUID: uuid.NewString(), Query: new(false), Message: message{
		Role: "user", Content: content{{Type: "text", Text: "<system-reminder>The session goes on in the terminal.</system-reminder>"}},
	}}
	ended := make(chan struct{}, 1)
	r, err := a.start(ctx, opts, func(event agents.Event) {
		if opened, is := event.(agents.Opened); is {
			id = opened.NativeID
		} else if end, is := event.(agents.TurnEnded); is && end.Prompt == note.UUID {
			ended <- struct{}{}
		}
	})
	if err != nil {
		return "", err
	}
	r.Locked(func() {
		r.Expect(note.UUID)
		r.sendPrompt(note)
	})
	select {
	case <-ended:
	case <-r.Gone():
	case <-ctx.Done():
	}
	r.Close()
	if findTranscript(a.store("projects"), opts.Dir, id) == "" {
		return "", cmp.Or(ctx.Err(), agents.ErrSessionLost)
	}
	return id, nil
}
