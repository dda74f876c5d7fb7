package codex

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// The names that the hook gives to Codex's own tools.
const (
	toolCommand = "Bash"
	toolPatch   = "apply_patch"
	toolImage   = "view_image"
)

func (h hookInput) arguments() (arguments struct{ Command, Path string }) {
	_ = jsonrpc.Decode(h.Input, &arguments) // The model may have sent anything.
	return arguments
}

// describe returns what the gate judges of a call, and the card that shows it.
func (c *conversation) describe(hook hookInput) (request chat.Request, tool chat.Tool) {
	in, dir := hook.arguments(), cmp.Or(hook.Cwd, c.opts.Dir)
	tool = chat.Tool{ID: hook.ID, Kind: chat.ToolOther, Name: hook.Tool}
	switch hook.Tool {
	case toolCommand:
		// The hook is not told whether the command asks to leave the sandbox, and no call asks twice.
		request = chat.Request{Kind: chat.RequestCommand, Command: in.Command, Dir: dir, LeavesSandbox: c.sandboxed()}
		tool.Kind, tool.Name, tool.Target = chat.ToolRun, string(itemCommand), in.Command
	case toolPatch:
		tool = patchTool(hook.ID, in.Command, dir)
		request = chat.Request{Kind: chat.RequestEdit, Changes: tool.Changes}
	case toolImage:
		tool.Kind, tool.Target = chat.ToolRead, fspath.Absolute(dir, in.Path)
		request = chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolRead, Name: hook.Tool, Detail: tool.Target, Paths: []string{tool.Target}}
	default:
		tool.Input = agents.Input(hook.Input)
		tool.Target = chat.Head(tool.Input, maxTarget)
		request = agents.ToolRequest(hook.Tool, hook.Input, dir, c.home)
		if name, isMCP := strings.CutPrefix(hook.Tool, "mcp__"); isMCP {
			request.MCPTool, request.Name = name, strings.Replace(name, "__", ".", 1)
			tool.Name = request.Name
		}
	}
	request.ToolID, request.Agent = hook.ID, c.name
	if request.Kind != chat.RequestTool && c.Turn != nil {
		request.Oversight = c.Turn.oversight()
	}
	return request, tool
}

func patchTool(id, patch, dir string) chat.Tool {
	tool := chat.Tool{ID: id, Kind: chat.ToolEdit, Name: string(itemFileChange), Changes: patchChanges(patch, dir)}
	if len(tool.Changes) > 0 {
		tool.Target = tool.Changes[0].Path
	}
	return tool
}

// patchChanges names every path in a patch that has not been applied yet, with
// its lines as they stand. It reads a header as loosely as Codex might.
func patchChanges(patch, dir string) (all []chat.FileChange) {
	var body strings.Builder
	finish := func() {
		if diff := body.String(); len(all) > 0 && diff != "" {
			if !strings.HasPrefix(diff, "@@") {
				diff = "@@\n" + diff
			}
			all[len(all)-1].Diff = agents.Hunks(diff)
		}
		body.Reset()
	}
	headers := []string{"*** Add File", "*** Update File", "*** Delete File", "*** Move to"}
	for line := range strings.Lines(patch) {
		header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if slices.Contains(headers, header) {
			finish()
			all = append(all, chat.FileChange{Path: fspath.Absolute(dir, path)})
		} else if !strings.HasPrefix(header, "***") {
			body.WriteString(line)
		}
	}
	finish()
	return all
}
