package screens

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// A commitStep is the files to tick and the message to edit, for /commit, /merge and /pr.
type commitStep struct {
	chat   *Chat
	plan   api.CommitPlan
	ticked []bool

	// These word the hint for Enter, the wait for the command, and the title of its refusal.
	hint, doing, refused i18n.Text
	// command returns what carries the step out, or nil if the step is done without a commit.
	command func(message string) api.Command
	done    func()
}

func newCommitStep(c *Chat, plan api.CommitPlan) *commitStep {
	s := &commitStep{
		chat: c, plan: plan, done: c.Transcript.Bottom,
		hint: i18n.HintCommit, doing: i18n.Committing, refused: i18n.CommitRefused,
	}
	for _, file := range plan.Files {
		s.ticked = append(s.ticked, file.Concern == chat.NoConcern)
	}
	s.command = func(message string) api.Command { return api.Commit{Paths: s.paths(true), Message: message} }
	return s
}

func commit(c *Chat, message string) error {
	c.Session.Query(api.PlanCommit{}, func(reply api.Reply) {
		c.commitMessage = cmp.Or(message, c.commitMessage)
		newCommitStep(c, *reply.Commit).open()
	})
	return nil
}

// paths returns those that are ticked, or those that are not.
func (s *commitStep) paths(ticked bool) (paths []string) {
	for i, file := range s.plan.Files {
		if s.ticked[i] == ticked {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (s *commitStep) open() {
	c := s.chat
	d := textDialog(c, i18n.CommitTitle, i18n.CommitField, &c.commitMessage, s.plan.Message)
	d.Actions = []dialog.Action{{Name: keymap.Accept, Hint: s.hint}}
	if len(s.ticked) > 0 {
		s.list(d)
		choose := func() { tickList(c, i18n.CommitFilesTitle, s.ticked, s.row, func() { s.list(d) }) }
		d.Actions = append(d.Actions, dialog.Action{Name: keymap.Complete, Hint: i18n.HintFiles, Run: choose})
	}
	d.Actions = append(d.Actions,
		dialog.Action{Name: keymap.Write, Hint: i18n.HintWrite, Run: func() { s.write(d) }},
		dialog.Action{Name: keymap.Newline, Hint: i18n.HintNewline})
	d.OnSubmit = func(message string) { s.submit(d, message) }
	c.Dialogs.Open(d)
}

func (s *commitStep) write(d *dialog.Dialog) {
	paths := s.paths(true)
	if len(paths) == 0 && len(s.ticked) > 0 {
		s.chat.Flash.Fail(i18n.CommitNoFiles.Err())
		return
	}
	writeText(s.chat, d, paths)
}

// list puts the files that are left out first, since there may be too many to see.
func (s *commitStep) list(d *dialog.Dialog) {
	var left, taken []int
	for i, ticked := range s.ticked {
		if ticked {
			taken = append(taken, i)
		} else {
			left = append(left, i)
		}
	}
	d.Title = i18n.CommitTitle.String() + " · " + i18n.CommitTicked.F(len(taken), i18n.FileCount.F(len(s.ticked)))
	d.Body = dialog.NewLines(func(width int) (rows []string) {
		for _, i := range slices.Concat(left, taken) {
			rows = append(rows, cells.Cut(s.row(i), width))
		}
		return rows
	})
}

func (s *commitStep) row(i int) string {
	file := s.plan.Files[i]
	parts := []string{dialog.Tick(s.ticked[i]) + cells.Line(file.Path)}
	if concern, has := i18n.Concerns[file.Concern]; has {
		parts = append(parts, theme.Warning.Paint(concern.String()))
	}
	if counts := diff.Counts(file.Added, file.Removed); counts != "" {
		parts = append(parts, counts)
	}
	if file.Created {
		parts = append(parts, theme.Dim.Paint(i18n.ReviewCreated.String()))
	} else if file.Deleted {
		parts = append(parts, theme.Dim.Paint(i18n.ReviewDeleted.String()))
	}
	return strings.Join(parts, "  ")
}

func (s *commitStep) submit(d *dialog.Dialog, message string) {
	c, command := s.chat, s.command(message)
	plain, isCommit := command.(api.Commit)
	switch {
	case command == nil:
		c.Dialogs.Close(d)
		s.done()
		return
	case isCommit && len(plain.Paths) == 0:
		c.Flash.Fail(i18n.CommitNoFiles.Err())
		return
	case strings.TrimSpace(message) == "":
		c.Flash.Fail(i18n.WorktreeNoMessage.Err())
		return
	}
	c.Dialogs.Close(d)
	runStep(c, s.doing.String(), command, func(_ api.Reply, err error) {
		if err != nil {
			showRefusal(c, s.refused, err, s.open)
			return
		}
		c.commitMessage = ""
		s.done()
	})
}
