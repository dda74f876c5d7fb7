package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/host"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// A printer shows one turn of `tasuki run`.
type printer interface {
	record(r chat.Record, now api.Snapshot) error
	retry(agent string, r agents.Retrying) error
	end(last api.Snapshot, exit exitError) error
}

func (p *program) run(c *cobra.Command, args []string) error {
	options, err := p.options()
	if err != nil {
		return err
	}
	options.Prompt, err = p.prompt(args)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	launch, err := p.launch(ctx, options)
	if err != nil {
		return err
	}
	launch.Script = true
	if err := p.hosts.Free(ctx, launch.ID); errors.Is(err, store.ErrInUse) {
		return i18n.CLIInUse.Err(err)
	} else if err != nil {
		return err
	}
	if p.flags.detach {
		return p.detach(ctx, launch, options)
	}
	return p.runHere(ctx, stop, launch, options)
}

func (p *program) newPrinter(id string) printer {
	if p.flags.json {
		return newEventPrinter(id)
	}
	return newTextPrinter(id)
}

// runHere holds the session in this process, so that a signal or a closed pipe ends the agent.
func (p *program) runHere(ctx context.Context, stopSignals func(), launch session.Launch, options session.Options) error {
	launch.Foreground = true
	s, err := p.manager.Hold(launch)
	if errors.Is(err, store.ErrInUse) {
		return i18n.CLIInUse.Err(err)
	} else if err != nil {
		return err
	}
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	client, err := s.Attach(ctx, session.Attachment{Role: api.Script, Lossless: true})
	if err != nil {
		return err
	}
	if listener, err := host.Listen(p.manager.Store, s.Folder()); err == nil { // Without it, only watching is lost.
		var serving sync.WaitGroup
		serving.Go(func() { host.Server{Session: s, Version: p.version(), Interrupt: interrupt}.Serve(listener) })
		defer serving.Wait()
	}
	// A signal closes the session, which ends its turn and then its updates.
	// After that, a second one ends a write to a pipe that nobody reads.
	defer context.AfterFunc(ctx, func() {
		_ = s.Close() // It is closed below too, which reports.
		stopSignals()
	})()
	err = p.printTurn(ctx, client, launch.ID, options)
	return withCloseError(err, s.Close())
}

func (p *program) printTurn(ctx context.Context, client api.Client, id string, options session.Options) error {
	out := p.newPrinter(id)
	turn, last, err := p.send(ctx, client, options, out.record)
	if err == nil {
		last, err = follow(client, turn, out)
	}
	switch {
	case err == nil && last.Failure == nil && last.Status == chat.StatusCompleted:
	case ctx.Err() != nil:
		err = exitError{exitInterrupted, i18n.CLIInterrupted.Err(id)}
	case err == nil:
		err = p.failure(last)
	}
	return cmp.Or(err, out.end(last, exitFor(err)))
}

// detach leaves the turn to a host.
func (p *program) detach(ctx context.Context, launch session.Launch, options session.Options) error {
	client, err := p.hosts.Dial(ctx, launch, session.Attachment{Role: api.Script})
	if err != nil {
		return err
	}
	_, last, err := p.send(ctx, client, options, func(chat.Record, api.Snapshot) error { return nil })
	if err = withCloseError(err, client.Close()); err != nil {
		return err
	}
	if last.Trust != api.Trusted && !options.Trust {
		warn(i18n.CLIUntrusted.String())
	}
	if p.flags.json {
		return newEncoder().Encode(event{Type: eventDetached, Agent: cmp.Or(options.Agent, last.State.Agent), Session: launch.ID, Dir: last.State.Dir})
	}
	_, err = fmt.Println(launch.ID)
	return err
}

// send gives a session the flags and the prompt, once it is open. It returns the turn's id, and the session as it found it.
// If a worktree's set-up has failed by then, its notice is passed to show.
func (p *program) send(ctx context.Context, client api.Client, options session.Options, show func(chat.Record, api.Snapshot) error) (turn string, before api.Snapshot, err error) {
	for before.Access == api.Opening {
		u, open := <-client.Updates()
		if !open {
			return "", before, session.ErrClosed
		}
		before = u.Snapshot
		warnAlerts(u)
		if failure, failed := setUpFailure(u); failed {
			if err := show(failure, before); err != nil {
				return "", before, err
			}
		}
	}
	info, unknown := p.manager.Agent(cmp.Or(options.Agent, before.State.Agent))
	switch {
	case before.Access == api.ReadOnly:
		err = store.ErrNewer
	case before.Trouble != nil:
		err = before.Trouble
	case options.Here:
		_, err = client.Do(ctx, api.Move{Project: p.manager.Project})
	case before.Hold == api.FolderGone:
		err = i18n.CLIFolderGone.Err(before.Failure.Detail)
	}
	if err == nil && unknown == nil {
		err = api.Fits(info, options.Prompt)
	}
	if err == nil {
		options.ByScript = true
		_, err = options.Apply(ctx, client)
	}
	if err != nil {
		return "", before, err
	}
	reply, err := client.Do(ctx, api.Send{Message: chat.Message{Segments: options.Prompt}, Unattended: true})
	return reply.Turn, before, err
}

// setUpFailure finds that notice in an update of a session that has had no message.
func setUpFailure(u api.Update) (notice chat.Record, found bool) {
	for _, r := range slices.Concat(cmp.Or(u.Page, &chat.Page{}).Records, u.Records) {
		if r.Notice != nil && r.Notice.Kind == chat.NoticeSetupFailed && u.State.Last == 0 {
			return r, true
		}
	}
	return notice, false
}

// prompt is the arguments, and after them piped input as a paste.
func (p *program) prompt(args []string) ([]chat.Segment, error) {
	segments, err := promptFromArgs(args)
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
		if id, _ := p.storedID(); id != "" { // Opening the session reports either error.
			before, _ = p.manager.Store.Session(id).State()
		}
		segments = append(segments, chat.Paste(before.Pastes+1, piped))
	}
	if len(segments) == 0 {
		return nil, usageError(i18n.CLIEmptyPrompt.Err())
	}
	return segments, nil
}

// follow prints the session's records until it has nothing more to do about a turn.
func follow(client api.Client, turn string, out printer) (last api.Snapshot, err error) {
	var taken, began bool
	for u := range client.Updates() {
		before := last
		last = u.Snapshot
		if !began && u.Trouble != nil { // The screen would wait.
			return last, u.Trouble
		}
		taken = taken || slices.ContainsFunc(u.Queue, func(q api.Queued) bool { return q.ID == turn })
		for _, r := range u.Records {
			if r.Type == chat.RecordTurnStart && !began && u.Trust == api.Untrusted {
				warn(i18n.CLIUntrusted.String())
			}
			taken, began = taken || r.ID == turn, began || r.Type == chat.RecordTurnStart
			if err := out.record(r, last); err != nil {
				return last, err
			}
		}
		if r := u.Retrying; r != nil && (before.Retrying == nil || *r != *before.Retrying) {
			if err := out.retry(u.State.Agent, *r); err != nil {
				return last, err
			}
		}
		warnAlerts(u)
		switch {
		case u.Access == api.Closed:
		case !taken || u.Work == api.Working:
		case !began && u.Failure == nil:
			return last, i18n.CLINotSent.Err()
		default:
			return last, nil
		}
	}
	return last, context.Canceled
}

func warnAlerts(u api.Update) {
	for _, alert := range u.Alerts {
		warn(alert.Error())
	}
}

// failure words a turn that did not complete. The screen's advice to type a command is of no use here.
func (p *program) failure(last api.Snapshot) error {
	name, why := last.State.Agent, cmp.Or(last.Failure, &chat.Notice{Kind: chat.NoticeInterrupted})
	exit, title := exitError{exitFailed, errors.New(i18n.Notice(name, why))}, chat.AgentTitle(name)
	agent, err := p.manager.Find(name)
	if err != nil { // A stored session's agent has left the settings.
		return usageError(err)
	}
	switch info := agent.Info(); why.Kind {
	case chat.NoticeNotInstalled:
		exit.cause = i18n.CLINotInstalled.Err(title, installAdvice(info))
	case chat.NoticeLoggedOut:
		exit = exitError{exitLogin, i18n.CLILoggedOut.Err(title, loginAdvice(info))}
	case chat.NoticeUsageLimit:
		exit = exitError{exitLimit, i18n.CLILimit.Err(limitOf(name, why))}
	case chat.NoticeFolderGone:
		exit.cause = i18n.CLIFolderGone.Err(why.Detail)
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
	if n.Model != "" {
		line = i18n.OfferModelTitle.F(chat.AgentTitle(agent), n.Model)
	}
	if !n.Resets.IsZero() {
		line += " (" + i18n.Resets.F(i18n.Clock(n.Resets)) + ")"
	}
	return line
}
