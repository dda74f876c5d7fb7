package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/review"
	"tasuki/internal/tui/theme"
)

// firstFiles is how many files are compared before the screen opens. The rest follow.
const firstFiles = 200

// A diffScope is which changes /diff shows.
type diffScope int

const (
	ofTurn diffScope = iota
	ofSession
	ofUncommitted
	ofBranch
)

var diffScopes = [...]struct {
	title, hint i18n.Text
	kind        api.RangeKind
}{
	ofTurn:        {i18n.DiffTurn, i18n.HintLastTurn, api.OfTurns},
	ofSession:     {i18n.DiffSession, i18n.HintWholeSession, api.OfTurns},
	ofUncommitted: {i18n.DiffUncommitted, i18n.HintUncommitted, api.Uncommitted},
	ofBranch:      {i18n.DiffBranch, i18n.HintBranch, api.OfBranch},
}

func (s diffScope) next() diffScope { return (s + 1) % diffScope(len(diffScopes)) }

// A reviewScreen is the dialog of /diff.
type reviewScreen struct {
	chat       *Chat
	dialog     *dialog.Dialog
	scope      diffScope
	scopeRange api.Range
	loads      int // It counts the calls of load, so that only the newest one's reply shows.

	files     []chat.FileDiff
	body      *review.Body   // It is nil without files.
	overlay   *dialog.Dialog // The last dialog, for a comment or a search, that has shown the body too.
	title     string
	commented bool // A comment has been saved since the screen opened.
}

func showDiff(scope diffScope) handler {
	return noArguments(func(c *Chat) error {
		r := &reviewScreen{chat: c, dialog: &dialog.Dialog{}}
		r.dialog.OnClose = r.sayComments
		r.setScope(scope)
		c.Session.Query(api.ShowDiff{Range: r.scopeRange, Most: firstFiles}, func(reply api.Reply) {
			if reply.Diff.NoRepository && len(reply.Diff.Files) == 0 {
				c.Flash.Fail(i18n.GitNoRepository.Err())
				return
			}
			c.Dialogs.Open(r.dialog)
			r.show(reply.Diff)
		})
		return nil
	})
}

func (r *reviewScreen) setScope(scope diffScope) {
	r.scope, r.scopeRange = scope, api.Range{Kind: diffScopes[scope].kind}
	if scope == ofTurn {
		r.scopeRange.Since = r.chat.state().Message
	}
}

func (r *reviewScreen) nextScope() {
	r.setScope(r.scope.next())
	r.body, r.dialog.Actions = nil, r.scopeActions() // What still shows is not of this scope.
	r.load(firstFiles, r.chat.Loop.HoldKeys())
}

// load reads the changes again, and compares at most so many files, or all for 0.
// A failure shows in their place, so that the next scope can still be reached.
func (r *reviewScreen) load(most int, done func()) {
	r.loads++
	thisLoad := r.loads
	r.chat.Session.Request(api.ShowDiff{Range: r.scopeRange, Most: most}, func(reply api.Reply, err error) {
		done()
		switch {
		case thisLoad != r.loads || !r.chat.Dialogs.Holds(r.dialog):
		case err != nil:
			r.showText(theme.Warning.Paint(cells.Line(err.Error())))
		default:
			r.show(reply.Diff)
		}
	})
}

func (r *reviewScreen) showText(text string) {
	r.chat.Dialogs.Close(r.overlay)
	d := r.dialog
	r.files, r.body = nil, nil
	d.Title, d.Body, d.Actions = diffScopes[r.scope].title.String(), dialog.Text(text), r.scopeActions()
}

func (r *reviewScreen) show(found *api.Diff) {
	caveats := strings.Join(coverageLines(found.Coverage, found.Shared, len(found.Files) == 0), "\n")
	if len(found.Files) == 0 {
		r.showText(caveats)
		return
	}
	changes := make([]diff.Change, len(found.Files))
	for i, file := range found.Files {
		changes[i] = diff.Change{FileChange: file.FileChange, Note: r.note(file)}
	}
	body := review.New(changes, caveats)
	if r.body != nil {
		body.Resume(r.body.Reader)
	}
	if r.overlay != nil {
		r.overlay.Body = body
	}
	pending := slices.ContainsFunc(found.Files, func(file chat.FileDiff) bool { return file.Pending })
	r.files, r.body, r.title = found.Files, body, diffTitle(r.scope, found, pending)
	r.dialog.Tall, r.dialog.Body, r.dialog.Actions = true, body, r.actions()
	r.showComments()
	if pending {
		r.load(0, func() {})
	}
}

func diffTitle(scope diffScope, found *api.Diff, pending bool) string {
	title := diffScopes[scope].title.String()
	if scope == ofBranch {
		title += " · " + i18n.DiffAgainst.F(cells.Line(found.Base))
	}
	var added, removed int
	for _, file := range found.Files {
		plus, minus := file.Counts()
		added, removed = added+plus, removed+minus
	}
	counts := cells.Plain(diff.Counts(added, removed))
	if pending {
		counts = "…"
	}
	return strings.TrimSpace(title + " · " + i18n.FileCount.F(len(found.Files)) + " " + counts)
}

// note says who changed a file, and what its lines do not show.
func (r *reviewScreen) note(file chat.FileDiff) string {
	var parts []string
	add := func(applies bool, style theme.Style, text i18n.Text) {
		if applies {
			parts = append(parts, style.Paint(text.String()))
		}
	}
	for _, agent := range file.Agents {
		parts = append(parts, r.chat.inColour(agent))
	}
	if file.Undone {
		parts = append(parts, "/undo")
	}
	add(file.ByOthers() && r.scopeRange.Kind == api.OfTurns, theme.Warning, i18n.Cautions[chat.CautionNotTheAgents])
	add(file.Created, theme.Dim, i18n.ReviewCreated)
	add(file.Deleted, theme.Dim, i18n.ReviewDeleted)
	add(file.Binary, theme.Dim, i18n.DiffBinary)
	add(file.Pending, theme.Dim, i18n.ReviewComparing)
	return strings.Join(parts, ", ")
}

func (r *reviewScreen) scopeActions() []dialog.Action {
	return []dialog.Action{{Name: keymap.NextScope, Hint: diffScopes[r.scope.next()].hint, Run: r.nextScope}}
}

// actions are in the order in which their hints matter.
func (r *reviewScreen) actions() []dialog.Action {
	b := r.body
	return slices.Concat([]dialog.Action{
		{Name: keymap.Comment, Hint: i18n.HintComment, Run: r.comment},
		{Name: keymap.ReviewKeys, Hint: i18n.HintKeys, Run: func() { showKeys(r.chat, keymap.InReview) }},
		{Name: keymap.Close, Hint: i18n.HintClose, Run: r.back},
	}, r.scopeActions(), []dialog.Action{
		{Name: keymap.NextHunk, Hint: i18n.HintHunk, Run: func() { b.StepHunk(1) }},
		{Name: keymap.NextFile, Hint: i18n.HintFile, Run: func() { b.GoToFile(b.Cursor().File + 1) }},
		{Name: keymap.Search, Hint: i18n.HintSearch, Run: r.search},
		{Name: keymap.SelectLines, Hint: i18n.HintSelect, Run: b.ToggleRange},
		{Name: keymap.RevertHunk, Hint: i18n.HintTakeBack, Run: func() { r.askToRevert(b.Cursor().At >= 0) }},
		{Name: keymap.RevertFile, Run: func() { r.askToRevert(false) }},
		{Name: keymap.PreviousLine, Run: func() { b.Step(-1) }},
		{Name: keymap.NextLine, Run: func() { b.Step(1) }},
		{Name: keymap.Previous, Run: func() { b.Step(-1) }},
		{Name: keymap.Next, Run: func() { b.Step(1) }},
		{Name: keymap.PreviousHunk, Run: func() { b.StepHunk(-1) }},
		{Name: keymap.PreviousFile, Run: func() { b.GoToFile(b.Cursor().File - 1) }},
		{Name: keymap.FirstLine, Run: func() { b.GoToFile(0) }},
		{Name: keymap.LastLine, Run: b.GoToEnd},
		{Name: keymap.ListFiles, Run: r.listFiles},
		{Name: keymap.NextMatch, Run: func() { r.find(1) }},
		{Name: keymap.PreviousMatch, Run: func() { r.find(-1) }},
		{Name: keymap.CopyLines, Run: r.copyLines},
	})
}

// back drops a range before it closes the screen.
func (r *reviewScreen) back() {
	if r.body.Selecting() {
		r.body.ToggleRange()
	} else {
		r.chat.Dialogs.Dismiss(r.dialog)
	}
}

func (r *reviewScreen) copyLines() {
	var code []string
	for _, line := range r.body.Selected() {
		code = append(code, line.Text)
	}
	if len(code) == 0 {
		code = append(code, r.file().Path)
	}
	Copy(r.chat, strings.Join(code, "\n"))
}

func (r *reviewScreen) file() chat.FileDiff { return r.files[r.body.Cursor().File] }

// openOverlay opens a dialog that has a field below the changes.
func (r *reviewScreen) openOverlay(d *dialog.Dialog) {
	d.Tall, d.Body, r.overlay = true, r.body, d
	r.chat.Dialogs.Open(d)
}
