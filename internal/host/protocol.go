// Package host lets a session outlive its windows. A host is this same program,
// holding one session and listening on a local socket. It ends by itself once it
// has no client and nothing to do.
package host

import (
	"encoding/json"
	"net"
	"reflect"
	"slices"
	"strings"
	"sync"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
)

// The protocol is private. It is lines of JSON: a hello and its welcome, and then
// requests one way and frames the other. Only the hello and the welcome have to
// read the same in every version.

// protocol rises with any change to what follows the welcome.
const protocol = "2"

// An intent is what a connection is for.
type intent string

const (
	toAttach intent = "attach"
	toStop   intent = "stop"  // end the session's work
	toYield  intent = "yield" // let go of a session that nobody is using
)

type hello struct {
	Version    string
	Intent     intent
	Attachment session.Attachment
}

// An outcome is what became of a hello.
type outcome string

const (
	accepted     outcome = "accepted"
	closing      outcome = "closing" // its lock is about to be free
	inUse        outcome = "in_use"
	otherVersion outcome = "other_version"
)

type welcome struct {
	Version string
	Outcome outcome
}

// A request is a command or, without one, the client's leave.
type request struct {
	ID      int
	Command *api.Encoded `json:",omitempty"`
}

// A frame is an update, or the answer to the request ID.
type frame struct {
	Update *delta      `json:",omitempty"`
	ID     int         `json:",omitempty"`
	Reply  *api.Reply  `json:",omitempty"`
	Error  *i18n.Error `json:",omitempty"`
}

// A delta is an update without the parts of its snapshot that the last one had too.
type delta struct {
	Rev, Seq int64
	State    *chat.State   `json:",omitempty"`
	Queue    *[]api.Queued `json:",omitempty"`
	Offered  *api.Offered  `json:",omitempty"`
	Activity *api.Activity `json:",omitempty"`

	Page      *chat.Page    `json:",omitempty"`
	Records   []chat.Record `json:",omitempty"`
	Drafts    []api.Draft   `json:",omitempty"`
	DraftLeft bool          `json:",omitempty"`
	Alerts    []*i18n.Error `json:",omitempty"`
}

func makeDelta(last api.Snapshot, u api.Update) *delta {
	last.State.Seq = u.State.Seq
	d := &delta{
		Rev: u.Rev, Seq: u.State.Seq, State: changed(last.State, u.State), Offered: changed(last.Offered, u.Offered), Activity: changed(last.Activity, u.Activity),
		Page: u.Page, Records: joinText(u.Records), Drafts: u.Drafts, DraftLeft: u.DraftLeft, Alerts: u.Alerts,
	}
	if !slices.EqualFunc(last.Queue, u.Queue, func(a, b api.Queued) bool { return a.ID == b.ID && a.Held == b.Held }) {
		d.Queue = new(append([]api.Queued{}, u.Queue...)) // JSON would read a nil one as no change
	}
	return d
}

func changed[T any](before, now T) *T {
	if reflect.DeepEqual(before, now) {
		return nil
	}
	return &now
}

// joinText makes one record of each run of pieces for one block, as the journal does.
func joinText(records []chat.Record) (joined []chat.Record) {
	for len(records) > 0 {
		r, n := records[0], 1
		for r.Type == chat.RecordText && n < len(records) && records[n].Type == chat.RecordText && records[n].Ref == r.Ref {
			n++
		}
		if n > 1 {
			var text strings.Builder
			for _, piece := range records[:n] {
				text.WriteString(piece.Text)
			}
			r.Seq, r.Text = records[n-1].Seq, text.String()
		}
		joined, records = append(joined, r), records[n:]
	}
	return joined
}

func (d *delta) apply(last api.Snapshot) api.Update {
	u := api.Update{Snapshot: last, Rev: d.Rev, Page: d.Page, Records: d.Records, Drafts: d.Drafts, DraftLeft: d.DraftLeft, Alerts: d.Alerts}
	replace(&u.State, d.State)
	replace(&u.Queue, d.Queue)
	replace(&u.Offered, d.Offered)
	replace(&u.Activity, d.Activity)
	u.State.Seq = d.Seq
	return u
}

func replace[T any](old, with *T) {
	if with != nil {
		*old = *with
	}
}

// A wire is one end of a connection. Any goroutine may send, and one receives.
type wire struct {
	net.Conn
	sending sync.Mutex
	encoder *json.Encoder
	decoder *json.Decoder
}

func newWire(conn net.Conn) *wire {
	w := &wire{Conn: conn, encoder: json.NewEncoder(conn), decoder: json.NewDecoder(conn)}
	w.encoder.SetEscapeHTML(false)
	return w
}

func (w *wire) send(value any) error {
	w.sending.Lock()
	defer w.sending.Unlock()
	return w.encoder.Encode(value)
}

func (w *wire) receive(value any) error { return w.decoder.Decode(value) }
