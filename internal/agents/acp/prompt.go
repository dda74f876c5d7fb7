package acp

import (
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"

	"tasuki/internal/agents"
)

// ZeroWidthSpace is put beside a "/" or an "@" to keep a CLI from acting on it.
const ZeroWidthSpace = "\u200b"

// Send implements agents.Run.
func (s *Session) Send(p agents.Prompt) error {
	images, err := s.images(p.Images)
	if err != nil {
		return err
	}
	if err := s.Apply(p); err != nil {
		return err
	}
	return s.Try(func() error {
		if err := s.prompt(p, images); err != nil {
			return err
		}
		*s.Expect(p.ID) = turn{prompt: p.ID, waiting: true}
		return nil
	})
}

func (s *Session) prompt(p agents.Prompt, images []Block) error {
	params := promptParams{SessionID: s.ID}
	text := Block{Type: "text", Text: p.Text}
	switch {
	case s.dialect.Prompt != nil:
		text, params.Meta = s.dialect.Prompt(p)
	case p.Kind == agents.PromptMessage:
		text.Text = EscapeCommand(p.Text)
	case p.Kind == agents.PromptCompact:
		return errors.ErrUnsupported
	}
	if text.Text != "" {
		params.Prompt = []Block{text}
	}
	params.Prompt = append(params.Prompt, images...)
	return s.Conn.Go("session/prompt", params, s.answered)
}

// EscapeCommand keeps a leading slash from running a command, for which the protocol has no switch.
func EscapeCommand(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	if !strings.HasPrefix(rest, "/") {
		return text
	}
	return text[:len(text)-len(rest)] + ZeroWidthSpace + rest
}

// images returns a block for each image. An agent that takes no images gets links, which every agent takes.
func (s *Session) images(paths []string) ([]Block, error) {
	var blocks []Block
	for _, path := range paths {
		mediaType, data, err := agents.ReadImage(path)
		if err != nil {
			return nil, err
		}
		block := Block{Type: "image", MimeType: mediaType, Data: data}
		if !s.peer.Can.Prompt.Image && !s.dialect.Images {
			address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
			block = Block{Type: "resource_link", MimeType: mediaType, Name: filepath.Base(path), URI: address.String()}
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}
