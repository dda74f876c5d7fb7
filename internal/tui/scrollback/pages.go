package scrollback

import (
	"errors"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// maxAutoLoads bounds the pages that are read in a row to fill the screen, since thousands of reads can fold into one row.
const maxAutoLoads = 4

// LoadNearby keeps a screen's worth of blocks above the view and below it.
func (m *Model) LoadNearby() {
	if m.loading > 0 || m.earlier == nil && !m.end.hasOlder() {
		return
	}
	above := m.shown().hasOlder() && m.NearTop()
	below := m.earlier != nil && m.NearBottom()
	switch {
	case !above && !below:
		m.autoLoads = 0
	case m.autoLoads >= maxAutoLoads:
	case above:
		m.autoLoads++
		m.loadBefore(m.shown())
	default:
		m.autoLoads++
		m.loadAfter(m.earlier)
	}
}

func (m *Model) loadBefore(p *part) {
	cursor := p.older
	m.read(api.ReadOlder{Before: cursor}, func(page chat.Page) {
		if p.older == cursor {
			p.prepend(newPart(page))
			m.join()
		}
	})
}

func (m *Model) loadAfter(p *part) {
	cursor := p.later
	m.read(api.ReadLater{From: cursor}, func(page chat.Page) {
		if p.later == cursor {
			p.Blocks, p.later = append(p.Blocks, chat.Fold(page.Records)...), page.Later
			m.join()
		}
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
			m.reportDamage(reply.Page.Unreported())
			then(reply.Page)
		}
	})
}

// reportDamage tells the user of the first damaged lines that are met.
func (m *Model) reportDamage(lines int) {
	if lines > 0 && !m.toldDamage {
		m.toldDamage = true
		m.opts.Fail(errors.New(i18n.ScreenDamaged.F(lines)))
	}
}
