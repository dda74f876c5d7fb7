package scrollback

import (
	"context"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// Search shows the next match of a query, or the previous one, and then reports whether there was one.
// It goes on through the pages that are not in memory, and keeps none of them but the one with the match.
// An empty query ends the search. A search that another has replaced reports nothing.
func (m *Model) Search(query string, backward bool, then func(found bool)) {
	m.cancelSearch()
	if found := m.Find(query, backward); found || query == "" {
		then(found)
		return
	}
	ctx, cancel := context.WithCancel(m.opts.Loop.Context())
	m.cancelSearch = cancel
	m.searchPages(ctx, query, backward, then)
}

func (m *Model) searchPages(ctx context.Context, query string, backward bool, then func(found bool)) {
	s := pageSearch{call: m.opts.Session.Call, matches: m.Matcher(query), state: m.opts.Session.Snapshot().State, backward: backward}
	from := m.shown().beyond(backward)
	if from == (chat.Cursor{}) {
		then(false)
		return
	}
	m.opts.Loop.Async(func() func() {
		found, err := s.run(ctx, from)
		return func() {
			if ctx.Err() != nil {
				return
			}
			m.reportDamage(s.damaged)
			switch {
			case err != nil:
				m.opts.Fail(err)
				then(false)
			case found == nil:
				then(false)
			case m.showMatchIn(found, query, backward):
				then(true)
			default: // It matched only on its own, where a row such as the agent's name is drawn again.
				m.searchPages(ctx, query, backward, then)
			}
		}
	})
}

func (m *Model) showMatchIn(p *part, query string, backward bool) bool {
	first := p.Blocks[0].ID
	if backward {
		first = p.Blocks[len(p.Blocks)-1].ID
	}
	m.jumps++
	m.earlier, m.autoLoads = p, 0
	m.join()
	return m.FindFrom(first, query, backward)
}

// A pageSearch reads pages outside Update.
type pageSearch struct {
	call     func(api.Command) (api.Reply, error)
	matches  func([]*chat.Block) bool
	state    chat.State
	backward bool
	damaged  int // lines
}

// run returns the first page from a cursor on that has a match, or nil.
func (s *pageSearch) run(ctx context.Context, from chat.Cursor) (*part, error) {
	for from != (chat.Cursor{}) && ctx.Err() == nil {
		var read api.Command = api.ReadLater{From: from}
		if s.backward {
			read = api.ReadOlder{Before: from}
		}
		reply, err := s.call(read)
		if err != nil {
			return nil, err
		}
		s.damaged += reply.Page.Unreported()
		p := newPart(reply.Page)
		// A page has only the cursor that leads on from it. The other is the one that led to it.
		if s.backward {
			p.later = from
		} else {
			p.older = from
		}
		if s.matches(withoutUndone(&s.state, p.Blocks)) {
			return p, nil
		}
		from = p.beyond(s.backward)
	}
	return nil, nil
}
