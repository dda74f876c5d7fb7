package screens

import (
	"context"

	"tasuki/internal/session"
	"tasuki/internal/session/api"
)

func newSession(c *Chat) error {
	c.Window.Show(c.Manager.NewLaunch(knownAgent(c)))
	return nil
}

func newWorktree(c *Chat, branch string) error {
	options := session.Options{Configure: api.Configure{Agent: knownAgent(c)}, Branch: branch}
	prepare := func(ctx context.Context) (session.Launch, error) { return c.Manager.WorktreeLaunch(ctx, options) }
	fetch(c, prepare, func(launch session.Launch) { c.Window.Show(launch) })
	return nil
}

// knownAgent is the agent in use, unless the settings no longer have it.
func knownAgent(c *Chat) string {
	info, err := c.Manager.Agent(c.state().Agent)
	if err != nil {
		return ""
	}
	return info.Name
}
