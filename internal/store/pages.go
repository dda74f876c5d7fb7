package store

import (
	"slices"

	"tasuki/internal/chat"
)

// Older returns the page before a cursor.
func (f *Folder) Older(c chat.Cursor) (Page, error) {
	if c.Seq == 0 {
		return Page{}, nil
	}
	return f.page(func(src *source) (Page, error) {
		end, err := src.find(c)
		if err != nil {
			return Page{}, err
		}
		page, err := src.readBack(span{end: end, mayBeginAt: opensPage(end)})
		if err != nil {
			return Page{}, err
		}
		return page, src.addAmendments(&page.Page, end)
	})
}

// Later returns the page from a cursor on. The zero cursor is the journal's start.
func (f *Folder) Later(c chat.Cursor) (Page, error) {
	return f.page(func(src *source) (page Page, err error) {
		var start int64
		if c.Seq > 0 {
			start, err = src.find(c)
			if err != nil {
				return page, err
			}
		}
		for e, err := range src.scan(start) {
			if err != nil {
				return page, err
			}
			if beginsPage(e, e.start-start) {
				page.Later, page.Damaged = chat.Cursor{Seq: e.Seq, Offset: e.start}, src.damaged
				return page, src.addAmendments(&page.Page, e.start)
			}
			page.Records = append(page.Records, e.Record)
		}
		page.Damaged = src.damaged
		return page, nil
	})
}

// addAmendments completes a page that ends inside an exchange, with what the records from an offset on say of its blocks.
func (s *source) addAmendments(page *chat.Page, offset int64) error {
	const streamedWithin = 1 << 20 // of journal, for text that goes on beside later blocks
	var t chat.Transcript
	for _, r := range page.Records {
		t.Apply(r)
	}
	open := func(b *chat.Block) bool {
		return b.Tool != nil && (b.Tool.State == chat.ToolRunning || b.Tool.State == chat.ToolBackground)
	}
	add := func(r chat.Record) {
		page.Records = append(page.Records, r)
		t.Apply(r)
	}
	for e, err := range s.headsFrom(offset) {
		if err != nil || e.OpensExchange() || len(t.Blocks) == 0 || e.start-offset > streamedWithin && !slices.ContainsFunc(t.Blocks, open) {
			return err
		}
		if e.Ref >= t.Blocks[0].ID && e.Ref <= t.Blocks[len(t.Blocks)-1].ID {
			e, err = s.read(line{start: e.start, end: e.end})
			if err != nil {
				return err
			}
			add(e.Record)
		}
		for _, b := range t.Blocks {
			if e.Type == chat.RecordTurnEnd && b.Tool != nil && b.Tool.State == chat.ToolRunning {
				stopped := *b.Tool
				stopped.State = chat.ToolStopped
				add(chat.Record{V: Version, Seq: e.Seq, Type: chat.RecordTool, Ref: b.ID, Tool: &stopped})
			}
		}
	}
	return nil
}
