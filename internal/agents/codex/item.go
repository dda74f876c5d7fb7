package codex

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// maxTarget is how much of a call's arguments stands for it, where nothing else does.
const maxTarget = 1 << 10

func jsonText(value json.RawMessage) string {
	if string(value) == "null" {
		return ""
	}
	return string(value)
}

// tool describes an item that is a tool call, and reports whether it is one.
func (it item) tool(ended bool) (tool chat.Tool, output string, ok bool) {
	tool = chat.Tool{ID: it.ID, Kind: chat.ToolOther, Name: string(it.Type), State: it.state(ended)}
	switch it.Type {
	case itemCommand:
		tool.Kind, tool.Target, tool.Exit, output = chat.ToolRun, unwrapShell(it.Command), it.ExitCode, it.AggregatedOutput
	case itemFileChange:
		tool.Kind, tool.Changes = chat.ToolEdit, changes(it.Changes)
		if len(tool.Changes) > 0 {
			tool.Target = tool.Changes[0].Path
		}
	case itemMCPCall:
		tool.Name = it.Server + "." + it.Tool
		tool.Input = agents.Input(it.Arguments)
		tool.Target = chat.Head(tool.Input, maxTarget)
		output = cmp.Or(it.Error.Message, joinText(it.Result.Content, "\n"), jsonText(it.Result.StructuredContent))
	case itemWebSearch:
		tool.Kind, tool.Target, output = chat.ToolFetch, it.Query, jsonText(it.Results)
		tool.Input = agents.Input(it.Action, "type", "query")
	case itemImageView:
		tool.Kind, tool.Target = chat.ToolRead, it.Path
	case itemImageMaking, itemSleep:
		tool.Target = it.SavedPath
	case itemAgentCall:
		tool.Name, tool.Target = it.Tool, it.Prompt
		if it.Tool == "spawnAgent" {
			tool.Kind = chat.ToolAgent
		}
	case itemAgentActivity:
		tool.Kind, tool.Target = chat.ToolAgent, path.Base(it.AgentPath)
		return tool, "", it.Kind == "started"
	default:
		return chat.Tool{}, "", false
	}
	return tool, agents.ClipOutput(output), true
}

// child returns the thread of the sub-agent that a call has made.
func (it item) child() string {
	if len(it.ReceiverThreadIDs) > 0 {
		return it.ReceiverThreadIDs[0]
	}
	return it.AgentThreadID
}

func (it item) state(ended bool) chat.ToolState {
	switch {
	case !ended:
		return chat.ToolRunning
	case it.Error.Message == mcpRejected:
		return chat.ToolDenied
	default:
		return it.Status.toolState()
	}
}

// mcpRejected is the error of an MCP call that the user has denied. Its status is only "failed".
const mcpRejected = "user rejected MCP tool call"

// toolState returns the state of a call that has ended with the status.
func (s status) toolState() chat.ToolState {
	switch s {
	case statusDeclined:
		return chat.ToolDenied
	case statusFailed:
		return chat.ToolFailed
	case statusInProgress, statusInterrupted:
		return chat.ToolStopped
	default:
		return chat.ToolDone
	}
}

// changes names every path that a patch touches, the destination of a move too.
func changes(patch []fileChange) (all []chat.FileChange) {
	for _, change := range patch {
		// For a file that is added or deleted, the "diff" is its content.
		switch to := change.Kind.MovePath; {
		case change.Kind.Type == "add":
			all = append(all, agents.Change(change.Path, "", change.Diff))
		case change.Kind.Type == "delete":
			all = append(all, agents.Change(change.Path, change.Diff, ""))
		case to != "":
			diff := strings.TrimSuffix(change.Diff, "\n\nMoved to: "+to)
			all = append(all, chat.FileChange{Path: change.Path}, chat.FileChange{Path: to, Diff: agents.Hunks(diff)})
		default:
			all = append(all, chat.FileChange{Path: change.Path, Diff: agents.Hunks(change.Diff)})
		}
	}
	return all
}

// unwrapShell returns the line inside `/bin/bash -lc LINE`. The model can name
// the shell, so any but the system's and the user's stays in view.
func unwrapShell(command string) string {
	argv, err := shell.Fields(command, func(string) string { return "" })
	if err != nil || len(argv) < 3 {
		return command
	}
	last := len(argv) - 1
	if launch := argv[:last]; isPOSIXShell(launch) || runtime.GOOS == "windows" && isPowerShell(launch) {
		return argv[last]
	}
	return command
}

// isPOSIXShell reports whether the words before a line give it to the system's shell or the user's.
func isPOSIXShell(launch []string) bool {
	dir, name := path.Split(launch[0])
	installed := dir == "/bin/" || dir == "/usr/bin/" || launch[0] == os.Getenv("SHELL")
	flags := launch[1:]
	plainFlags := slices.Equal(flags, []string{"-lc"}) || slices.Equal(flags, []string{"-c"})
	return slices.Contains([]string{"sh", "bash", "zsh"}, name) && installed && plainFlags
}

// isPowerShell reports whether the words before a line give it to the PowerShell that is on PATH.
func isPowerShell(launch []string) bool {
	program, flags := launch[0], launch[1:]
	name := strings.ToLower(strings.TrimSuffix(filepath.Base(program), ".exe"))
	onPath, _ := exec.LookPath(name)
	installed := program == filepath.Base(program) || strings.EqualFold(program, onPath)
	plainFlags := slices.Equal(flags, []string{"-Command"}) || slices.Equal(flags, []string{"-NoProfile", "-Command"})
	return (name == "powershell" || name == "pwsh") && installed && plainFlags
}
