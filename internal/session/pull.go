package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"tasuki/internal/chat"
	"tasuki/internal/forge"
	"tasuki/internal/i18n"
	"tasuki/internal/secrets"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

// findPull looks the pull request up in the background. A failure, as when offline, leaves what is known.
func (s *Session) findPull(known chat.PullRequest) {
	dir := s.machine.State().Dir
	s.background(func() error {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		defer context.AfterFunc(s.ctx, func() { time.AfterFunc(pullGrace, cancel) })()
		found, _, _ := forge.Repository{Dir: dir}.OfBranch(ctx, workspace.Branch(ctx, dir))
		if found.Number == 0 && known.Live() { // Another branch is checked out.
			found, _ = forge.Repository{Dir: dir}.Find(ctx, known.URL)
		}
		s.inbox.Put(machine.PullFound{Pull: found})
		return nil
	})
}

// pullGrace is how long a closing session waits for gh.
const pullGrace = 1500 * time.Millisecond

// A destination is where the branch's work goes.
type destination struct {
	workspace.Upstream
	pull chat.PullRequest // the branch's newest, if it has had one
}

func (s *Session) findDestination(ctx context.Context, v view) (to destination, err error) {
	to.Upstream, err = workspace.Checkout(v.State.Place).Upstream(ctx)
	switch {
	case err != nil:
		return to, err
	case to.Remote == "":
		return to, i18n.PullNoRemote.Err()
	}
	repository := forge.Repository{Dir: v.State.Dir}
	if to.Guessed {
		to.Default, err = repository.DefaultBranch(ctx)
	}
	if err != nil || to.Local == "" || to.Local == to.Default {
		return to, err
	}
	var fork string
	to.pull, fork, err = repository.OfBranch(ctx, to.Local)
	if err != nil {
		return to, err
	}
	if to.pull.Live() && fork != "" && !strings.EqualFold(fork, to.Owner) {
		return to, i18n.PullOfFork.Err(to.pull.Number, fork)
	}
	return to, s.dispatch(ctx, machine.PullFound{Pull: to.pull})
}

func (s *Session) planPull(ctx context.Context) (*api.PullPlan, error) {
	v, err := s.checkoutView(ctx)
	if err = cmp.Or(err, v.notIdle); err != nil {
		return nil, err
	}
	to, err := s.findDestination(ctx, v)
	if err != nil {
		return nil, err
	}
	return s.proposePull(ctx, v, to)
}

func (s *Session) proposePull(ctx context.Context, v view, to destination) (*api.PullPlan, error) {
	checkout := workspace.Checkout(v.State.Place)
	plan := &api.PullPlan{Remote: to.Remote, Current: to.Local, OnBase: to.Local == "" || to.Local == to.Default}
	plan.Branch, plan.Base = to.Local, to.Default
	if to.pull.Live() {
		plan.Existing, plan.Base = to.pull, to.pull.Base
	} else if v.State.Base != "" && checkout.OnRemote(ctx, to.Remote, v.State.Base) {
		plan.Base = v.State.Base
	}
	commit, commitErr := s.listUncommitted(ctx, v)
	outgoing, err := checkout.Outgoing(ctx, to.Remote)
	if err = cmp.Or(commitErr, err); err != nil {
		return nil, err
	}
	plan.Commit, plan.Commits, plan.Text = commit, outgoing.Commits, commit.Message
	if plan.OnBase || to.Local == unnamedBranch(s.folder.ID) && !to.Pushed {
		plan.Branch = checkout.FreeBranch(ctx, branchFor(commit.Message))
	}
	filter := s.outgoing(ctx, siteOf(v.Snapshot))
	defer filter.Close()
	if len(outgoing.Commits) == 1 { // gh pr create --fill does the same.
		plan.Text = filter.Mask(strings.TrimSpace(outgoing.Messages))
	}
	for _, patch := range outgoing.Patches {
		if addsSecret(patch, filter) && !slices.Contains(plan.Secrets, patch.Path) {
			plan.Secrets = append(plan.Secrets, patch.Path)
		}
	}
	if filter.Mask(outgoing.Messages) != outgoing.Messages {
		plan.Secrets = append(plan.Secrets, i18n.CommitMessages.String())
	}
	return plan, nil
}

func unnamedBranch(session string) string { return "tasuki/" + session }

// branchFor makes a branch's name from the first words of a title.
func branchFor(title string) string {
	const mostBytes = 48
	words := strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(title), secrets.Placeholder, ""), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := strings.Join(words, "-")
	if cut := strings.LastIndexByte(chat.Head(name, mostBytes+1), '-'); len(name) > mostBytes && cut > 0 {
		name = name[:cut]
	}
	return cmp.Or(chat.Head(name, mostBytes), "changes")
}

// maskName keeps a secret out of a branch's name, in which brackets cannot stand.
func maskName(masked string) string { return strings.ReplaceAll(masked, secrets.Placeholder, "masked") }

func (s *Session) nameBranch(ctx context.Context, v view, name string) error {
	name = maskName(s.mask(ctx, v, strings.TrimSpace(name)))
	own := v.State.Branch != "" && workspace.Branch(ctx, v.State.Dir) == v.State.Branch
	if err := workspace.Checkout(v.State.Place).NameBranch(ctx, name); err != nil || !own {
		return err
	}
	return s.recordDone(chat.Record{Type: chat.RecordBranch, Text: name})
}

func (s *Session) openPull(ctx context.Context, v view, command api.OpenPull) error {
	checkout := workspace.Checkout(v.State.Place)
	title, body, _ := strings.Cut(strings.TrimSpace(s.mask(ctx, v, command.Text)), "\n")
	to, err := s.findDestination(ctx, v)
	if err == nil && !to.pull.Live() {
		to.Upstream, err = s.readyBranch(ctx, v, to.Upstream, command, title)
	}
	if err == nil {
		err = checkout.Push(ctx, to.Upstream)
	}
	if err != nil {
		return err
	}
	defer s.inbox.Put(machine.Commanded{Command: api.FindPull{}})
	if to.pull.Live() {
		return s.recordDone(noticeOf(chat.NoticePushed, to.pull.URL))
	}
	proposal := forge.Proposal{Branch: to.Local, Base: command.Base, Title: strings.TrimSpace(title), Body: strings.TrimSpace(body), Draft: command.Draft}
	if to.Fork {
		proposal.Owner = to.Owner
	}
	opened, err := forge.Repository{Dir: v.State.Dir}.Open(ctx, proposal)
	if err != nil {
		return err
	}
	return s.recordDone(chat.Record{Type: chat.RecordPull, Pull: &opened}, noticeOf(chat.NoticePullOpened, opened.URL))
}

// readyBranch makes sure that a new pull request can be opened, and gives the branch its name.
func (s *Session) readyBranch(ctx context.Context, v view, to workspace.Upstream, command api.OpenPull, title string) (workspace.Upstream, error) {
	checkout := workspace.Checkout(v.State.Place)
	switch {
	case command.Base == "":
		return to, i18n.PullNoBase.Err(to.Remote)
	case command.Branch == command.Base || command.Branch == to.Default:
		return to, i18n.PullOnDefault.Err(command.Branch)
	case title == "":
		return to, i18n.PullNoTitle.Err()
	case checkout.AddsNothing(ctx, to.Remote, command.Base):
		return to, i18n.PullNothing.Err(command.Base)
	case command.Branch == to.Local:
		return to, nil
	}
	if err := s.nameBranch(ctx, v, command.Branch); err != nil {
		return to, err
	}
	return checkout.Upstream(ctx)
}

// autoPull publishes a turn's work with nobody looking, so it stops at whatever a person would have been shown.
func (s *Session) autoPull() error {
	defer s.inbox.Put(machine.FilesReleased{})
	v, err := s.checkoutView(context.Background())
	if err == nil {
		err = s.publishAll(v.work, v)
	}
	if err != nil {
		return s.recordDone(noticeOf(chat.NoticeNoAutoPull, err.Error()))
	}
	return nil
}

func (s *Session) publishAll(ctx context.Context, v view) error {
	to, err := s.findDestination(ctx, v)
	switch {
	case err != nil:
		return err
	case to.Local != v.State.Branch:
		return i18n.WorktreeOffBranch.Err(v.State.Branch)
	case to.pull.Number > 0 && !to.pull.Live():
		return i18n.PullOver.Err(to.pull.Number)
	}
	plan, err := s.proposePull(ctx, v, to)
	if err != nil {
		return err
	}
	commit := api.Commit{Message: s.latestInstruction(ctx, v, plan.Commit.Message)}
	for _, file := range plan.Commit.Files {
		commit.Paths = append(commit.Paths, file.Path)
		switch file.Concern {
		case chat.ConcernSecret:
			plan.Secrets = append(plan.Secrets, file.Path)
		case chat.ConcernConflict:
			return i18n.WorktreeMarked.Err(file.Path)
		default:
		}
	}
	if len(plan.Secrets) > 0 {
		return i18n.CommitSecret.Err(strings.Join(plan.Secrets, ", "))
	}
	if len(commit.Paths) > 0 {
		if err := s.commit(ctx, v, commit); err != nil {
			return err
		}
	}
	plan.Draft = true
	return s.openPull(ctx, v, plan.OpenPull)
}

// latestInstruction is the subject of a commit that nobody edits.
func (s *Session) latestInstruction(ctx context.Context, v view, otherwise string) string {
	message, _ := s.folder.RecordAt(v.State.Message) // Without it, the title serves.
	return cmp.Or(chat.TitleOf(s.mask(ctx, v, chat.Labels(message.Segments))), otherwise)
}

func (s *Session) readFeedback(ctx context.Context) (string, error) {
	v, err := s.checkoutView(ctx)
	if err != nil || v.State.Pull.Number == 0 {
		return "", cmp.Or(err, i18n.PullNone.Err())
	}
	text, err := forge.Repository{Dir: v.State.Dir}.Feedback(ctx, v.State.Pull.URL)
	if err == nil && text == "" {
		err = i18n.PullNoComment.Err()
	}
	return s.mask(ctx, v, text), err
}
