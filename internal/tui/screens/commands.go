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
	Name, Arguments string
	Help            i18n.Text
	run             handler
}

// A handler that returns an error leaves the command in the draft.
type handler func(c *Chat, arguments []chat.Segment) error

// Commands returns the table. A variant, such as "diff session", comes after its command.
func Commands() []Command {
	return append(agentCommands(), []Command{
		{"sessions", "[QUERY]", i18n.CommandSessions, withText(ListSessions)},
		{"new", "", i18n.CommandNew, alone(newSession)},
		{"new worktree", "[NAME]", i18n.CommandWorktree, withText(newWorktree)},
		{"rename", "[TITLE]", i18n.CommandRename, withText(rename)},
		{"fork", "", i18n.CommandFork, alone(forkLatest)},
		{"fork choose", "", i18n.CommandForkChoose, alone(chooseFork)},
		{"compact", "[HINT]", i18n.CommandCompact, withText(compact)},
		{"diff", "", i18n.CommandDiff, showDiff(ofTurn)},
		{"diff session", "", i18n.CommandDiffSession, showDiff(ofSession)},
		{"diff uncommitted", "", i18n.CommandDiffUncommitted, showDiff(ofUncommitted)},
		{"diff branch", "", i18n.CommandDiffBranch, showDiff(ofBranch)},
		{"review", "[AGENT]", i18n.CommandReview, withText(askForReview)},
		{"btw", "QUESTION", i18n.CommandSideQuestion, askSideQuestion},
		{"commit", "[MESSAGE]", i18n.CommandCommit, withText(commit)},
		{"pr", "", i18n.CommandPull, alone(pullRequest)},
		{"pr feedback", "", i18n.CommandPullFeedback, alone(pullFeedback)},
		{"pr open", "", i18n.CommandPullOpen, alone(openPull)},
		{"undo", "", i18n.CommandUndo, alone(Undo)},
		{"redo", "", i18n.CommandRedo, alone(redo)},
		{"merge", "", i18n.CommandMerge, alone(merge)},
		{"copy", "", i18n.CommandCopy, alone(copyReply)},
		{"copy choose", "", i18n.CommandCopyChoose, alone(chooseCopy)},
		{"find", "[TEXT]", i18n.CommandFind, withText(find)},
		{"tasks", "", i18n.CommandTasks, alone(listTasks)},
		{"usage", "", i18n.CommandUsage, alone(showUsage)},
		{"export", "[FILE]", i18n.CommandExport, withText(export)},
		{"import", "", i18n.CommandImport, alone(listImports)},
		{"init", "", i18n.CommandInit, alone(writeInstructions)},
		{"memory", "", i18n.CommandMemory, alone(editInstructions)},
		{"config", "", i18n.CommandConfig, alone(editSettings)},
		{"vim", "", i18n.CommandVim, alone(toggleVim)},
		{"help", "", i18n.CommandHelp, alone(showHelp)},
		{"exit", "", i18n.CommandExit, alone(exit)},

		{"steer", "MESSAGE", i18n.CommandSteer, likeKey(keymap.Steer)},
		{"queue", "[DRAFT]", i18n.CommandQueue, likeKey(keymap.Queue)},
		{"editor", "[DRAFT]", i18n.CommandEditor, likeKey(keymap.Editor)},
		{"expand", "[DRAFT]", i18n.CommandExpand, likeKey(keymap.OpenChip)},
		{"browse", "[DRAFT]", i18n.CommandBrowse, likeKey(keymap.Browse)},
	}...)
}

// Aliases returns the command's other names.
func (c Command) Aliases() []string { return strings.Fields(aliases[c.Name]) }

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
	for _, alias := range c.Aliases() {
		usage += ", /" + alias
	}
	return usage
}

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
	if users := lookUpUsers(c, name, arguments); users != nil && !isReserved(name) && !isPrefixed {
		return users
	}
	own := lookUpOwn(c, name, arguments)
	if meant, isPhrase := phrases[name]; isPhrase && own == nil {
		return Lookup(c, slices.Concat([]chat.Segment{chat.Text("/" + ourPrefix + meant[1:] + " ")}, arguments))
	}
	for _, command := range commands {
		if name == command.Name || slices.Contains(command.Aliases(), name) {
			return func() error { return command.run(c, arguments) }
		}
	}
	return own
}

// ourPrefix reaches a command of tasuki's whose name the user has given to one of their own.
const ourPrefix = "tasuki:"

// MenuCommands lists the commands for the / menu, with the user's and the CLI's own.
func MenuCommands(c *Chat, query string) (rows []menu.Command) {
	for _, command := range Commands() {
		row := menu.Command{Name: command.Name, Help: command.Help.String()}
		if lookUpUsers(c, command.Name, nil) != nil && !isReserved(command.Name) {
			row.Name = ourPrefix + row.Name
		}
		for _, alias := range command.Aliases() {
			if alias == query || row.Alias == "" && strings.HasPrefix(alias, query) {
				row.Alias = alias
			}
		}
		rows = append(rows, row)
	}
	rows = append(rows, ownMenuRows(c, query)...)
	// A word of the CLIs' shows only once it is whole, so that Enter does not run some other command that it resembles.
	switch meant, isPhrase := phrases[query]; {
	case slices.ContainsFunc(rows, func(row menu.Command) bool { return row.Name == query }):
	case isPhrase:
		rows = append(rows, menu.Command{Name: query, Help: meant})
	case onlyNative(query):
		rows = append(rows, menu.Command{Name: query, Help: i18n.CommandInNative.String()})
	}
	return rows
}
