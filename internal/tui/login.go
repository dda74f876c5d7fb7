package tui

import (
	"context"
	"os"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
)

// login asks first if the agent may be signed in: a CLI can drop its login as soon as a new one starts.
func (c *chatView) login(typed string) error {
	name, err := c.agentName(typed)
	if err != nil {
		return err
	}
	if info, _ := c.manager.Agent(name); !info.Can.Login {
		return i18n.LoginUnsupported.Err(title(name))
	}
	start := func() { c.runLogin(name) }
	if name == c.State.Agent && c.Status == chat.StatusLoginNeeded {
		start()
		return nil
	}
	fetch(c, func(ctx context.Context) (*chat.Notice, error) { return c.manager.Probe(ctx, name), nil }, func(problem *chat.Notice) {
		if problem != nil && (problem.Kind == chat.NoticeLoggedOut || problem.Kind == chat.NoticeNotInstalled) {
			start()
		} else {
			c.confirm(i18n.LoginTitle.F(title(name)), i18n.LoginReplaces.F(title(name)), i18n.LoginAgain, start)
		}
	})
	return nil
}

// runLogin runs the vendor's own sign-in in a dialog. Closing the dialog ends it.
func (c *chatView) runLogin(name string) {
	ctx, cancel := context.WithCancel(c.ctx)
	lines, input := make(chan string), make(chan string, 1)
	text, url := "", ""
	d := c.open(&dialog.Dialog{
		Title: i18n.LoginTitle.F(title(name)), OnClose: cancel,
		Field: composer.New(), Placeholder: i18n.LoginField.String(),
		Body: func(width int) []string { return cells.Wrap(strings.TrimSpace(text), width) },
		Actions: []dialog.Action{
			{Name: keyAccept, Hint: i18n.HintSendCode},
			{Name: keyComplete, Hint: i18n.HintCopyURL, Run: func() { c.copy(url) }},
			{Name: keyClose, Hint: i18n.HintCancel},
		},
	})
	d.OnSubmit = func(code string) {
		select {
		case input <- code:
			d.Field.Set(nil)
		default:
		}
	}

	var result error
	c.workers.Add(1)
	crash.Go(func() {
		defer c.workers.Done()
		defer close(lines)
		remote := os.Getenv("SSH_CONNECTION")+os.Getenv("SSH_TTY") != ""
		result = c.manager.Login(ctx, name, remote, func(line string) {
			select {
			case lines <- line:
			case <-ctx.Done():
			}
		}, input)
	})
	stream(c.app, lines, func(line string) {
		line = cells.Clean(line)
		if _, rest, found := strings.Cut(line, "https://"); found {
			url = "https://" + strings.Fields(rest + " /")[0]
			line = strings.Replace(line, url, cells.Link(url, url), 1)
		}
		text += line + "\n"
		d.Refresh()
	}, func() {
		defer cancel()
		c.close(d)
		if result == nil {
			c.do(api.LoggedIn{Agent: name})
			c.say(i18n.LoginDone.F(title(name)))
		} else if ctx.Err() == nil {
			c.fail(i18n.LoginFailed.Err(title(name), i18n.Describe(name, result)))
		}
	})
}
