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

// A card is the state of a tool call as the transcript shows it, live or imported.
type card struct {
	chat.Tool
	input     toolInput
	arguments json.RawMessage
	hidden    bool   // The call shows as a to-do list, a question or a plan, or is the CLI's housekeeping.
	dir       string // The folder that it is about to run in.
	gated     bool   // The gate's hook has seen it.
	denied    bool   // tasuki has refused it.
}

func newCard(parent string, call block) *card {
	c := &card{Tool: chat.Tool{ID: call.ID, Parent: parent, Name: call.Name, State: chat.ToolRunning}, arguments: call.Input}
	parse(call.Input, &c.input)
	var shown []string // These arguments are in the card's own fields.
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
	output := fullOutput(result.Content.text(), projects)
	c.State = chat.ToolDone
	switch {
	case result.IsError:
		c.State = onError
		output = c.errorOutput(output)
		if c.Kind == chat.ToolEdit { // A failed edit has no Changes, so all its arguments go in Input.
			c.Input = agents.Input(c.arguments)
		}
	case detail.BackgroundTask != "", detail.IsAsync, c.Name == "Monitor" && detail.MonitorTask != "":
		c.State, output = chat.ToolBackground, ""
	case c.Kind == chat.ToolRun && detail.BenignExit == "":
		c.Exit = new(0)
	case c.Kind == chat.ToolEdit:
		c.Changes, output = []chat.FileChange{c.appliedChange(detail)}, ""
	case c.Kind == chat.ToolRead:
		output, _, _ = strings.Cut(output, "\n\n<system-reminder>") // The file's own lines cannot match, since each has a number.
	case c.Kind == chat.ToolAgent:
		output = cmp.Or(detail.Content.text(), output)
	}
	return agents.ClipOutput(output)
}

// fullOutput returns the whole of a long result, which the CLI has put in a file
// and only named. A tool could print such words itself, so the file has to be in the CLI's store.
func fullOutput(result, projects string) string {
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
	if at := strings.LastIndex(summary, mark); at >= 0 && c.Kind == chat.ToolRun {
		if exit, err := strconv.Atoi(strings.TrimSuffix(summary[at+len(mark):], ")")); err == nil {
			c.Exit = &exit
		}
	}
	return agents.ClipOutput(cmp.Or(printed, summary))
}

// errorOutput takes the exit status out of an error, and drops what is meant for the model alone.
func (c *card) errorOutput(failure string) string {
	if c.State == chat.ToolStopped {
		return ""
	}
	failure = c.withoutHookPrefix(failure)
	first, rest, _ := strings.Cut(failure, "\n")
	if status, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code ")); err == nil && c.Kind == chat.ToolRun {
		c.Exit = &status
		return rest
	}
	return strings.TrimSuffix(strings.TrimPrefix(failure, "<tool_use_error>"), "</tool_use_error>")
}

// withoutHookPrefix returns a hook's refusal of the call in the hook's own words.
func (c *card) withoutHookPrefix(result string) string {
	return strings.TrimPrefix(result, "PreToolUse:"+c.Name+" hook error: ")
}

// appliedChange is the edit that was made.
func (c *card) appliedChange(detail toolDetail) chat.FileChange {
	if len(detail.Patch) == 0 && detail.Type != "update" { // A new file has no patch, and neither has a sub-agent's edit.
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
	case in.Old == "" || !strings.Contains(before, in.Old): // The CLI may still find the text, since it also matches loosely.
		return agents.Change(c.Target, in.Old+"\n", in.New+"\n")
	case in.ReplaceAll:
		return agents.Change(c.Target, before, strings.ReplaceAll(before, in.Old, in.New))
	default:
		return agents.Change(c.Target, before, strings.Replace(before, in.Old, in.New, 1))
	}
}
