package chat

import (
	"strconv"
	"time"
)

// A Summary is a session's row in a list.
type Summary struct {
	ID      string      `json:"id"`
	Title   string      `json:"title"`
	Agent   string      `json:"agent"`
	Status  Status      `json:"status"`
	Dir     string      `json:"dir"`
	Updated time.Time   `json:"updated"`
	Live    *Live       `json:"live,omitempty"`   // nil unless a process holds the session
	Branch  string      `json:"branch,omitempty"` // of its worktree
	Pull    PullRequest `json:"pull_request,omitzero"`
	Todos   []Todo      `json:"-"`
	Natives []string    `json:"-"`
}

// Live is what the process that holds a session says of it.
type Live struct {
	Status  Status    `json:"status"`
	Windows int       `json:"windows"`
	Tasks   int       `json:"tasks,omitempty"`
	Until   time.Time `json:"until,omitzero"` // the end of a wait for a limit
}

// A Page is a stretch of a journal. State records are left out. If it ends inside an
// exchange, its last records are the later ones that amend its blocks.
type Page struct {
	Records []Record
	Older   Cursor // zero if there is nothing before the page
	Later   Cursor // for a page that was read forwards, where the next begins; zero at the end
	Damaged int    // how many lines were skipped
}

// A Cursor names the records before Seq. Offset is a hint, 0 when unknown.
type Cursor struct{ Seq, Offset int64 }

// Unreported returns how many of the damaged lines no notice in the page has told of.
func (p Page) Unreported() int {
	count := p.Damaged
	for _, r := range p.Records {
		if r.Notice != nil && r.Notice.Kind == NoticeDamaged {
			told, _ := strconv.Atoi(r.Notice.Detail)
			count -= told
		}
	}
	return max(count, 0)
}

// AtWork reports whether the session has a turn, a wait for a limit or a background task.
func (l Live) AtWork() bool { return l.Status.Working() || l.Status == StatusWaiting || l.Tasks > 0 }
