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
	case itemAgentNews:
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
	case it.Status == statusDeclined, it.Error.Message == "user rejected MCP tool call":
		return chat.ToolDenied
	case it.Status == statusFailed:
		return chat.ToolFailed
	case it.Status == statusInProgress, it.Status == statusInterrupted:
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

// isPowerShell reports whether a command starts the one that is on PATH, with no more than a flag for its profile.
func isPowerShell(argv []string) bool {
	name := strings.ToLower(strings.TrimSuffix(filepath.Base(argv[0]), ".exe"))
	installed, _ := exec.LookPath(name)
	return (name == "powershell" || name == "pwsh") && (argv[0] == filepath.Base(argv[0]) || strings.EqualFold(argv[0], installed)) &&
		(len(argv) == 1 || len(argv) == 2 && argv[1] == "-NoProfile")
}

// unwrapShell returns the line inside `/bin/bash -lc LINE`. The model can name
// the shell, so any but the system's and the user's stays in view.
func unwrapShell(command string) string {
	argv, err := shell.Fields(command, func(string) string { return "" })
	if last := len(argv) - 1; err == nil && runtime.GOOS == "windows" && last > 1 && argv[last-1] == "-Command" && isPowerShell(argv[:last-1]) {
		return argv[last]
	}
	if err != nil || len(argv) != 3 || argv[1] != "-lc" && argv[1] != "-c" {
		return command
	}
	dir, name := path.Split(argv[0])
	if !slices.Contains([]string{"sh", "bash", "zsh"}, name) || dir != "/bin/" && dir != "/usr/bin/" && argv[0] != os.Getenv("SHELL") {
		return command
	}
	return argv[2]
}
