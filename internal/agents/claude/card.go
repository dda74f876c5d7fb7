package claude

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A card is a tool call, live or from a transcript.
type card struct {
	chat.Tool
	input  toolInput
	hidden bool   // it shows as a to-do list, a question or a plan, or is the CLI's housekeeping
	dir    string // where it is about to run
	gated  bool   // the hook has seen it
}

func newCard(parent string, call block) *card {
	c := &card{Tool: chat.Tool{ID: call.ID, Parent: parent, Name: call.Name, State: chat.ToolRunning}}
	parse(call.Input, &c.input)
	switch in := &c.input; call.Name {
	case "Bash", "PowerShell", "Monitor":
		c.Kind, c.Target = chat.ToolRun, in.Command
	case "Read":
		c.Kind, c.Target = chat.ToolRead, in.FilePath
	case "Edit", "Write", "NotebookEdit":
		c.Kind, c.Target = chat.ToolEdit, cmp.Or(in.FilePath, in.NotebookPath)
	case "Grep", "Glob":
		c.Kind, c.Target = chat.ToolSearch, in.Pattern
	case "WebFetch", "WebSearch":
		c.Kind, c.Target = chat.ToolFetch, cmp.Or(in.URL, in.Query)
	case "Agent", "Task":
		c.Kind, c.Target = chat.ToolAgent, in.Description
	case "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "TodoWrite", "AskUserQuestion", "ExitPlanMode", "ToolSearch":
		c.hidden = true
	default:
		c.Kind, c.Target = chat.ToolOther, cmp.Or(in.Skill, in.Command, in.Description, in.Query, in.URL, in.Path)
	}
	return c
}

// finish takes a call's result, and returns its output. After an error, its state is onError.
func (c *card) finish(result block, detail toolDetail, onError chat.ToolState) string {
	output := result.Content.text()
	c.State = chat.ToolDone
	switch {
	case result.IsError:
		c.State = onError
		output = c.explain(output)
	case detail.BackgroundTask != "", detail.IsAsync, c.Name == "Monitor" && detail.MonitorTask != "":
		c.State, output = chat.ToolBackground, ""
	case c.Kind == chat.ToolRun && detail.BenignExit == "":
		c.Exit = new(0)
	case c.Kind == chat.ToolEdit:
		c.Changes, output = []chat.FileChange{c.applied(detail)}, ""
	case c.Kind == chat.ToolAgent:
		output = cmp.Or(detail.Content.text(), output)
	}
	return agents.ClipOutput(output)
}

// explain takes the exit status out of an error, and drops what is meant for the model alone.
func (c *card) explain(failure string) string {
	if c.State == chat.ToolStopped {
		return ""
	}
	failure = strings.TrimPrefix(failure, "PreToolUse:"+c.Name+" hook error: ")
	first, rest, _ := strings.Cut(failure, "\n")
	if status, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code ")); err == nil && c.Kind == chat.ToolRun {
		c.Exit = &status
		return rest
	}
	return strings.TrimSuffix(strings.TrimPrefix(failure, "<tool_use_error>"), "</tool_use_error>")
}

// applied is the edit that was made.
func (c *card) applied(detail toolDetail) chat.FileChange {
	if len(detail.Patch) == 0 && detail.Type != "update" { // a new file, or a sub-agent's edit, which has no detail
		return c.proposed("")
	}
	var diff strings.Builder
	for _, h := range detail.Patch {
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n%s\n", h.OldStart, h.OldLines, h.NewStart, h.NewLines, strings.Join(h.Lines, "\n"))
	}
	return chat.FileChange{Path: c.Target, Diff: agents.Hunks(diff.String())}
}

// proposed is the edit that the call would make to a file's present text.
func (c *card) proposed(before string) chat.FileChange {
	in := c.input
	switch {
	case c.Name == "Write":
		return agents.Change(c.Target, before, in.Content)
	case c.Name == "NotebookEdit":
		return agents.Change(c.Target, "", in.NewSource)
	case in.Old == "" || !strings.Contains(before, in.Old): // the CLI also matches loosely
		return agents.Change(c.Target, in.Old+"\n", in.New+"\n")
	case in.ReplaceAll:
		return agents.Change(c.Target, before, strings.ReplaceAll(before, in.Old, in.New))
	default:
		return agents.Change(c.Target, before, strings.Replace(before, in.Old, in.New, 1))
	}
}
