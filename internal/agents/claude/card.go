package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// A card is a tool call, live or from a transcript.
type card struct {
	chat.Tool
	input     toolInput
	arguments json.RawMessage
	hidden    bool   // it shows as a to-do list, a question or a plan, or is the CLI's housekeeping
	dir       string // where it is about to run
	gated     bool   // the hook has seen it
	denied    bool   // by us
}

func newCard(parent string, call block) *card {
	c := &card{Tool: chat.Tool{ID: call.ID, Parent: parent, Name: call.Name, State: chat.ToolRunning}, arguments: call.Input}
	parse(call.Input, &c.input)
	var shown []string // the arguments that the card holds
	switch in := &c.input; call.Name {
	case "Bash", "PowerShell", "Monitor":
		c.Kind, c.Target, shown = chat.ToolRun, in.Command, []string{"command"}
	case "Read":
		c.Kind, c.Target, shown = chat.ToolRead, in.FilePath, []string{"file_path", "offset", "limit"}
		c.Lines = agents.Lines(in.Offset, in.Limit)
	case "Edit", "Write", "NotebookEdit":
		c.Kind, c.Target = chat.ToolEdit, cmp.Or(in.FilePath, in.NotebookPath)
		shown = []string{"file_path", "content", "old_string", "new_string", "replace_all"}
	case "Grep", "Glob":
		c.Kind, c.Target, shown = chat.ToolSearch, in.Pattern, []string{"pattern"}
	case "WebFetch", "WebSearch":
		c.Kind, c.Target, shown = chat.ToolFetch, cmp.Or(in.URL, in.Query), []string{"url", "query"}
	case "Agent", "Task":
		c.Kind, c.Target = chat.ToolAgent, in.Description
	case "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "TodoWrite", "AskUserQuestion", "ExitPlanMode", "ToolSearch":
		c.hidden = true
	default:
		c.Kind, c.Target = chat.ToolOther, cmp.Or(in.Skill, in.Command, in.Description, in.Query, in.URL, in.Path)
	}
	c.Input = agents.Input(call.Input, shown...)
	return c
}

func (c *card) hasEnded() bool { return c.State != chat.ToolRunning && c.State != chat.ToolBackground }

// finish takes a call's result, and returns its output. After an error, its state is onError.
func (c *card) finish(result block, detail toolDetail, onError chat.ToolState, projects string) string {
	output := unabridged(result.Content.text(), projects)
	c.State = chat.ToolDone
	switch {
	case result.IsError:
		c.State = onError
		output = c.explain(output)
		if c.Kind == chat.ToolEdit { // it has no Changes to hold them
			c.Input = agents.Input(c.arguments)
		}
	case detail.BackgroundTask != "", detail.IsAsync, c.Name == "Monitor" && detail.MonitorTask != "":
		c.State, output = chat.ToolBackground, ""
	case c.Kind == chat.ToolRun && detail.BenignExit == "":
		c.Exit = new(0)
	case c.Kind == chat.ToolEdit:
		c.Changes, output = []chat.FileChange{c.applied(detail)}, ""
	case c.Kind == chat.ToolRead:
		output, _, _ = strings.Cut(output, "\n\n<system-reminder>") // each of the file's own lines has a number
	case c.Kind == chat.ToolAgent:
		output = cmp.Or(detail.Content.text(), output)
	}
	return agents.ClipOutput(output)
}

// unabridged returns the whole of a long result, which the CLI has put in a file
// and only named. A tool could print such words itself, so the file has to be in the CLI's store.
func unabridged(result, projects string) string {
	if !strings.HasPrefix(result, "<persisted-output>") && !strings.HasPrefix(result, "Error: result (") {
		return result
	}
	_, rest, _ := strings.Cut(result, " saved to")
	path, _, _ := strings.Cut(strings.TrimLeft(rest, ": "), "\n")
	path = strings.TrimSuffix(path, ".")
	if !fspath.Within(projects, path) || filepath.Base(filepath.Dir(path)) != "tool-results" {
		return result
	}
	return cmp.Or(readFile(path), result)
}

// finishInBackground takes the news that a call in the background is over, and returns its output.
func (c *card) finishInBackground(status, summary, printed string) string {
	switch status {
	case "completed":
		c.State = chat.ToolDone
	case "failed":
		c.State = chat.ToolFailed
	default:
		c.State = chat.ToolStopped
	}
	// A command's summary ends "exit code 3" or "(exit code 0)".
	const mark = "exit code "
	at := strings.LastIndex(summary, mark)
	exit, err := strconv.Atoi(strings.TrimSuffix(summary[min(at+len(mark), len(summary)):], ")"))
	if at >= 0 && err == nil && c.Kind == chat.ToolRun {
		c.Exit = &exit
	}
	return agents.ClipOutput(cmp.Or(printed, summary))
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
		return c.proposedChange("")
	}
	var diff strings.Builder
	for _, h := range detail.Patch {
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n%s\n", h.OldStart, h.OldLines, h.NewStart, h.NewLines, strings.Join(h.Lines, "\n"))
	}
	return chat.FileChange{Path: c.Target, Diff: agents.Hunks(diff.String())}
}

// proposedChange is the edit that the call would make to a file's present text.
func (c *card) proposedChange(before string) chat.FileChange {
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
