package screens

import (
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/keymap"
)

// A Command is one row of the table behind the / menu, /help and docs/keys.md.
type Command struct {
	Name, Arguments string
	Help            i18n.Text
	run             handler
}

// A handler runs a command. If it returns an error, the command goes back into the draft.
type handler func(c *Chat, arguments []chat.Segment) error

// Commands returns the table. A variant, such as "diff session", comes after its command.
func Commands() []Command {
	return []Command{
		{"agent", "[NAME]", i18n.CommandAgent, withText(switchAgent)},
		{"ask", "AGENT|all [QUESTION]", i18n.CommandAsk, getOpinions},
		{"handoff", "[NAME]", i18n.CommandHandoff, withText(showHandoff)},
		{"model", "[MODEL [EFFORT]]", i18n.CommandModel, withText(chooseModel)},
		{"effort", "[LEVEL]", i18n.CommandEffort, withText(setEffort)},
		{"mode", "[ask|edits|plan|full]", i18n.CommandMode, withText(chooseMode)},
		{"plan", "[MESSAGE]", i18n.CommandPlan, plan},
		{"permissions", "", i18n.CommandPermissions, noArguments(showPermissions)},
		{"login", "[NAME]", i18n.CommandLogin, withText(login)},
		{"status", "", i18n.CommandStatus, noArguments(showStatus)},
		{"mcp", "", i18n.CommandServers, noArguments(listServers)},
		{"add-dir", "[FOLDER]", i18n.CommandAddDir, withText(addFolder)},
		{"native", "", i18n.CommandNative, noArguments(openNative)},

		{"sessions", "[QUERY]", i18n.CommandSessions, withText(ListSessions)},
		{"new", "", i18n.CommandNew, noArguments(newSession)},
		{"new worktree", "[NAME]", i18n.CommandWorktree, withText(newWorktree)},
		{"rename", "[TITLE]", i18n.CommandRename, withText(rename)},
		{"fork", "", i18n.CommandFork, noArguments(forkLatest)},
		{"fork choose", "", i18n.CommandForkChoose, noArguments(chooseFork)},
		{"compact", "[HINT]", i18n.CommandCompact, withText(compact)},
		{"diff", "", i18n.CommandDiff, showDiff(ofTurn)},
		{"diff session", "", i18n.CommandDiffSession, showDiff(ofSession)},
		{"diff uncommitted", "", i18n.CommandDiffUncommitted, showDiff(ofUncommitted)},
		{"diff branch", "", i18n.CommandDiffBranch, showDiff(ofBranch)},
		{"review", "[AGENT]", i18n.CommandReview, withText(getReview)},
		{"btw", "QUESTION", i18n.CommandSideQuestion, getSideAnswer},
		{"commit", "[MESSAGE]", i18n.CommandCommit, withText(commit)},
		{"pr", "", i18n.CommandPull, noArguments(pullRequest)},
		{"pr feedback", "", i18n.CommandPullFeedback, noArguments(pullFeedback)},
		{"pr open", "", i18n.CommandPullOpen, noArguments(openPull)},
		{"undo", "", i18n.CommandUndo, noArguments(Undo)},
		{"redo", "", i18n.CommandRedo, noArguments(redo)},
		{"merge", "", i18n.CommandMerge, noArguments(merge)},
		{"copy", "", i18n.CommandCopy, noArguments(copyReply)},
		{"copy choose", "", i18n.CommandCopyChoose, noArguments(chooseCopy)},
		{"find", "[TEXT]", i18n.CommandFind, withText(find)},
		{"tasks", "", i18n.CommandTasks, noArguments(listTasks)},
		{"usage", "", i18n.CommandUsage, noArguments(showUsage)},
		{"export", "[FILE]", i18n.CommandExport, withText(export)},
		{"import", "", i18n.CommandImport, noArguments(listImports)},
		{"init", "", i18n.CommandInit, noArguments(writeInstructions)},
		{"memory", "", i18n.CommandMemory, noArguments(editInstructions)},
		{"config", "", i18n.CommandConfig, noArguments(editSettings)},
		{"vim", "", i18n.CommandVim, noArguments(toggleVim)},
		{"help", "", i18n.CommandHelp, noArguments(showHelp)},
		{"exit", "", i18n.CommandExit, noArguments(exit)},

		{"steer", "MESSAGE", i18n.CommandSteer, asKey(keymap.Steer)},
		{"queue", "[DRAFT]", i18n.CommandQueue, asKey(keymap.Queue)},
		{"editor", "[DRAFT]", i18n.CommandEditor, asKey(keymap.Editor)},
		{"expand", "[DRAFT]", i18n.CommandExpand, asKey(keymap.OpenChip)},
		{"browse", "[DRAFT]", i18n.CommandBrowse, asKey(keymap.Browse)},
	}
}

// Aliases returns the command's other names.
func (c Command) Aliases() []string { return strings.Fields(aliases[c.Name]) }

// noArguments is for a command that takes no arguments.
func noArguments(run func(*Chat) error) handler {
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

// asKey is for a command that stands in for a key which a multiplexer takes. What follows it is the draft.
func asKey(action keymap.Action) handler {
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
