package screens

import (
	"errors"
	"os"
	"os/exec"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
)

// openNative says what is different in the vendor's own client, and then lends it the terminal.
func openNative(c *Chat) error {
	s := c.Session.Snapshot()
	agent, err := c.Manager.Find(s.State.Agent)
	_, opens := agent.(agents.ClientOpener)
	switch {
	case err != nil:
		return err
	case !opens:
		return i18n.NativeNone.Err(c.agentTitle())
	case s.Trust != api.Trusted:
		return i18n.ClientNeedsTrust.Err()
	case s.Hold == api.TurnRunning || s.Hold == api.FilesInUse:
		return i18n.SessionBusy.Err()
	}
	lines := []string{i18n.NativeWarning.F(c.agentTitle())}
	open := runNative
	if s.State.Owed(s.State.Agent) {
		lines = append(lines, i18n.NativeHandoff.F(c.agentTitle()))
		open = sendHandoffFirst
	}
	if tasks := taskLines(s); len(tasks) > 0 {
		lines = append(append(lines, i18n.NativeTasks.String()), tasks...)
	}
	c.Dialogs.Open(&dialog.Dialog{
		Title: i18n.NativeTitle.F(c.agentTitle()), Body: dialog.Text(strings.Join(lines, "\n")),
		Items: []dialog.Item{c.Dialogs.Choice("", i18n.NativeOpen.String(), func() { open(c) })},
	})
	return nil
}

// sendHandoffFirst has the agent read its handoff in one turn, and then opens its client. If that
// turn asks the user something or fails, the client stays closed, and /native has to be run again.
func sendHandoffFirst(c *Chat) {
	c.Session.Query(api.SendHandoff{}, func(api.Reply) {
		d := &dialog.Dialog{Title: i18n.NativeTitle.F(c.agentTitle()), Body: dialog.Text(i18n.NativeWaiting.F(c.agentTitle()))}
		d.OnUpdate = func() {
			s := c.Session.Snapshot()
			if s.Hold == api.TurnRunning && len(s.Requests) == 0 {
				return
			}
			c.Dialogs.Close(d)
			if s.Failure == nil && len(s.Requests) == 0 && !s.State.Owed(s.State.Agent) {
				runNative(c)
			}
		}
		c.Dialogs.Open(d)
	})
}

func runNative(c *Chat) {
	c.Session.Query(api.BeginNative{}, func(reply api.Reply) {
		native, title := reply.Native, c.agentTitle()
		c.Window.WithTerminal(func() error {
			client := exec.CommandContext(c.Loop.Context(), native.Path, native.Args...)
			client.Dir, client.Env = native.Dir, native.Environ(os.Environ())
			client.Stdin, client.Stdout, client.Stderr = os.Stdin, os.Stdout, os.Stderr
			client.Cancel = func() error { return nil } // A hang-up reaches it too, and it saves as it goes.
			return client.Run()
		}, func(failure error) {
			c.Session.Query(api.EndNative{Agent: native.Agent, ID: native.ID, Dir: native.Dir}, func(reply api.Reply) {
				c.Transcript.Bottom()
				_, exited := errors.AsType[*exec.ExitError](failure)
				wasUsed := exited && reply.Count > 0 // Its exit status then matters less than the turns.
				if failure != nil && !wasUsed {
					c.Flash.Fail(i18n.NativeFailed.Err(title, failure, c.Agent().Command))
				} else {
					c.Flash.Say(i18n.NativeImported.F(title, reply.Count))
				}
			})
		})
	})
}
