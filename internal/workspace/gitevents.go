package workspace

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tasuki/internal/chat"

	"golang.org/x/sync/errgroup"
)

// reflogDepth is how many of HEAD's newest moves are compared. It finds where they left off.
const reflogDepth = "50"

// A position is where a repository stands.
type position struct {
	head, branch string
	moves        []string // HEAD's reflog, newest first, as "commit time subject"
	stashes      string
}

// positions reads each of the repositories. What git cannot tell, as before the first commit, stays empty.
func (f *folder) positions(ctx context.Context, repositories []string) map[string]*position {
	positions := map[string]*position{}
	var group errgroup.Group
	group.SetLimit(max(runtime.GOMAXPROCS(0), 3))
	for _, repository := range repositories {
		g, p := reader(filepath.Join(f.dir, repository)), &position{}
		positions[repository] = p
		group.Go(func() error {
			if out, err := g.run(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD"); err == nil {
				p.head, p.branch, _ = strings.Cut(out, "\n")
			}
			return nil
		})
		group.Go(func() error {
			p.moves, _ = g.records(ctx, "log", "-z", "--walk-reflogs", "--no-show-signature", "-n", reflogDepth, "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
			return nil
		})
		group.Go(func() error {
			p.stashes, _ = g.run(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--")
			return nil
		})
	}
	_ = group.Wait()
	return positions
}

// gitEvents returns what lies between two readings of the repositories, sorted.
func (f *folder) gitEvents(ctx context.Context, before, after map[string]*position) (events []chat.GitEvent) {
	for repository, now := range after {
		if was := before[repository]; was != nil {
			events = append(events, now.since(ctx, was, reader(filepath.Join(f.dir, repository)))...)
		}
	}
	slices.Sort(events)
	return slices.Compact(events)
}

func (p *position) since(ctx context.Context, was *position, g git) (events []chat.GitEvent) {
	for _, move := range newMoves(was.moves, p.moves) {
		events = append(events, eventOf(strings.SplitN(move+"  ", " ", 3)[2]))
	}
	switch {
	case len(events) > 0 || p.head == was.head && p.branch == was.branch:
	case was.head != "" && p.branch != was.branch: // from here on, the repository keeps no reflog
		events = append(events, chat.GitSwitched)
	case was.head == "" || g.do(ctx, "merge-base", "--is-ancestor", was.head, p.head) == nil:
		events = append(events, chat.GitCommitted)
	default:
		events = append(events, chat.GitReset)
	}
	if p.stashes != was.stashes { // stashing is logged as a reset
		events = append(slices.DeleteFunc(events, func(e chat.GitEvent) bool { return e == chat.GitReset && p.head == was.head }), chat.GitStashed)
	}
	return events
}

// newMoves returns the start of a reflog, up to where an earlier reading of it begins.
func newMoves(before, after []string) []string {
	for n := range after {
		rest := after[n:]
		if len(rest) <= len(before) && slices.Equal(rest, before[:len(rest)]) {
			return after[:n]
		}
	}
	return after
}

// eventOf reads the subject of a reflog entry, such as "checkout: moving from a to b".
func eventOf(subject string) chat.GitEvent {
	action, _, _ := strings.Cut(subject, ":")
	switch command, _, _ := strings.Cut(action, " "); {
	case command == "commit" && action != "commit (merge)":
		return chat.GitCommitted
	case command == "checkout", command == "switch", command == "Branch":
		return chat.GitSwitched
	case command == "reset":
		return chat.GitReset
	case command == "rebase", strings.Contains(action, "--rebase"):
		return chat.GitRebased
	default:
		return chat.GitMerged
	}
}
