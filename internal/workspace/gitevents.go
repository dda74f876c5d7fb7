package workspace

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"

	"golang.org/x/sync/errgroup"
)

// reflogDepth is how many of the newest entries of HEAD's reflog are read. Two readings are matched up by the entries that they share.
const reflogDepth = "50"

// A position is where a repository stands. What git cannot tell, as before the first commit, stays empty.
type position struct {
	head, branch string
	moves        reflog // That of HEAD, with each entry as "commit time subject".
	stashes      reflog
}

// A reflog is one reading of the log of a ref.
type reflog struct {
	entries []string // The newest comes first.
	stamp   stamp    // Of the log's file, just before it was read. It is zero if there is no such file.
	current bool     // The entries hold for as long as the file keeps that stamp.
}

// readPositions returns where each of the repositories stands now.
func (f *folder) readPositions(ctx context.Context, repositories []string) map[string]position {
	read := make([]position, len(repositories))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, repository := range repositories {
		group.Go(func() error {
			read[i] = readPosition(ctx, reader(filepath.Join(f.dir, repository)), f.positions[repository])
			return nil
		})
	}
	_ = group.Wait()
	f.positions = make(map[string]position, len(read))
	for i, repository := range repositories {
		f.positions[repository] = read[i]
	}
	return f.positions
}

// readPosition takes one run of git, and one more for each reflog that may have changed since the earlier position.
func readPosition(ctx context.Context, g git, earlier position) (p position) {
	out, err := g.run(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--path-format=absolute", "--git-path", "logs/HEAD", "--git-path", "logs/refs/stash")
	fields := strings.Split(out, "\n")
	if err == nil && len(fields) >= 2 {
		p.head, p.branch = fields[0], fields[1]
	}
	now := time.Now()
	if err == nil && len(fields) == 4 { // A path with a newline makes more.
		p.moves.stamp, _ = lstat(fields[2])
		p.stashes.stamp, _ = lstat(fields[3])
	}
	// Stamps tell nothing where git keeps the logs in another form, as it does with reftable.
	inFiles := p.moves.stamp != stamp{}
	update := func(log *reflog, earlier reflog, args ...string) {
		switch {
		case inFiles && log.stamp == stamp{}:
		case inFiles && earlier.current && earlier.stamp == log.stamp:
			*log = earlier
		default:
			entries, err := g.records(ctx, append([]string{"log", "-z", "--walk-reflogs", "--no-show-signature"}, args...)...)
			log.entries, log.current = entries, inFiles && err == nil && log.stamp.mode.IsRegular() && log.stamp.settled(now)
		}
	}
	update(&p.moves, earlier.moves, "-n", reflogDepth, "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	update(&p.stashes, earlier.stashes, "--format=%H", "refs/stash", "--")
	return p
}

// gitEvents returns what lies between two readings of the repositories, sorted.
func (f *folder) gitEvents(ctx context.Context, before, after map[string]position) (events []chat.GitEvent) {
	for repository, now := range after {
		if was, known := before[repository]; known {
			events = append(events, now.eventsSince(ctx, was, reader(filepath.Join(f.dir, repository)))...)
		}
	}
	return sortedSet(events)
}

func (p position) eventsSince(ctx context.Context, was position, g git) (events []chat.GitEvent) {
	for _, move := range newMoves(was.moves.entries, p.moves.entries) {
		events = append(events, eventOf(strings.SplitN(move+"  ", " ", 3)[2]))
	}
	switch {
	case len(events) > 0 || p.head == was.head && p.branch == was.branch:
	// The other cases are for a repository that keeps no reflog.
	case was.head != "" && p.branch != was.branch:
		events = append(events, chat.GitSwitched)
	case was.head == "" || g.do(ctx, "merge-base", "--is-ancestor", was.head, p.head) == nil:
		events = append(events, chat.GitCommitted)
	default:
		events = append(events, chat.GitReset)
	}
	if !slices.Equal(p.stashes.entries, was.stashes.entries) { // Stashing is logged as a reset.
		events = slices.DeleteFunc(events, func(e chat.GitEvent) bool { return e == chat.GitReset && p.head == was.head })
		events = append(events, chat.GitStashed)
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
