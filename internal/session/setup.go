package session

import (
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/session/machine"
	"tasuki/internal/shell"
)

// setup returns the command that the user's settings give for a project's new worktrees.
func (g *Manager) setup(project string) string {
	for folder, line := range g.Settings.WorktreeSetup {
		if fspath.Real(folder) == fspath.Real(project) {
			return line
		}
	}
	return ""
}

func (s *Session) runSetup(line string) {
	ctx, dir := s.work, s.machine.State().Dir
	s.background(func() error {
		out := &setupOutput{session: s}
		exit, err := shell.Run(ctx, dir, line, out)
		ended := machine.SetupEnded{Output: chat.Normalize(agents.ClipOutput(string(out.text)))}
		if err == nil {
			ended.Exit = &exit
		}
		s.inbox.Put(ended)
		return nil
	})
}

// setupOutput shows the start of what a set-up prints as it comes, and keeps its start and its end.
type setupOutput struct {
	session *Session
	text    []byte
}

func (o *setupOutput) Write(data []byte) (int, error) {
	const shownLive = 64 << 10
	if len(o.text) < shownLive {
		o.session.inbox.Put(machine.SetupPrinted{Text: strings.ToValidUTF8(string(data), "")})
	}
	o.text = append(o.text, data...)
	if len(o.text) > 4*agents.MaxOutput {
		o.text = append(o.text[:agents.MaxOutput], o.text[len(o.text)-agents.MaxOutput:]...)
	}
	return len(data), nil
}
