package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/store"
)

// A printer shows one turn of `tasuki run`.
type printer interface {
	record(r chat.Record, now session.Snapshot) error
	retry(agent string, r agents.Retrying) error
	end(last session.Snapshot, exit exitError) error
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
	var out printer = newTextPrinter(s.Folder.ID)
	if p.flags.json {
		out = newEventPrinter(s.Folder.ID)
	}

	// A signal closes the session, which ends its turn and then its updates.
	// After that, a second one ends a write to a pipe that nobody reads.
	defer context.AfterFunc(ctx, func() {
		_ = p.manager.Close(s) // Main closes it too, and reports
		stop()
	})()
	last, err := follow(s, out)
	switch {
	case err == nil && last.Failure == nil && last.Status == chat.StatusCompleted:
	case ctx.Err() != nil:
		err = exitError{exitInterrupted, i18n.CLIInterrupted.Err(s.Folder.ID)}
	case err == nil:
		err = p.failure(last)
	}
	return cmp.Or(err, out.end(last, exitFor(err)))
}

// prompt is the arguments, and after them piped input as a paste.
func (p *program) prompt(args []string) ([]chat.Segment, error) {
	segments, err := typed(args)
	if err != nil {
		return nil, err
	}
	piped, err := readPiped()
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(piped) != "" {
		if len(segments) > 0 {
			segments[0].Text += "\n\n"
		}
		var before chat.State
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
	for began := false; ; {
		u, open := s.Next()
		if !open {
			return last, context.Canceled
		}
		before := last
		if last = u.Snapshot; u.Access != session.Writing || !began {
			if err := refusal(last); err != nil {
				return last, err
			}
		}
		for _, r := range u.Records {
			if r.Type == chat.RecordTurnStart && !began && u.Trust == session.Untrusted {
				warn(i18n.CLIUntrusted.String())
			}
			began = began || r.Type == chat.RecordTurnStart
			if err := out.record(r, last); err != nil {
				return last, err
			}
		}
		if r := u.Retrying; r != nil && (before.Retrying == nil || *r != *before.Retrying) {
			if err := out.retry(u.State.Agent, *r); err != nil {
				return last, err
			}
		}
		if !u.Busy && !began && u.Failure == nil {
			return last, errors.Join(append(u.Alerts, i18n.CLINotSent.Err())...)
		}
		for _, alert := range u.Alerts {
			warn(i18n.Describe(u.State.Agent, alert))
		}
		if !u.Busy {
			return last, nil
		}
	}
}

// refusal is why a session cannot take a message, where the screen would wait.
func refusal(now session.Snapshot) error {
	switch now.Access {
	case session.Following:
		return i18n.CLIInUse.Err(store.ErrInUse)
	case session.ReadOnly:
		return store.ErrNewer
	default:
		return now.Trouble
	}
}

// failure words a turn that did not complete. The screen's advice to type a command is of no use here.
func (p *program) failure(last session.Snapshot) error {
	name, why := last.State.Agent, cmp.Or(last.Failure, &chat.Notice{Kind: chat.NoticeInterrupted})
	exit, title := exitError{exitFailed, errors.New(i18n.Notice(name, why))}, chat.AgentTitle(name)
	agent, err := p.manager.Roster.Find(name)
	if err != nil { // a stored session's agent has left the settings
		return usage(err)
	}
	switch info := agent.Info(); why.Kind {
	case chat.NoticeNotInstalled:
		exit.cause = i18n.CLINotInstalled.Err(title, installAdvice(info))
	case chat.NoticeLoggedOut:
		exit = exitError{exitLogin, i18n.CLILoggedOut.Err(title, loginAdvice(info))}
	case chat.NoticeUsageLimit:
		exit = exitError{exitLimit, i18n.CLILimit.Err(limitOf(name, why))}
	case chat.NoticeOverflow:
		exit.cause = i18n.CLIOverflow.Err(title)
	case chat.NoticeInterrupted:
		exit.code = exitInterrupted
	default:
	}
	return exit
}

func limitOf(agent string, n *chat.Notice) string {
	line := i18n.CLILimitReached.F(chat.AgentTitle(agent))
	if !n.Resets.IsZero() {
		line += " (" + i18n.Resets.F(i18n.Clock(n.Resets)) + ")"
	}
	return line
}
