package screens

import (
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/draft"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/menu"
)

// A Command is one row of the table behind the / menu, /help and docs/keys.md.
type Command struct {
	Name, Arguments, Alias string
	Help                   i18n.Text
	run                    handler
}

// A handler that returns an error leaves the command in the draft.
type handler func(c *Chat, arguments []chat.Segment) error

// Commands returns the table. A variant, such as "diff session", comes after its command.
func Commands() []Command {
	return append(agentCommands(), []Command{
		{"sessions", "[QUERY]", "resume", i18n.CommandSessions, withText(listSessions)},
		{"new", "", "clear", i18n.CommandNew, alone(newSession)},
		{"new worktree", "", "", i18n.CommandWorktree, alone(newWorktree)},
		{"rename", "[TITLE]", "", i18n.CommandRename, withText(rename)},
		{"fork", "", "", i18n.CommandFork, alone(forkLatest)},
		{"fork choose", "", "", i18n.CommandForkChoose, alone(chooseFork)},
		{"compact", "[HINT]", "", i18n.CommandCompact, withText(compact)},
		{"diff", "", "", i18n.CommandDiff, alone(showTurnDiff)},
		{"diff session", "", "", i18n.CommandDiffSession, alone(showSessionDiff)},
		{"undo", "", "", i18n.CommandUndo, alone(undo)},
		{"redo", "", "", i18n.CommandRedo, alone(redo)},
		{"merge", "", "", i18n.CommandMerge, alone(merge)},
		{"copy", "", "", i18n.CommandCopy, alone(copyReply)},
		{"copy choose", "", "", i18n.CommandCopyChoose, alone(chooseCopy)},
		{"find", "[TEXT]", "", i18n.CommandFind, withText(find)},
		{"tasks", "", "", i18n.CommandTasks, alone(listTasks)},
		{"usage", "", "", i18n.CommandUsage, alone(showUsage)},
		{"export", "[FILE]", "", i18n.CommandExport, withText(export)},
		{"import", "", "", i18n.CommandImport, alone(listImports)},
		{"help", "", "", i18n.CommandHelp, alone(showHelp)},
		{"exit", "", "quit", i18n.CommandExit, alone(exit)},

		{"steer", "MESSAGE", "", i18n.CommandSteer, likeKey(keymap.Steer)},
		{"queue", "[DRAFT]", "", i18n.CommandQueue, likeKey(keymap.Queue)},
		{"editor", "[DRAFT]", "", i18n.CommandEditor, likeKey(keymap.Editor)},
		{"expand", "[DRAFT]", "", i18n.CommandExpand, likeKey(keymap.OpenChip)},
		{"browse", "[DRAFT]", "", i18n.CommandBrowse, likeKey(keymap.Browse)},
	}...)
}

// alone is for a command that takes no arguments.
func alone(run func(*Chat) error) handler {
	return func(c *Chat, arguments []chat.Segment) error {
		if !chat.Blank(arguments) {
			return i18n.CommandExtra.Err(chat.Title(arguments))
		}
		return run(c)
	}
}

// withText is for a command that takes the rest of the line as text.
func withText(run func(c *Chat, text string) error) handler {
	return func(c *Chat, arguments []chat.Segment) error {
		return run(c, strings.TrimSpace(chat.Flatten(arguments)))
	}
}

// likeKey is for a command that stands in for a key which a multiplexer takes. What follows it is the draft.
func likeKey(action keymap.Action) handler {
	return func(c *Chat, rest []chat.Segment) error {
		c.Draft.Replace(rest)
		c.Input.Perform(action)
		return nil
	}
}

func compact(c *Chat, hint string) error {
	c.Session.Do(api.Compact{Hint: hint})
	return nil
}

// Usage is the command as /help spells it.
func (c Command) Usage() string {
	usage := strings.TrimSpace("/" + c.Name + " " + c.Arguments)
	if c.Alias != "" {
		usage += ", /" + c.Alias
	}
	return usage
}

// Lookup returns what runs the command in a draft, or nil if the draft is a message.
func Lookup(c *Chat, segments []chat.Segment) (run func() error) {
	name, arguments, ok := draft.Command(segments)
	if !ok || name == "" {
		return nil
	}
	variant, rest := draft.FirstWord(arguments)
	for _, command := range slices.Backward(Commands()) {
		if name+" "+variant == command.Name {
			return func() error { return command.run(c, rest) }
		}
		if name == command.Name || name == command.Alias {
			return func() error { return command.run(c, arguments) }
		}
	}
	if run := lookUpOwn(c, name, segments, arguments); run != nil {
		return run
	}
	for _, command := range Commands() {
		if slices.Equal(sortedLetters(name), sortedLetters(command.Name)) { // as in /agnet
			return func() error { return i18n.CommandMistyped.Err(command.Name) }
		}
	}
	return nil
}

func sortedLetters(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }

// MenuCommands lists the commands for the / menu, with the user's and the CLI's own.
func MenuCommands(c *Chat, query string) (rows []menu.Command) {
	for _, command := range Commands() {
		rows = append(rows, menu.Command{Name: command.Name, Alias: command.Alias, Help: command.Help.String()})
	}
	return append(rows, ownMenuRows(c, query)...)
}
