package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/review"
	"tasuki/internal/tui/theme"
)

// openOver opens a dialog that has a field below the changes.
func (r *reviewScreen) openOver(d *dialog.Dialog) {
	d.Tall, d.Body, r.over = true, r.body, d
	r.chat.Dialogs.Open(d)
}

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
	r.openOver(d)
}

// search goes to the first match as the query is typed, and Esc goes back.
func (r *reviewScreen) search() {
	path, start := r.file().Path, r.body.Cursor()
	d := &dialog.Dialog{Title: i18n.ReviewSearch.String(), Field: composer.New(), Placeholder: i18n.TypeToSearch.String()}
	d.OnChange = func(query string) {
		if start.File < len(r.files) && r.files[start.File].Path == path && start.At < len(r.files[start.File].Diff) {
			r.body.Go(start)
		}
		r.body.SetQuery(query)
		d.Note = ""
		if found := r.body.Find(1, true); !found && query != "" {
			d.Note = i18n.NothingFound.String()
		}
	}
	d.OnClose = func() { d.OnChange("") }
	d.OnSubmit = func(string) { r.chat.Dialogs.Close(d) }
	d.Actions = []dialog.Action{
		{Name: keymap.Next, Hint: i18n.HintLater, Run: func() { r.find(1) }},
		{Name: keymap.Previous, Hint: i18n.HintEarlier, Run: func() { r.find(-1) }},
	}
	r.openOver(d)
}

func (r *reviewScreen) find(direction int) {
	if found := r.body.Find(direction, false); !found && r.body.HasQuery() {
		r.chat.Flash.Say(i18n.NothingFound.String())
	}
}

func (r *reviewScreen) listFiles() {
	d := &dialog.Dialog{
		Title: i18n.ReviewFiles.String(), Tall: true, Empty: i18n.NothingFound.String(),
		Field: composer.New(), Placeholder: i18n.TypeToSearch.String(),
	}
	all, names := make([]dialog.Item, len(r.files)), make([]string, len(r.files))
	for i, file := range r.files {
		all[i], names[i] = r.chat.Dialogs.Choice(file.Path, cells.Line(file.Path), func() { r.goToFile(file.Path) }), cells.Fold(file.Path)
		all[i].Detail, all[i].Aside = "  "+r.body.Counts(i), r.note(file)
	}
	d.OnChange = func(query string) {
		var items []dialog.Item
		words := strings.Fields(cells.Fold(query))
		for i, name := range names {
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) }) {
				items = append(items, all[i])
			}
		}
		d.ResetItems(items)
	}
	d.Items = all
	d.Select(r.file().Path)
	r.chat.Dialogs.Open(d)
}

// goToFile takes a path, since the files may have been read again while they were listed.
func (r *reviewScreen) goToFile(path string) {
	if i := slices.IndexFunc(r.files, func(file chat.FileDiff) bool { return file.Path == path }); i >= 0 {
		r.body.GoToFile(i)
	}
}

// askToRevert shows just what would be taken back: the cursor's hunk, or its file.
func (r *reviewScreen) askToRevert(oneHunk bool) {
	c, file := r.chat, r.file()
	if file.Pending {
		c.Flash.Say(i18n.ReviewWait.String())
		return
	}
	command, title, yes := api.Revert{Range: r.of, Path: file.Path, Sum: file.Sum}, i18n.RevertFileTitle, i18n.RevertYes
	shown := file.FileChange
	if hunks := file.Hunks(); oneHunk && len(hunks) > 1 {
		hunk := r.body.Line().Hunk
		command.Hunk, shown.Diff, title = hunk+1, hunks[hunk], i18n.RevertHunkTitle
	} else if file.Created {
		yes = i18n.RevertDelete
	}
	pane := diff.NewApproval([]chat.FileChange{shown})
	pane.SkipContext = true
	if file.ByOthers() {
		pane.Above = theme.Warning.Paint(i18n.Cautions[chat.CautionNotTheAgents].String())
	}
	revert := func() {
		c.Session.Query(command, func(api.Reply) {
			c.Flash.Say(i18n.RevertDone.String())
			r.load(0, c.Loop.HoldKeys())
		})
	}
	c.Dialogs.Open(&dialog.Dialog{
		Title: title.String(), Border: theme.Warning, Body: pane,
		Items: []dialog.Item{c.Dialogs.Choice("", yes.String(), revert), c.Dialogs.Choice("", i18n.Cancel.String(), nil)},
	})
}
