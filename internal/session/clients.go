package session

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
)

// maxBacklog is how many bytes of records wait for a client that is not reading.
// Past that they are dropped, and it gets the end of the history afresh.
const maxBacklog = 8 << 20

// An Attachment says who is attaching, and what of the history they have.
type Attachment struct {
	Role api.Role
	// Seq and End are those of a page that the client has read from disk. Without them it is sent a page.
	Seq, End int64
	// Watching makes every command but Sync a refusal.
	Watching bool
	// Lossless gets every record, however long it takes to read them.
	Lossless bool
}

type (
	attach struct {
		conn   *conn
		result chan<- error
	}
	detach struct {
		conn   *conn
		closes chan<- bool // whether the session ends with it
	}
)

// clients are those that are attached, and what is yet to be published to them.
type clients struct {
	attached      []*conn
	count         machine.ClientID
	records       []chat.Record
	reload        bool // the journal has only now been read
	published     api.Snapshot
	live          chat.Live
	forNextWindow api.Update // drafts and alerts from before any window came
}

// Attach adds a client. It fails with ErrClosed once the session has begun to close.
func (s *Session) Attach(ctx context.Context, a Attachment) (api.Client, error) {
	c, result := &conn{Attachment: a, session: s, feed: NewFeed()}, make(chan error, 1)
	s.inbox.Put(attach{c, result})
	refusal, err := receive(context.WithoutCancel(ctx), s, result)
	if err = cmp.Or(err, refusal); err != nil {
		c.feed.Drop()
		return nil, err
	}
	return c, nil
}

func (s *Session) attach(m attach) {
	if s.closing.begun {
		m.result <- ErrClosed
		return
	}
	s.clients.count++
	m.conn.id, m.conn.isNew = s.clients.count, true
	s.clients.attached = append(s.clients.attached, m.conn)
	s.countWindows()
	m.result <- nil
}

func (s *Session) detach(m detach) {
	s.clients.attached = slices.DeleteFunc(s.clients.attached, func(c *conn) bool { return c == m.conn })
	s.countWindows()
	s.closeIfIdle()
	m.closes <- s.closing.begun
}

func (s *Session) countWindows() {
	windows := 0
	for _, c := range s.clients.attached {
		if c.Role == api.Window && !c.Watching {
			windows++
		}
	}
	s.handle(machine.WindowsChanged{Windows: windows})
}

// send passes drafts or alerts to the client with that id or, if there is none,
// to them all. With no client, the newest wait for the next window.
func (c *clients) send(to machine.ClientID, u api.Update) {
	const mostKept = 10
	addressed := c.attached
	if i := slices.IndexFunc(c.attached, func(c *conn) bool { return c.id == to }); i >= 0 {
		addressed = c.attached[i : i+1]
	}
	for _, client := range addressed {
		client.unpublished.Merge(u)
	}
	if len(addressed) == 0 {
		c.forNextWindow.Merge(u)
		c.forNextWindow.Alerts = c.forNextWindow.Alerts[max(len(c.forNextWindow.Alerts)-mostKept, 0):]
	}
}

func (s *Session) alert(to machine.ClientID, err error) {
	if err != nil {
		s.clients.send(to, api.Update{Alerts: []*i18n.Error{i18n.Portable(err)}})
	}
}

// returnToDraft puts a message on disk as a draft before it leaves the queue, so that no kill finds it in neither place.
func (s *Session) returnToDraft(to machine.ClientID, segments []chat.Segment) {
	if s.folder.LeaveDraft(segments) == nil {
		s.clients.send(to, api.Update{DraftLeft: true})
	} else {
		s.clients.send(to, api.Update{Drafts: []api.Draft{{Segments: segments}}})
	}
}

func (s *Session) publish() {
	all, now := &s.clients, s.snapshot()
	changed := len(all.records) > 0 || !reflect.DeepEqual(now, all.published)
	s.announce(now)
	for _, c := range all.attached {
		if c.Role == api.Window {
			c.unpublished.Merge(all.forNextWindow)
			all.forNextWindow = api.Update{}
		}
		u := c.unpublished
		u.Snapshot, c.unpublished = now, api.Update{}
		if c.Watching && now.Access == api.Writing {
			u.Access, u.Trouble = api.Watching, i18n.Portable(errScriptHolds)
		}
		switch {
		case c.isNew || all.reload || !c.Lossless && c.feed.behind(maxBacklog):
			u.Rev = c.rev.Add(1)
			c.feed.put(u, s.loader(c))
			c.isNew = false
		case changed || u.DraftLeft || len(u.Drafts)+len(u.Alerts) > 0:
			u.Rev, u.Records = c.rev.Add(1), all.records
			c.feed.Put(u)
		}
	}
	all.published, all.records, all.reload = now, nil, false
}

// loader returns what brings a client's history up to this moment.
func (s *Session) loader(c *conn) loader {
	if c.Role == api.Script { // It has no transcript.
		return func(*api.Update) error { return nil }
	}
	if s.journal.writer == nil {
		page := chat.Page{Records: slices.Clone(s.journal.beforeCreation)}
		return func(u *api.Update) error {
			if len(page.Records) > 0 {
				u.Page = &page
			}
			return nil
		}
	}
	mark, seq, end := s.journal.writer.Snapshot(), c.Seq, c.End
	c.Seq, c.End = 0, 0
	return func(u *api.Update) error {
		if end > 0 {
			if missed, ok, err := mark.Since(end); ok || err != nil {
				u.Records = append(slices.DeleteFunc(missed, func(r chat.Record) bool { return r.Seq <= seq }), u.Records...)
				return err
			}
		}
		page, err := mark.Tail()
		u.Page = &page.Page
		return err
	}
}

// announce keeps the file from which other processes list the session up to date.
func (s *Session) announce(now api.Snapshot) {
	live := chat.Live{Status: now.Status, Windows: now.Windows, Tasks: len(now.Tasks)}
	if now.Hold == api.WaitingForLimit {
		live.Status, live.Until = chat.StatusWaiting, now.Offer.Resets
	}
	if live != s.clients.live && s.journal.lock != nil && s.journal.lock.SetLive(live) == nil {
		s.clients.live = live
	}
}

func (c *clients) end() {
	for _, attached := range c.attached {
		attached.feed.End()
	}
}
