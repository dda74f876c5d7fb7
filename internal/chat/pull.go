package chat

// A CommitFile is a file with uncommitted changes.
type CommitFile struct {
	Path           string
	Added, Removed int
	Created        bool
	Deleted        bool
	Staged         bool
	Concern        Concern
}

// A Concern is why a file does not start ticked.
type Concern int

// The concerns.
const (
	NoConcern       Concern = iota
	ConcernSecret           // it looks like a secret, or adds one
	ConcernConflict         // it adds conflict markers
	ConcernStaged           // it is staged, and no agent has changed it
)

// A PullRequest is the one that a session's work is in.
type PullRequest struct {
	Number   int       `json:"number"`
	URL      string    `json:"url"`
	State    PullState `json:"state"`
	Branch   string    `json:"branch"`
	Base     string    `json:"base"`
	Comments int       `json:"comments,omitempty"` // and reviews
}

// PullState is how far a pull request has come.
type PullState string

// The states. Those of its checks come before draft and open.
const (
	PullDraft         PullState = "draft"
	PullOpen          PullState = "open"
	PullChecksRunning PullState = "checks_running"
	PullChecksFailed  PullState = "checks_failed"
	PullMerged        PullState = "merged"
	PullClosed        PullState = "closed"
)

// Live reports whether there is a pull request, and a push still goes to it.
func (p PullRequest) Live() bool {
	return p.Number > 0 && p.State != PullMerged && p.State != PullClosed
}

// HasFeedback reports whether its checks or its reviewers have something to pass on.
func (p PullRequest) HasFeedback() bool {
	return p.State == PullChecksFailed || p.Live() && p.Comments > 0
}
