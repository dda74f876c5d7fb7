package draft

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/review"
)

// A command has to start the draft. So that /agent can be typed while comments wait there for
// that agent, the chips that tasuki has made are parked for as long as a command is being typed.

// MakePaste is NewPaste for text that the user has not pasted, such as a command's output.
func (d *Draft) MakePaste(text string) chat.Segment {
	paste := d.NewPaste(text)
	d.madePastes = append(d.madePastes, paste.N)
	return paste
}

// isCommandSign reports whether text starts as a slash command or a shell line does.
func isCommandSign(text string) bool {
	return strings.HasPrefix(text, "!") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "／")
}

func startsCommand(segments []chat.Segment) bool {
	return len(segments) > 0 && segments[0].Kind == chat.SegmentText && isCommandSign(segments[0].Text)
}

// onlyMadeChips reports whether the draft has nothing but chips that tasuki has made. An empty draft counts.
func (d *Draft) onlyMadeChips() bool {
	for _, s := range d.Segments() {
		betweenChips := s == chat.Text("\n")
		if !betweenChips && !d.isMadeChip(s) {
			return false
		}
	}
	return true
}

// isMadeChip goes by the text of review comments, so that it also knows those of a draft from an earlier run.
func (d *Draft) isMadeChip(s chat.Segment) bool {
	if s.Kind != chat.SegmentPaste {
		return false
	}
	_, isComments := review.Parse(s.Text)
	return isComments || slices.Contains(d.madePastes, s.N)
}

// ParkFor makes way for text that is about to be typed, if that starts a command.
func (d *Draft) ParkFor(text string) {
	if isCommandSign(text) {
		d.park()
	}
}

func (d *Draft) park() {
	if d.parked == nil && !chat.Blank(d.Segments()) && d.onlyMadeChips() {
		d.parked, d.parkedTitle = d.Segments(), cells.Line(chat.Labels(d.Segments()))
		d.Set(nil)
	}
}

// Unpark puts the chips back in front.
func (d *Draft) Unpark() {
	if d.parked != nil {
		d.Replace(d.withParked())
		d.parked, d.parkedTitle = nil, ""
	}
}

// SpendParked gives the parked chips to use, and lets go of them unless that fails.
func (d *Draft) SpendParked(use func(chips []chat.Segment) error) error {
	err := use(d.parked)
	if err == nil {
		d.parked, d.parkedTitle = nil, ""
	}
	return err
}

// withParked returns the draft with the parked chips in front, unless an undo has brought them back already.
func (d *Draft) withParked() []chat.Segment {
	segments := d.Segments()
	if d.parked == nil || slices.Contains(segments, d.parked[0]) {
		return segments
	}
	return slices.Concat(d.parked, segments)
}

// PutBack returns a command that has failed to the front of the draft.
func (d *Draft) PutBack(command []chat.Segment) {
	d.park()
	d.Replace(chat.Join(command, d.Segments()))
}
