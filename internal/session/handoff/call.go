package handoff

import (
	"cmp"
	"fmt"
	"strings"

	"tasuki/internal/chat"
)

// The record's files, which a handoff points to before they are written.
const (
	IndexFile   = "index.md"
	CallsFolder = "calls"
)

// ExchangeFile names the record's file for the exchange that a message opens.
func ExchangeFile(message int64) string { return fmt.Sprintf("%06d.md", message) }

// CallFile names the one for a call.
func CallFile(call int64) string { return fmt.Sprintf("%s/%06d.txt", CallsFolder, call) }

// A Call is what another agent may see of a tool call.
type Call struct {
	*chat.Block
	filter Filter
	// Withheld says that it is about a file that goes by its name only.
	Withheld bool
}

// NewCall takes a block that has a Tool.
func NewCall(block *chat.Block, filter Filter) Call {
	c, tool := Call{Block: block, filter: filter}, block.Tool
	switch tool.Kind {
	case chat.ToolRun:
		c.Withheld = filter.WithholdsOutput(tool.Target)
	case chat.ToolRead:
		c.Withheld = filter.WithholdsFile(tool.Target, block.Text) || filter.WithholdsOutput(tool.Target)
	case chat.ToolEdit:
		c.Withheld = len(tool.Changes) == 0 && filter.WithholdsFile(tool.Target, "")
	default:
	}
	for _, change := range tool.Changes {
		c.Withheld = c.Withheld || filter.WithholdsFile(change.Path, change.Diff)
	}
	return c
}

// Target is its command, path, pattern, URL or task, whole.
func (c Call) Target() string {
	paths := make([]string, len(c.Tool.Changes))
	for i, change := range c.Tool.Changes {
		paths[i] = change.Path
	}
	return c.filter.Mask(cmp.Or(c.Tool.Target, strings.Join(paths, ", ")))
}

// Line says who did what, and how that ended, on one line.
func (c Call) Line() string {
	tool, who := c.Tool, cmp.Or(chat.AgentTitle(c.Agent), "The worktree's set-up")
	if tool.Parent != "" {
		who += "'s sub-agent"
	}
	verb := map[chat.ToolKind]string{
		chat.ToolRun: "ran", chat.ToolRead: "read", chat.ToolEdit: "edited", chat.ToolSearch: "searched for",
		chat.ToolFetch: "fetched", chat.ToolAgent: "gave a sub-agent the task",
	}[tool.Kind]
	line := who + " " + cmp.Or(verb, "called "+quote(tool.Name, maxItem)) + " " + quote(c.Target(), maxItem)
	if tool.Lines != "" {
		line += ", lines " + tool.Lines
	}
	if tool.State != chat.ToolDone || tool.Kind == chat.ToolRun {
		line += ": " + tool.Outcome()
	}
	if c.Withheld {
		line += " (its content is withheld)"
	}
	return line
}

// Input is those of its arguments that are neither its target nor its diffs.
func (c Call) Input() string {
	if c.Withheld {
		return ""
	}
	return c.filter.Mask(c.Tool.Input)
}

// Diffs is what an edit changed, file by file.
func (c Call) Diffs() string {
	var s strings.Builder
	for _, change := range c.Tool.Changes {
		if change.Diff != "" && !c.filter.WithholdsFile(change.Path, change.Diff) {
			s.WriteString("--- " + change.Path + "\n" + strings.TrimSuffix(change.Diff, "\n") + "\n")
		}
	}
	return c.filter.Mask(s.String())
}

// Output is what it gave back.
func (c Call) Output() string {
	if c.Withheld {
		return ""
	}
	return c.filter.Mask(c.Text)
}

// inlined reports whether a handoff may quote its result. Files and searches are better made afresh,
// and what comes from outside must not stand in a prompt, where the vendors take it for the user's words.
func (c Call) inlined() bool {
	kind := c.Tool.Kind
	return kind == chat.ToolRun || kind == chat.ToolEdit || kind == chat.ToolAgent
}

func (c Call) result() string {
	if c.Tool.Kind == chat.ToolEdit && c.Tool.State == chat.ToolDone {
		return c.Diffs()
	}
	return c.Output()
}

// HasFile reports whether there is more to the call than its Line, which the record then keeps in its CallFile.
func (c Call) HasFile() bool {
	tool := c.Tool
	return c.Text != "" || tool.Input != "" || len(tool.Changes) > 0 || c.targetIsCut()
}

func (c Call) targetIsCut() bool { return len(fmt.Sprintf("%q", c.Tool.Target)) > maxItem }
