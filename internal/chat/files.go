package chat

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"
)

// This file has what is known of changes to files: diffs, and the lists of an undo, a merge and a deletion.

// An OmitReason says why a path is left out of checkpoints, or out of an undo.
type OmitReason string

// The reasons.
const (
	OmitIgnored      OmitReason = "ignored"
	OmitLarge        OmitReason = "large"
	OmitUnreadable   OmitReason = "unreadable"    // It cannot be read, or is no ordinary file.
	OmitOutside      OmitReason = "outside"       // an edit tool changed it, outside the session's folder
	OmitNoRepository OmitReason = "no_repository" // it is one of the session's folders, and not under git
	OmitBlocked      OmitReason = "blocked"       // a file that has to stay is in its way
	OmitLost         OmitReason = "lost"          // its earlier content is no longer stored
)

// A GitEvent is something that was done to a repository during a turn.
type GitEvent string

// The events. After any but GitCommitted, putting files back would leave them at odds with the repository.
const (
	GitCommitted GitEvent = "commit"
	GitSwitched  GitEvent = "switch"
	GitReset     GitEvent = "reset"
	GitRebased   GitEvent = "rebase"
	GitMerged    GitEvent = "merge" // A pull, a cherry-pick and a revert count too.
	GitStashed   GitEvent = "stash"
)

// Coverage says what a diff or an undo cannot vouch for.
type Coverage struct {
	NoRepository bool       // git does not look after the folder
	Unchecked    bool       // a turn has no checkpoint, so its changes are not known
	Unfinished   bool       // a turn was cut off before its last checkpoint, so not all its changes are credited to it
	Failure      string     // why, if a checkpoint failed
	LeftOut      []Omission // sorted by path
}

// An Omission is a path that an agent may have changed, and that cannot be compared or put back.
type Omission struct {
	Path   string
	Reason OmitReason
}

// Complete reports whether there is nothing that the diff or the undo cannot vouch for.
func (c Coverage) Complete() bool {
	return !c.NoRepository && !c.Unchecked && !c.Unfinished && len(c.LeftOut) == 0
}

// Omit adds a path that is left out, unless it is there already.
func (c *Coverage) Omit(path string, reason OmitReason) {
	i, found := slices.BinarySearchFunc(c.LeftOut, path, func(left Omission, path string) int { return strings.Compare(left.Path, path) })
	if !found {
		c.LeftOut = slices.Insert(c.LeftOut, i, Omission{path, reason})
	}
}

// A Diff is what some turns changed.
type Diff struct {
	Files []FileDiff // the agents' changes by path, and then everyone else's
	Coverage
}

// A FileDiff is what happened to one file. With an empty Diff, the file is
// binary or empty, or only its permissions changed.
type FileDiff struct {
	FileChange          // Path is relative to the folder
	Agents     []string // in the order in which they first changed it
	Undone     bool     // an undo or a redo changed it
	Binary     bool     // It is binary, or too large to compare.
	Created    bool
	Deleted    bool
	Pending    bool   // It has not been compared yet.
	Sum        uint64 // It tells this diff of the file from any other.
}

// Checksum is what Sum is to hold.
func (d FileDiff) Checksum() uint64 {
	sum := fnv.New64a()
	fmt.Fprint(sum, d.Binary, d.Created, d.Deleted, d.Diff)
	return sum.Sum64() >> 11 // That is the most that every JSON reader holds exactly.
}

// Hunks splits a change's Diff.
func (c FileChange) Hunks() (hunks []string) {
	for rest := c.Diff; rest != ""; {
		end := strings.Index(rest, "\n@@") + 1
		if end == 0 {
			end = len(rest)
		}
		hunks, rest = append(hunks, rest[:end]), rest[end:]
	}
	return hunks
}

// ByOthers reports whether this happened during a turn, but not by its agent.
func (d FileDiff) ByOthers() bool { return len(d.Agents) == 0 && !d.Undone }

// An UndoAction is what an undo does to a path.
type UndoAction int

// The actions.
const (
	UndoRestore  UndoAction = iota // put the earlier content back
	UndoDelete                     // the turns made it
	UndoRecreate                   // it has been deleted
)

// A Caution is why a step is taken only if the user asks for it.
type Caution int

// The cautions.
const (
	NoCaution           Caution = iota
	CautionNotTheAgents         // no edit tool named it, and no command was running
	CautionEditedSince          // someone else has changed it too
	CautionOnlyCopy             // it may hold the only copy of something older than the turn
	CautionGitMoved             // the repository is no longer where the turn found it
)

// An UndoStep is one change that an undo can make.
type UndoStep struct {
	Path    string // relative to the folder, with slashes
	Action  UndoAction
	Caution Caution
}

// An UndoList is what an undo could do to the files.
type UndoList struct {
	Steps []UndoStep // sorted by path
	Git   []GitEvent // what was done to the repository during the turns, which no undo takes back
	Coverage
}

// A PastUndo is an undo or a redo that has been carried out.
type PastUndo struct {
	Ref    int64
	Time   time.Time
	Label  string
	Files  int
	Redo   bool // it took an undo back
	Redone bool // it has been taken back
}

// A MergePlan is all that a merge would bring into the history of Base. Paths are relative to the repository's top.
type MergePlan struct {
	Commits       []string     // newest first, each as its hash and subject
	Changes       []FileChange // the sum of the commits and the uncommitted work
	OnlyInCommits []string     // files that are in one of the commits, though not in that sum
	Uncommitted   []string     // the files of the commit that the merge can make first
	Copies        []string     // files that worktree_copy brought, and that one of the commits holds
	Marked        []string     // files with conflict markers, which keep the merge from going ahead
	Concludes     bool         // that commit concludes the resolving of a conflict
}

// Empty reports whether there is nothing to merge.
func (p MergePlan) Empty() bool { return len(p.Commits)+len(p.Uncommitted) == 0 && !p.Concludes }

// A Loss is what removing a worktree would discard.
type Loss struct {
	Commits []string // those on no other branch, each as its hash and subject
	Files   []string // uncommitted ones, and repositories inside the worktree
	Ignored []string // a whole folder ends in a slash
}

// All returns the three lists as one.
func (l Loss) All() []string { return slices.Concat(l.Commits, l.Files, l.Ignored) }

// Beyond returns what this loss has and the other has not.
func (l Loss) Beyond(other Loss) []string {
	known := map[string]bool{}
	for _, item := range other.All() {
		known[item] = true
	}
	return slices.DeleteFunc(l.All(), func(item string) bool { return known[item] })
}
