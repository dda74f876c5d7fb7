package draft

import (
	"context"
	"path/filepath"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/desktop"
)

// NewPaste returns text as a chip with the next number.
func (d *Draft) NewPaste(text string) chat.Segment {
	s := d.opts.Session.Snapshot()
	d.lastPaste = max(d.lastPaste, s.State.Pastes, chat.LastPaste(d.Segments()))
	for _, q := range s.Queue {
		d.lastPaste = max(d.lastPaste, chat.LastPaste(q.Segments))
	}
	d.lastPaste++
	return chat.Paste(d.lastPaste, text)
}

// PasteAtCursor returns the paste whose chip the cursor is at.
func (d *Draft) PasteAtCursor() (paste chat.Segment, found bool) {
	chip, found := d.Chip()
	return chip, found && chip.Kind == chat.SegmentPaste
}

// Paste adds pasted text or, if that is the paths of images, the images.
func (d *Draft) Paste(text string) {
	readings := desktop.ImagePaths(text, d.opts.Session.Snapshot().State.Dir)
	if len(readings) == 0 {
		d.pasteText(text)
		return
	}
	d.opts.Session.Await(func(context.Context) (func(), error) {
		for _, paths := range readings {
			if allImages(paths) {
				return d.attachFiles(paths)
			}
		}
		return func() { d.pasteText(text) }, nil // It only looked like the paths of images.
	})
}

func allImages(paths []string) bool {
	for _, path := range paths {
		if !desktop.IsImage(path) {
			return false
		}
	}
	return true
}

// attachFiles is attach for several files, with a space between their chips.
func (d *Draft) attachFiles(paths []string) (func(), error) {
	inserts := make([]func(), len(paths))
	for i, path := range paths {
		data, err := desktop.ReadImage(path)
		if err == nil {
			inserts[i], err = d.attach(filepath.Base(path), data)
		}
		if err != nil {
			return nil, err
		}
	}
	return func() {
		for i, insert := range inserts {
			if i > 0 {
				d.Type(" ")
			}
			insert()
		}
	}, nil
}

// PasteClipboard adds the image on the clipboard, or else its text.
func (d *Draft) PasteClipboard() {
	d.opts.Session.Await(func(ctx context.Context) (func(), error) {
		image, text, err := desktop.ReadClipboard(ctx)
		if image == nil {
			return func() { d.Paste(text) }, err
		}
		return d.attach("clipboard.png", image)
	})
}

func (d *Draft) pasteText(text string) {
	// As a chip, pasted text that starts with ! cannot pass for a typed shell command.
	if chat.NeedsChip(text, d.opts.ChipChars) || strings.HasPrefix(text, "!") {
		d.Insert(d.NewPaste(text))
	} else {
		d.Type(text)
	}
}

// attach keeps an image with the session, which blocks, and returns what adds its chip.
func (d *Draft) attach(name string, data []byte) (func(), error) {
	reply, err := d.opts.Session.Call(api.Attach{Name: name, Data: data})
	return func() { d.Insert(chat.Segment{Kind: chat.SegmentImage, Path: reply.Path}) }, err
}
