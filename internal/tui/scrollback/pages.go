package scrollback

import (
	"errors"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// maxAutoLoads bounds the pages that are read in a row to fill the screen, since thousands of reads can fold into one row.
const maxAutoLoads = 4

// HasOlder reports whether there is a page before Blocks.
func (m *Model) HasOlder() bool { return m.end.hasOlder() }

// LoadOlder reads that page, and then calls then.
func (m *Model) LoadOlder(then func()) { m.loadBefore(m.end, then) }

// LoadNext reads the page before or after the blocks that the transcript has, and then calls then.
// It reports false if there is none.
func (m *Model) LoadNext(backward bool, then func()) bool {
	switch {
	case backward && m.shown().hasOlder():
		m.loadBefore(m.shown(), then)
	case !backward && m.earlier != nil:
		m.loadAfter(m.earlier, then)
	default:
		return false
	}
	return true
}

// LoadNearby keeps a screen's worth of blocks above the view and below it.
func (m *Model) LoadNearby() {
	if m.loading > 0 || m.earlier == nil && !m.HasOlder() {
		return
	}
	above := m.shown().hasOlder() && m.NearTop()
	below := m.earlier != nil && m.NearBottom()
	switch {
	case !above && !below:
		m.autoLoads = 0
	case m.autoLoads < maxAutoLoads:
		m.autoLoads++
		m.LoadNext(above, func() {})
	}
}

func (m *Model) loadBefore(p *part, then func()) {
	cursor := p.older
	m.read(api.ReadOlder{Before: cursor}, func(page chat.Page) {
		if p.older == cursor {
			p.prepend(newPart(page))
			m.join()
		}
		then()
	})
}

func (m *Model) loadAfter(p *part, then func()) {
	cursor := p.later
	m.read(api.ReadLater{From: cursor}, func(page chat.Page) {
		if p.later == cursor {
			p.Blocks, p.later = append(p.Blocks, chat.Fold(page.Records)...), page.Later
			m.join()
		}
		then()
	})
}

// join makes one of the two parts once they meet.
func (m *Model) join() {
	if m.earlier != nil && m.earlier.reaches(m.end) {
		m.end.prepend(m.earlier)
		m.earlier = nil
	}
	m.show()
}

// read passes a page to then. After a failure, only the user has it tried again.
func (m *Model) read(command api.Command, then func(chat.Page)) {
	m.loading++
	m.opts.Loop.Async(func() func() {
		reply, err := m.opts.Session.Call(command)
		return func() {
			m.loading--
			if err != nil {
				m.autoLoads = maxAutoLoads
				m.opts.Fail(err)
				return
			}
			if damaged := reply.Page.Unreported(); damaged > 0 && !m.toldDamage {
				m.toldDamage = true
				m.opts.Fail(errors.New(i18n.ScreenDamaged.F(damaged)))
			}
			then(reply.Page)
		}
	})
}
