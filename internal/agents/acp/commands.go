package acp

import (
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit/files"
)

// isHiddenCommand reports whether a command is named like those that change permissions,
// the sign-in, the settings or the session behind tasuki's back.
func isHiddenCommand(command string) bool {
	names := []string{
		"adddir", "allow", "approvalmode", "approvals", "cd", "clear", "cwd", "directory", "exit", "fork", "login", "logout", "mode", "new",
		"permission", "permissions", "quit", "reset", "restore", "resume", "rewind", "sandbox", "trust", "undo",
		"auth", "config", "settings", "importconfig", "model", "effort", "plan", "remote", "update",
	}
	return stopsAsking(command) || slices.Contains(names, plainName(command))
}

func (s *Session) offerCommands(u *Update) {
	var offered []agents.Command
	for _, command := range u.AvailableCommands {
		name := strings.TrimPrefix(command.Name, "/")
		isSubcommand := strings.Contains(name, " ")
		if name != "" && !isSubcommand && !isHiddenCommand(name) {
			offered = append(offered, agents.Command{Name: name, Description: command.Description})
		}
	}
	if !slices.Equal(offered, s.commands) {
		s.commands = offered
		s.Emit(files.WithoutKitCommands(s.pieces, offered))
	}
}
