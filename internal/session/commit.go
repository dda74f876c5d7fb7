package session

import (
	"cmp"
	"context"
	"strings"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/secrets"
	"tasuki/internal/session/api"
	"tasuki/internal/session/guard"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

var errUntrusted = i18n.CommitUntrusted.Err()

// checkoutView is view for work that runs the repository's hooks, or that shows what such work would do.
func (s *Session) checkoutView(ctx context.Context) (view, error) {
	v, err := s.savedView(ctx)
	if err == nil && v.Trust != api.Trusted {
		err = errUntrusted
	}
	return v, err
}

// withCheckout is withFiles for such work, which an interrupt ends.
func (s *Session) withCheckout(ctx context.Context, work func(context.Context, view) error) error {
	return s.withFiles(ctx, anyRecord, func(_ context.Context, v view) error {
		if v.Trust != api.Trusted {
			return errUntrusted
		}
		return work(v.work, v)
	})
}

// recordDone writes down work that has been done, even if it has been interrupted since.
func (s *Session) recordDone(records ...chat.Record) error {
	return s.dispatch(context.Background(), machine.GitWorkDone{Records: records})
}

func noticeOf(kind chat.NoticeKind, detail string) chat.Record {
	return chat.Record{Type: chat.RecordNotice, Notice: &chat.Notice{Kind: kind, Detail: detail}}
}

// mask is for text that will be published.
func (s *Session) mask(ctx context.Context, v view, text string) string {
	filter := s.outgoing(ctx, siteOf(v.Snapshot))
	defer filter.Close()
	return filter.Mask(text)
}

func (s *Session) planCommit(ctx context.Context) (*api.CommitPlan, error) {
	v, err := s.checkoutView(ctx)
	if err = cmp.Or(err, v.notIdle); err != nil {
		return nil, err
	}
	plan, err := s.listUncommitted(ctx, v)
	if err == nil && len(plan.Files) == 0 {
		err = i18n.CommitNothing.Err()
	}
	return &plan, err
}

func (s *Session) listUncommitted(ctx context.Context, v view) (api.CommitPlan, error) {
	files, err := workspace.Checkout(v.State.Place).Uncommitted(ctx, s.manager.Settings.WorktreeCopy)
	filter := s.outgoing(ctx, siteOf(v.Snapshot))
	defer filter.Close()
	plan, agents := api.CommitPlan{Message: s.title(v, filter)}, s.changedBy(ctx, v.State)
	for _, f := range files {
		file := chat.CommitFile{Path: f.Path, Created: f.Created, Deleted: f.Deleted, Staged: f.Staged}
		file.Added, file.Removed = f.Counts()
		switch {
		case addsSecret(f.FileDiff, filter):
			file.Concern = chat.ConcernSecret
		case f.Marked:
			file.Concern = chat.ConcernConflict
		case f.Staged && len(agents[f.Path]) == 0 && v.State.Branch == "":
			file.Concern = chat.ConcernStaged
		}
		plan.Files = append(plan.Files, file)
	}
	return plan, err
}

// title is the session's, without secrets. One that was cut from the first message may end in the middle of one, so that is masked first.
func (s *Session) title(v view, filter *guard.Outgoing) string {
	title := v.State.Title
	if outline, err := s.folder.Outline(); err == nil {
		defer outline.Close()
		if first, _ := outline.FirstMessage(); chat.Title(first) == title && title != "" {
			for i := range first {
				first[i].Text = filter.Mask(first[i].Text)
			}
			title = chat.Title(first)
		}
	}
	return filter.Mask(cmp.Or(title, v.State.Branch))
}

// addsSecret reports whether a change publishes a file of secrets, or a line with one.
func addsSecret(change chat.FileDiff, filter *guard.Outgoing) bool {
	var added strings.Builder
	for line := range strings.Lines(change.Diff) {
		if text, is := strings.CutPrefix(line, "+"); is {
			added.WriteString(text)
		}
	}
	text := added.String()
	return !change.Deleted && (secrets.LooksSecret(change.Path, text) || filter.Mask(text) != text)
}

func (s *Session) commit(ctx context.Context, v view, command api.Commit) error {
	made, err := workspace.Checkout(v.State.Place).Commit(ctx, command.Paths, s.mask(ctx, v, command.Message))
	if err != nil {
		return err
	}
	return s.recordDone(noticeOf(chat.NoticeCommitted, made))
}

// The prompts that have an agent draft a text. These are English, like the handoff.
const (
	promptCommit = "Write a git commit message for the changes below: a short subject, and after a blank line a body only if it helps."
	promptPull   = "Write a pull request for the changes below: its title on the first line, and after a blank line a short description in Markdown."
	promptDraft  = " Reply with that text alone, with no preface and no code fence. Follow the language and style of these recent commits:\n"
	// draftBudget is enough of the conversation to say why.
	draftBudget = 8000
)

func (s *Session) draftText(ctx context.Context, paths []string) (string, error) {
	v, err := s.checkoutView(ctx)
	if err != nil {
		return "", err
	}
	info, err := s.manager.Agent(v.State.Agent)
	if err != nil || !info.Can.ReadOnly {
		return "", cmp.Or(err, i18n.SessionNotReadOnly.Err(chat.AgentTitle(info.Name)))
	}
	request, kind := promptCommit, api.Uncommitted
	if len(paths) == 0 {
		request, kind = promptPull, api.OfBranch
	}
	ctx, at, agent := v.work, siteOf(v.Snapshot), v.State.Agents[info.Name]
	diff, err := s.diff(ctx, v.State, api.Range{Kind: kind}, 0)
	if err != nil {
		return "", err
	}
	if len(paths) > 0 {
		diff.Files = keepPaths(diff.Files, paths)
	}
	subjects := s.mask(ctx, v, strings.Join(workspace.Checkout(at.Place).RecentSubjects(ctx), "\n"))
	prompt := agents.Prompt{ID: uuid.NewString(), Mode: chat.ModeAsk, Model: agent.Model}
	prompt.Text = request + promptDraft + subjects + "\n\nThe changes:" + s.describeChanges(ctx, diff.Files, at)
	if _, err := s.prependHandoff(ctx, &prompt, handoff.Spec{Agent: info.Name, Dir: at.Dir, Budget: draftBudget}, info, at); err != nil {
		return "", err
	}
	var answer chat.Record
	if err := s.consult(ctx, info.Name, prompt, at, &answer); err != nil {
		return "", i18n.AgentFailure(info.Name, err)
	}
	return s.mask(ctx, v, unfenced(answer.Text)), ctx.Err()
}

// unfenced takes off a code fence that a model has put round the whole of its reply.
func unfenced(text string) string {
	if _, inside, found := strings.Cut(text, "\n"); found && strings.HasPrefix(text, "```") && strings.HasSuffix(inside, "```") {
		return strings.TrimSpace(strings.TrimSuffix(inside, "```"))
	}
	return text
}
