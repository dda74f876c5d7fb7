package session

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"tasuki/internal/agents"
	"tasuki/internal/history"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/workspace"
)

// maxRecordWait is how many bytes of journal a prompt waits to have in the record. More is written behind it.
const maxRecordWait = 4 << 20

// draftHandoff writes a handoff from the journal. It also returns how many bytes of that the record has yet to take in.
func (s *Session) draftHandoff(ctx context.Context, spec handoff.Spec, at site) (h handoff.Handoff, lag int64, err error) {
	outline, err := s.folder.Outline()
	if err != nil {
		return h, 0, err
	}
	defer outline.Close()
	spec.Branch, spec.Record = workspace.Branch(ctx, spec.Dir), s.record.dir()
	spec.Read = slices.DeleteFunc(slices.Clone(spec.Read), func(name string) bool {
		_, err := os.Stat(filepath.Join(spec.Dir, name))
		return err != nil
	})
	spec.First, err = outline.FirstMessage()
	if err != nil {
		return h, 0, err
	}
	filter := s.outgoing(ctx, at)
	defer filter.Close()
	h, err = handoff.Build(spec, filter, outline.Backward())
	return h, history.RecordLag(s.folder, outline), cmp.Or(err, ctx.Err())
}

// prependHandoff puts the handoff that fits in front of a prompt, and has the record written.
func (s *Session) prependHandoff(ctx context.Context, prompt *agents.Prompt, spec handoff.Spec, to agents.Info, at site) (handoff.Handoff, error) {
	if to.MaxChars > 0 { // A character is at least a byte, so this is on the safe side.
		spec.Budget = min(spec.Budget, to.MaxChars-utf8.RuneCountInString(prompt.Text))
	}
	h, lag, err := s.draftHandoff(ctx, spec, at)
	if err != nil || h.Text == "" {
		return h, err
	}
	prompt.Text, prompt.Images = h.Text+prompt.Text, append(h.ImagePaths, prompt.Images...)
	s.record.update(at)
	if lag > maxRecordWait && to.Can.Gate { // A call that names the record waits for it.
		return h, nil
	}
	return h, await(ctx, s.record.caughtUp())
}

func (s *Session) previewHandoff(ctx context.Context, agent string) (*api.Handoff, error) {
	v, err := s.view(ctx, agent)
	if err = cmp.Or(err, v.notSaved); err != nil || !v.owed {
		return &api.Handoff{}, err
	}
	h, _, err := s.draftHandoff(ctx, v.handoff, siteOf(v.Snapshot))
	return &api.Handoff{HandoffSize: h.HandoffSize, Text: h.Text}, err
}
