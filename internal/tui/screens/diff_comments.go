package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/review"
)

// draftComments returns the comments, and which of the draft's segments holds them, or -1.
func draftComments(c *Chat) (comments review.Comments, segment int) {
	for i, s := range c.Draft.Segments() {
		comments, found := review.Parse(s.Text)
		if found && s.Kind == chat.SegmentPaste {
			return comments, i
		}
	}
	return nil, -1
}

func setDraftComments(c *Chat, comments review.Comments) {
	segments := c.Draft.Segments()
	switch _, i := draftComments(c); {
	case i < 0 && len(comments) == 0:
		return
	case i < 0:
		chip := c.Draft.NewPaste(comments.String())
		chip.Name = "Comments"
		segments = chat.Join(segments, []chat.Segment{chip})
	case len(comments) == 0:
		segments = slices.Delete(segments, i, i+1)
	default:
		segments[i].Text = comments.String()
	}
	c.Draft.Replace(segments)
}

func (r *reviewScreen) showComments() {
	comments, _ := draftComments(r.chat)
	r.body.SetComments(comments)
	r.dialog.Title = r.title
	if len(comments) > 0 {
		r.dialog.Title += " · " + i18n.ReviewComments.F(len(comments))
	}
}

func (r *reviewScreen) sayComments() {
	if comments, _ := draftComments(r.chat); r.commented && len(comments) > 0 {
		r.chat.Flash.Say(i18n.CommentsInDraft.F(len(comments)))
	}
}

// comment writes to the draft as the text is typed, so that a quit loses none of it.
func (r *reviewScreen) comment() {
	c := r.chat
	before, _ := draftComments(c)
	comment := before.Existing(r.file().Path, r.body.Selected())
	d := &dialog.Dialog{
		Title: i18n.CommentTitle.F(cells.Line(comment.Place)), Multiline: true,
		Field: composer.New(chat.Text(comment.Text)), Placeholder: i18n.CommentField.String(),
		Actions: []dialog.Action{
			{Name: keymap.Accept, Hint: i18n.HintSave}, {Name: keymap.Close, Hint: i18n.HintCancel}, {Name: keymap.Newline, Hint: i18n.HintNewline},
		},
	}
	d.OnChange = func(text string) {
		comment.Text = strings.TrimSpace(chat.Normalize(text))
		setDraftComments(c, before.With(comment))
	}
	d.OnClose = func() { setDraftComments(c, before) }
	d.OnSubmit = func(string) {
		c.Dialogs.Close(d)
		if r.body.Selecting() {
			r.body.ToggleRange()
		}
		r.commented = true
		r.showComments()
	}
	r.openOverlay(d)
}
