package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// wait prints a session's newest exchange as run would have, once it has nothing more to do.
func (p *program) wait(c *cobra.Command, args []string) error {
	id, err := p.resolve(args[0])
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := p.awaitIdle(ctx, id); ctx.Err() != nil {
		return exitError{code: exitInterrupted} // The session goes on.
	} else if err != nil {
		return err
	}
	folder := p.manager.Store.Session(id)
	page, err := folder.LastExchange()
	if err != nil {
		return err
	}
	records, last := newestExchange(page)
	if len(records) == 0 && last.Failure == nil {
		return i18n.CLINoTurn.Err(id)
	}
	out := p.newPrinter(id)
	for _, r := range records {
		if err := out.record(r, last); err != nil {
			return err
		}
	}
	if last.Failure != nil {
		err = p.failure(last)
	}
	return cmp.Or(err, out.end(last, exitFor(err)))
}

// awaitIdle returns once the session has no turn and waits for no limit, and its journal says so.
func (p *program) awaitIdle(ctx context.Context, id string) error {
	client, err := p.hosts.Attach(ctx, id, session.Attachment{Role: api.Script})
	if client == nil {
		return err
	}
	defer client.Close()
	for told := false; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case u, open := <-client.Updates():
			if !open {
				return p.awaitIdle(ctx, id) // A window may carry on with a new host.
			}
			if u.Work != api.Working {
				if _, err := client.Do(ctx, api.Sync{}); !errors.Is(err, session.ErrClosed) {
					return err
				}
			}
			if u.Status.Asking() && !told {
				warn(i18n.CLIWaitsForYou.F(id))
			}
			told = u.Status.Asking()
		}
	}
}

// newestExchange returns the records from the newest message on, and how they ended.
// After a start that failed, that message is still in the queue, and there are none.
func newestExchange(page store.Page) (records []chat.Record, last api.Snapshot) {
	last.State = page.State
	for _, r := range page.Records {
		if r.OpensExchange() || r.Type == chat.RecordUndo {
			records, last.Failure = nil, nil
		}
		if r.OpensExchange() || records != nil {
			records = append(records, r)
		}
		switch {
		case r.Type == chat.RecordTurnStart:
			last.Status, last.Failure = chat.StatusRunning, nil
		case r.Type == chat.RecordTurnEnd:
			last.Status = r.Status
		case r.Notice != nil && r.Notice.Failure():
			last.Failure = r.Notice
			if last.Status != chat.StatusRunning {
				records = nil
			}
		}
	}
	if last.Failure == nil && records != nil && last.Status != chat.StatusCompleted {
		last.Failure = &chat.Notice{Kind: chat.NoticeInterrupted}
	}
	return records, last
}
