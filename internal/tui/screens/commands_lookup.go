package screens

import (
	"slices"
	"strings"

	"tasuki/internal/agents/kit"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/draft"
	"tasuki/internal/tui/format"
)

// A name after a slash can be one of three kinds of command: tasuki's, the user's (a command or a skill in their kit), or the CLI's.

// ourPrefix reaches a command of tasuki's whose name the user has given to one of their own.
const ourPrefix = "tasuki:"

// Lookup returns what runs the command in a draft, or nil if the draft is a message.
func Lookup(c *Chat, segments []chat.Segment) (run func() error) {
	name, arguments, ok := draft.Command(segments)
	if !ok || name == "" {
		return nil
	}
	name, isPrefixed := strings.CutPrefix(name, ourPrefix)
	variant, rest := draft.FirstWord(arguments)
	commands := Commands()
	if at := slices.IndexFunc(commands, func(command Command) bool { return command.Name == name+" "+variant }); at >= 0 {
		return func() error { return commands[at].run(c, rest) }
	}
	if piece, found := userCommandNamed(c, name); found && !isPrefixed {
		return sendCommand(c, piece.Name, arguments)
	}
	runCLICommand := lookUpCLICommand(c, name, arguments)
	if meant, isPhrase := phrases[name]; isPhrase && runCLICommand == nil {
		ours := chat.Text("/" + ourPrefix + strings.TrimPrefix(meant, "/") + " ")
		return Lookup(c, slices.Concat([]chat.Segment{ours}, arguments))
	}
	for _, command := range commands {
		if name == command.Name || slices.Contains(command.Aliases(), name) {
			return func() error { return command.run(c, arguments) }
		}
	}
	return runCLICommand
}

// isReserved reports whether a name always means tasuki's command. The user's then needs its agent's name in front.
func isReserved(name string) bool {
	isOurs := slices.ContainsFunc(Commands(), func(command Command) bool { return command.Name == name })
	return isOurs && !slices.Contains(overridable, name)
}

// userCommands returns the user's commands for the agent in use, or none if they have not been read.
func userCommands(c *Chat) api.UserCommands {
	s := c.Session.Snapshot()
	if s.UserCommands == nil || s.UserCommands.Agent != s.State.Agent {
		return api.UserCommands{}
	}
	return *s.UserCommands
}

// findPiece finds a piece by its name, with or without its agent's in front.
func findPiece(pieces []kit.Piece, name string) (piece kit.Piece, found bool) {
	for _, p := range pieces {
		if name == cells.Fold(p.Name) || name == cells.Fold(p.Agent+":"+p.Name) {
			return p, true
		}
	}
	return kit.Piece{}, false
}

// userCommandNamed returns the command or skill of the user's that a name means, if it is not reserved.
func userCommandNamed(c *Chat, name string) (piece kit.Piece, found bool) {
	piece, found = findPiece(userCommands(c).Usable, name)
	return piece, found && !isReserved(name)
}

// lookUpCLICommand returns what runs one of the CLI's own commands, or nil. For a command
// of the user's that this agent has not been given, it returns what says so.
func lookUpCLICommand(c *Chat, name string, arguments []chat.Segment) (run func() error) {
	for _, command := range c.Session.Snapshot().Commands {
		switch {
		case name == cells.Fold(command.Name) && strings.Contains(name, ":"):
			return sendCommand(c, command.Name, arguments)
		case name == cells.Fold(command.Name), name == cells.Fold(c.state().Agent+":"+command.Name):
			return func() error {
				c.Session.Do(api.RunCommand{Line: strings.TrimSpace("/" + command.Name + " " + chat.Flatten(arguments))})
				return nil
			}
		}
	}
	if piece, found := findPiece(userCommands(c).Left, name); found {
		return func() error { return i18n.ShareNeeded.Err(name, format.Agent(piece.Agent)) }
	}
	return nil
}

// sendCommand returns what sends a command as a message, for the session to expand.
func sendCommand(c *Chat, name string, arguments []chat.Segment) func() error {
	line := []chat.Segment{chat.Text("/" + name)}
	if !chat.Blank(arguments) {
		line = append([]chat.Segment{chat.Text("/" + name + " ")}, arguments...)
	}
	return func() error { return c.Input.SendWithChips(line) }
}
