package tui

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// A command is one row of the table behind the / menu, /help and docs/keys.md.
type command struct {
	name, arguments, alias string
	help                   i18n.Text
	run                    func(c *chatView, arguments []chat.Segment) error
}

func commands() []command {
	failing := func(run func(*chatView) error) func(*chatView, []chat.Segment) error {
		return func(c *chatView, arguments []chat.Segment) error {
			if !chat.Blank(arguments) {
				return i18n.CommandExtra.Err(chat.Title(arguments))
			}
			return run(c)
		}
	}
	plain := func(run func(*chatView)) func(*chatView, []chat.Segment) error {
		return failing(func(c *chatView) error { run(c); return nil })
	}
	checked := func(run func(*chatView, string) error) func(*chatView, []chat.Segment) error {
		return func(c *chatView, arguments []chat.Segment) error {
			return run(c, strings.TrimSpace(chat.Flatten(arguments)))
		}
	}
	text := func(run func(*chatView, string)) func(*chatView, []chat.Segment) error {
		return checked(func(c *chatView, text string) error { run(c, text); return nil })
	}
	return []command{
		{"agent", "[NAME]", "", i18n.CommandAgent, checked((*chatView).chooseAgent)},
		{"ask", "AGENT|all [QUESTION]", "", i18n.CommandAsk, (*chatView).ask},
		{"handoff", "[NAME]", "", i18n.CommandHandoff, checked((*chatView).showHandoff)},
		{"model", "[MODEL [EFFORT]]", "", i18n.CommandModel, checked((*chatView).chooseModel)},
		{"mode", "[ask|edits|plan|full]", "", i18n.CommandMode, checked((*chatView).chooseMode)},
		{"permissions", "", "", i18n.CommandPermissions, plain((*chatView).openPermissions)},
		{"login", "[NAME]", "", i18n.CommandLogin, checked((*chatView).login)},
		{"sessions", "[QUERY]", "resume", i18n.CommandSessions, text((*chatView).openSessions)},
		{"new", "", "clear", i18n.CommandNew, plain((*chatView).newSession)},
		{"new worktree", "", "", i18n.CommandWorktree, plain((*chatView).newWorktree)},
		{"rename", "[TITLE]", "", i18n.CommandRename, text((*chatView).rename)},
		{"fork", "", "", i18n.CommandFork, plain(func(c *chatView) { c.fork(0) })},
		{"fork choose", "", "", i18n.CommandForkChoose, failing((*chatView).chooseFork)},
		{"compact", "[HINT]", "", i18n.CommandCompact, text(func(c *chatView, hint string) { c.do(api.Compact{Hint: hint}) })},
		{"diff", "", "", i18n.CommandDiff, plain(func(c *chatView) { c.showDiff(false) })},
		{"diff session", "", "", i18n.CommandDiffSession, plain(func(c *chatView) { c.showDiff(true) })},
		{"undo", "", "", i18n.CommandUndo, failing((*chatView).undo)},
		{"redo", "", "", i18n.CommandRedo, plain((*chatView).redo)},
		{"merge", "", "", i18n.CommandMerge, plain((*chatView).merge)},
		{"copy", "", "", i18n.CommandCopy, failing((*chatView).copyReply)},
		{"copy choose", "", "", i18n.CommandCopyChoose, plain((*chatView).chooseCopy)},
		{"find", "[TEXT]", "", i18n.CommandFind, text((*chatView).openFind)},
		{"tasks", "", "", i18n.CommandTasks, plain((*chatView).openTasks)},
		{"usage", "", "", i18n.CommandUsage, plain((*chatView).showUsage)},
		{"export", "[FILE]", "", i18n.CommandExport, text((*chatView).export)},
		{"import", "", "", i18n.CommandImport, plain((*chatView).openImport)},
		{"help", "", "", i18n.CommandHelp, plain((*chatView).showHelp)},
		{"exit", "", "quit", i18n.CommandExit, plain((*chatView).quit)},
	}
}

// splitCommand reads a draft that starts with a typed slash. Full-width letters count as plain ones.
func splitCommand(segments []chat.Segment) (name string, arguments []chat.Segment, ok bool) {
	if len(segments) == 0 || segments[0].Kind != chat.SegmentText {
		return "", nil, false
	}
	text := segments[0].Text
	if !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "／") {
		return "", nil, false
	}
	word, arguments := firstWord(segments)
	return word[1:], arguments, true
}

// firstWord splits off the first typed word, in its plain lower-case form.
func firstWord(segments []chat.Segment) (word string, rest []chat.Segment) {
	if len(segments) == 0 || segments[0].Kind != chat.SegmentText {
		return "", segments
	}
	word, rest = segments[0].Text, segments[1:]
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		if after := strings.TrimLeftFunc(word[end:], unicode.IsSpace); after != "" {
			rest = slices.Concat([]chat.Segment{chat.Text(after)}, rest)
		}
		word = word[:end]
	}
	return plainForm(chat.Head(word, 256)), rest
}

func plainForm(word string) string { return strings.ToLower(width.Fold.String(word)) }

// ownName is what the menu calls one of the CLI's own commands.
func (c *chatView) ownName(command agents.Command) string { return c.State.Agent + ":" + command.Name }

// findCommand returns what a draft asks for, or nil if it is a message.
func (c *chatView) findCommand(segments []chat.Segment) func() error {
	name, arguments, ok := splitCommand(segments)
	if !ok || name == "" {
		return nil
	}
	variant, rest := firstWord(arguments)
	for _, command := range slices.Backward(commands()) { // a variant comes after its command
		if name+" "+variant == command.name {
			return func() error { return command.run(c, rest) }
		}
		if name == command.name || name == command.alias {
			return func() error { return command.run(c, arguments) }
		}
	}
	for _, command := range c.Commands {
		if strings.EqualFold(name, c.ownName(command)) {
			return func() error {
				c.do(api.RunCommand{Line: strings.TrimSpace("/" + command.Name + " " + chat.Flatten(arguments))})
				return nil
			}
		}
	}
	for _, command := range commands() {
		if slices.Equal(sortedLetters(name), sortedLetters(command.name)) { // as in /agnet
			return func() error { return i18n.CommandSlip.Err(command.name) }
		}
	}
	return nil
}

func sortedLetters(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
