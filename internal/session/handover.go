package session

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"unicode/utf8"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/workspace"
)

// blocks reads the stored conversation from the exchange of a record on, until ctx ends.
func (s *Session) blocks(ctx context.Context, from int64) iter.Seq2[*chat.Block, error] {
	return func(yield func(*chat.Block, error) bool) {
		for block, err := range s.folder.BlocksFrom(from) {
			if err == nil {
				err = ctx.Err()
			}
			if !yield(block, err) || err != nil {
				return
			}
		}
	}
}

// transcriptPath is alone in its folder, so that leave to read it shows an agent nothing else.
func (s *Session) transcriptPath() string {
	return filepath.Join(s.folder.Path("handoff"), "transcript.md")
}

func (s *Session) draftHandoff(ctx context.Context, spec handoff.Spec) (handoff.Handoff, error) {
	spec.Branch, spec.Transcript = workspace.Branch(ctx, spec.Dir), s.transcriptPath()
	var present []string
	for _, name := range spec.Read {
		if _, err := os.Stat(filepath.Join(spec.Dir, name)); err == nil {
			present = append(present, name)
		}
	}
	spec.Read = present
	for block, err := range s.blocks(ctx, 0) {
		if err != nil {
			return handoff.Handoff{}, err
		}
		if spec.First = block.Segments; block.Kind == chat.BlockUser {
			break
		}
	}
	return handoff.Build(spec, s.blocks(ctx, spec.Since))
}

// buildHandoff makes the handoff that fits in front of a prompt, and writes the
// complete transcript if it points to that.
func (s *Session) buildHandoff(ctx context.Context, spec handoff.Spec, prompt string, maxChars int) (handoff.Handoff, error) {
	if maxChars > 0 { // a character is at least a byte, so this is on the safe side
		spec.Budget = min(spec.Budget, maxChars-utf8.RuneCountInString(prompt))
	}
	h, err := s.draftHandoff(ctx, spec)
	if err != nil || !h.Abridged {
		return h, err
	}
	return h, s.writeTranscript(ctx)
}

func (s *Session) writeTranscript(ctx context.Context) error {
	dir := filepath.Dir(s.transcriptPath())
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.folder.Path(""), "transcript-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	w := bufio.NewWriter(file)
	for block, err := range s.blocks(ctx, 0) {
		if err != nil {
			return err
		}
		if block.Kind != chat.BlockOpinion {
			_, _ = w.WriteString(block.Markdown()) // Flush reports a failed write
		}
	}
	if err := errors.Join(w.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.transcriptPath())
}

func (s *Session) previewHandoff(ctx context.Context, agent string) (*api.Handoff, error) {
	v, err := s.view(ctx, agent)
	if err = cmp.Or(err, v.notSaved); err != nil || !v.owed {
		return &api.Handoff{}, err
	}
	h, err := s.draftHandoff(ctx, v.handoff)
	return &api.Handoff{Handover: h.Handover, Text: h.Text}, err
}
