package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/store"
)

// A printer shows one turn of `tasuki run`.
type printer interface {
	record(r store.Record) error
	end(snapshot session.Snapshot, id string, exit int) error
}

func (p *program) run(c *cobra.Command, args []string) error {
	options, err := p.options()
	if err != nil {
		return err
	}
	if options.Prompt, err = p.prompt(args); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	p.manager.Unattended = true
	s, err := p.open(ctx, options)
	if err != nil {
		return err
	}
	var out printer = newTextPrinter()
	if p.flags.json {
		out = newEventPrinter()
	}

	// A signal closes the session, which ends its turn and then its updates.
	defer context.AfterFunc(ctx, func() { _ = p.manager.Close(s) })() // Main closes it too, and reports
	last, err := follow(s, out)
	if err == nil {
		err = outcome(ctx, last)
	}
	exit := exitError{}
	if err != nil && !errors.As(err, &exit) {
		exit.code = exitFailed
	}
	if printErr := out.end(last, s.Folder.ID, exit.code); err == nil {
		err = printErr
	}
	return err
}

// prompt is the arguments, and after them piped input as a paste.
func (p *program) prompt(args []string) ([]chat.Segment, error) {
	piped, err := readPiped()
	if err != nil {
		return nil, err
	}
	var segments []chat.Segment
	if typed := chat.Normalize(strings.Join(args, " ")); strings.TrimSpace(typed) != "" {
		segments = append(segments, chat.Text(typed))
	}
	if strings.TrimSpace(piped) != "" {
		if len(segments) > 0 {
			segments[0].Text += "\n\n"
		}
		var before store.State
		if id, _ := p.stored(); id != "" { // opening the session reports either error
			before, _ = p.manager.Store.Session(id).State()
		}
		segments = append(segments, chat.Paste(before.Pastes+1, piped))
	}
	if len(segments) == 0 {
		return nil, usage(i18n.CLIEmptyPrompt.Err())
	}
	return segments, nil
}

// follow prints the session's records until it has nothing more to do.
func follow(s *session.Session, out printer) (last session.Snapshot, err error) {
	began, told := false, false
	for {
		u, open := s.Next()
		if !open {
			return last, nil
		}
		last = u.Snapshot
		switch {
		case u.Access == session.Following:
			return last, store.ErrInUse
		case u.Access == session.ReadOnly:
			return last, store.ErrNewer
		case u.Access == session.Unreadable, u.Trouble != nil && !began:
			return last, u.Trouble
		}
		if u.Trust == session.Untrusted && !told {
			told = true
			warn(i18n.CLIUntrusted.String())
		}
		for _, r := range u.Records {
			began = began || r.Type == store.TypeTurnStart && u.Trouble == nil
			if err := out.record(r); err != nil {
				return last, err
			}
		}
		if !u.Busy && !began && u.Failure == nil {
			return last, errors.Join(append(u.Alerts, i18n.CLINotSent.Err())...)
		}
		for _, alert := range u.Alerts {
			warn(alert.Error())
		}
		if !u.Busy {
			return last, nil
		}
	}
}

func outcome(ctx context.Context, last session.Snapshot) error {
	if last.Failure == nil && last.Status == chat.StatusCompleted {
		return nil
	}
	if last.Failure == nil || ctx.Err() != nil {
		return exitError{exitInterrupted, errors.New(i18n.Notice(last.State.Agent, &chat.Notice{Kind: chat.NoticeInterrupted}))}
	}
	exit := exitError{exitFailed, errors.New(i18n.Notice(last.State.Agent, last.Failure))}
	switch last.Failure.Status() {
	case chat.StatusLoginNeeded:
		exit.code = exitLogin
	case chat.StatusRateLimited:
		exit.code = exitLimit
	default:
	}
	return exit
}
