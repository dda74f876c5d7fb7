package screens

import (
	"context"
	"os"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
)

// login asks first if the agent may be signed in, since a CLI can drop its login as soon as a new one starts.
func login(c *Chat, typed string) error {
	name, err := agentName(c, typed)
	if err != nil {
		return err
	}
	title := format.Agent(name)
	if info, _ := c.Manager.Agent(name); !info.Can.Login {
		return i18n.LoginUnsupported.Err(title)
	}
	start := func() { runLogin(c, name) }
	if s := c.Session.Snapshot(); name == s.State.Agent && s.Status == chat.StatusLoginNeeded {
		start()
		return nil
	}
	probe := func(ctx context.Context) (*chat.Notice, error) { return c.Manager.Probe(ctx, name), nil }
	fetch(c, probe, func(problem *chat.Notice) {
		if problem != nil && (problem.Kind == chat.NoticeLoggedOut || problem.Kind == chat.NoticeNotInstalled) {
			start()
		} else {
			c.Dialogs.Confirm(i18n.LoginTitle.F(title), i18n.LoginReplaces.F(title), i18n.LoginAgain, start)
		}
	})
	return nil
}

// A loginOutput is what a vendor's sign-in has printed, and the last address in it.
type loginOutput struct{ text, url string }

func (o *loginOutput) add(line string) {
	line = cells.Clean(line)
	if _, rest, found := strings.Cut(line, "https://"); found {
		o.url = strings.Fields("https://" + rest)[0]
		line = strings.Replace(line, o.url, cells.Link(o.url, o.url), 1)
	}
	o.text += line + "\n"
}

// runLogin runs the vendor's own sign-in in a dialog. Closing the dialog ends it.
func runLogin(c *Chat, name string) {
	ctx, cancel := context.WithCancel(c.Loop.Context())
	var output loginOutput
	codes := make(chan string, 1)
	body := dialog.NewLines(func(width int) []string { return cells.Wrap(strings.TrimSpace(output.text), width) })
	d := &dialog.Dialog{
		Title: i18n.LoginTitle.F(format.Agent(name)), Body: body, OnClose: cancel,
		Field: composer.New(), Placeholder: i18n.LoginField.String(),
		Actions: []dialog.Action{
			{Name: keymap.Accept, Hint: i18n.HintSendCode},
			{Name: keymap.Complete, Hint: i18n.HintCopyURL, Run: func() { Copy(c, output.url) }},
			{Name: keymap.Close, Hint: i18n.HintCancel},
		},
	}
	d.OnSubmit = func(code string) {
		select {
		case codes <- code:
			d.Field.Set(nil)
		default: // The last code has not been read yet, so this one stays in the field.
		}
	}
	c.Dialogs.Open(d)

	show := func(line string) {
		c.Loop.Post(func() {
			output.add(line)
			body.Refresh()
		})
	}
	ended := func(err error) {
		defer cancel()
		c.Dialogs.Close(d)
		if err == nil {
			c.Session.Do(api.LoggedIn{Agent: name})
			c.Flash.Say(i18n.LoginDone.F(format.Agent(name)))
		} else if ctx.Err() == nil {
			c.Flash.Fail(i18n.LoginFailed.Err(format.Agent(name), i18n.AgentFailure(name, err)))
		}
	}
	c.Loop.Go(func() {
		remote := os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != ""
		err := c.Manager.Login(ctx, name, remote, show, codes)
		c.Loop.Post(func() { ended(err) })
	})
}
