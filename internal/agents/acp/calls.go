package acp

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// A Call is what the updates so far have said of one tool call.
type Call struct {
	chat.Tool
	Title     string
	Arguments json.RawMessage
	Output    string
	Edits     []Edit
	Locations []string
	Hidden    bool // It has no card.

	kind      CallKind
	denied    bool
	refusal   string        // The gate told the model this.
	described *chat.Request // A hook or a quirk has said exactly what the call does.
	previewed bool          // Changes came from the files themselves, and beat any later fragment.
	shown     agents.ToolChanged
}

// input has the members of rawInput that agents agree on. The protocol leaves it free.
type input struct {
	Command, Description, Cwd, Workdir, Pattern, Query, URL string
	Offset, Limit                                           int
}

// shownArguments are those that a card of each kind holds, under the names that agents give them.
var shownArguments = map[chat.ToolKind][]string{
	chat.ToolRun:    {"command"},
	chat.ToolRead:   {"path", "file_path", "filePath", "target_file", "target_directory", "offset", "limit"},
	chat.ToolEdit:   {"path", "file_path", "filePath", "content", "old_string", "new_string", "oldString", "newString"},
	chat.ToolSearch: {"pattern"},
	chat.ToolFetch:  {"url", "query"},
}

func (c *Call) input() (in input) {
	_ = jsonrpc.Decode(c.Arguments, &in) // The arguments may be any JSON, or absent.
	return in
}

// Call returns a call of the current turn, or one in the background. It is nil for any other.
func (d *Decoder) Call(id string) *Call { return d.calls[id] }

// Merge folds an update into its call.
func (d *Decoder) Merge(u *Update) *Call {
	c := d.calls[u.ToolCallID]
	if c == nil {
		c = &Call{Tool: chat.Tool{ID: u.ToolCallID, State: chat.ToolRunning}}
		if d.calls == nil {
			d.calls = map[string]*Call{}
		}
		d.calls[c.ID] = c
	}
	c.merge(u, d.Dir)
	return c
}

// maxRedraw is the size of the largest output that is replaced while its call runs.
const maxRedraw = 1 << 10

// Live reports whether the call has yet to end.
func (c *Call) Live() bool { return c.State == chat.ToolRunning || c.State == chat.ToolBackground }

// Show emits what has changed in a call since it was last shown.
func (d *Decoder) Show(c *Call) {
	if c.Hidden || c.ID == "" {
		return
	}
	if c.shown.Tool.ID == "" && c.Parent == "" {
		d.Break()
	}
	c.Output = agents.ClipOutput(c.Output)
	now := agents.ToolChanged{Tool: c.Tool, Output: c.Output}
	// Each update carries the whole output. Only what is new is emitted, or the journal would grow quadratically.
	delta, grew := strings.CutPrefix(now.Output, c.shown.Output)
	switch {
	case !reflect.DeepEqual(now.Tool, c.shown.Tool):
		d.Emit(now)
	case !grew && c.Live() && len(now.Output) > maxRedraw:
		return // The agent has begun to cut a long output, whose end comes with the result.
	case !grew:
		d.Emit(now)
	case delta != "":
		d.Emit(agents.ToolOutput{ID: c.ID, Delta: delta})
	}
	c.shown = now
}

// EndTurn forgets the calls that cannot change any more.
func (d *Decoder) EndTurn() {
	d.Break()
	maps.DeleteFunc(d.calls, func(_ string, c *Call) bool { return !d.inBackground(c) })
}

func (d *Decoder) inBackground(c *Call) bool {
	parent := d.calls[c.Parent]
	return c.State == chat.ToolBackground || parent != nil && parent.State == chat.ToolBackground
}

func (c *Call) merge(u *Update, dir string) {
	c.Name = cmp.Or(u.Name, c.Name, u.Title)
	c.Title = cmp.Or(u.Title, c.Title)
	c.kind = cmp.Or(u.Kind, c.kind)
	c.Kind = ToolKind(c.kind)
	if u.RawInput != nil {
		c.Arguments = *u.RawInput
	}
	if len(u.Locations) > 0 {
		c.Locations = nil
		for _, location := range u.Locations {
			c.Locations = append(c.Locations, fspath.Absolute(dir, location.Path))
		}
	}
	if u.Content != nil {
		c.Output = u.Content.Text()
	}
	if edits := editsIn(u.Content, dir); edits != nil {
		c.Edits = edits
		if !c.previewed {
			c.Changes = changes(edits)
		}
	}
	if c.kind == callMove && !c.previewed {
		c.Changes = c.withLocations(changes(c.Edits))
	}
	c.Target = c.target()
	if u.RawInput != nil || u.Kind != "" {
		c.Input = agents.Input(c.Arguments, shownArguments[c.Kind]...)
	}
	if c.Kind == chat.ToolRead {
		in := c.input()
		c.Lines = agents.Lines(in.Offset, in.Limit)
	}
	if u.Status.Final() {
		c.finish(u)
	}
}

func (c *Call) target() string {
	in, path := c.input(), ""
	if len(c.Changes) > 0 {
		path = c.Changes[0].Path
	} else if len(c.Locations) > 0 {
		path = c.Locations[0]
	}
	switch c.Kind {
	case chat.ToolRun:
		return cmp.Or(in.Command, c.Title)
	case chat.ToolRead, chat.ToolEdit:
		return cmp.Or(path, c.Title)
	default:
		return cmp.Or(in.Pattern, in.Query, in.URL, c.Title)
	}
}

func (c *Call) finish(u *Update) {
	if c.Kind == chat.ToolRun && u.RawOutput != nil {
		var raw struct {
			Snake    *int `json:"exit_code"`
			ExitCode *int
			Metadata struct{ Exit *int }
		}
		_ = jsonrpc.Decode(*u.RawOutput, &raw) // The output may be JSON of any shape.
		c.Exit = cmp.Or(raw.Snake, raw.ExitCode, raw.Metadata.Exit)
	}
	if c.Output == "" && u.RawOutput != nil && c.Kind != chat.ToolEdit && c.Kind != chat.ToolRun {
		c.Output = rawText(*u.RawOutput)
	}
	if c.Kind == chat.ToolEdit && len(c.Changes) == 0 {
		c.Input = agents.Input(c.Arguments)
	}
	switch {
	case c.State == chat.ToolBackground:
		c.Exit = nil // Only its launch is over.
	case u.Status == StatusFailed && c.denied:
		c.State, c.Output = chat.ToolDenied, c.refusal
	case u.Status == StatusFailed, c.Exit != nil && *c.Exit != 0:
		c.State = chat.ToolFailed
	default:
		c.State = chat.ToolDone
	}
}

// rawText stands in for the content of a result that has only rawOutput.
func rawText(raw json.RawMessage) string {
	var text string
	var object struct{ Output string }
	_ = jsonrpc.Decode(raw, &text) // The output may be JSON of any shape.
	_ = jsonrpc.Decode(raw, &object)
	return cmp.Or(text, object.Output, agents.Input(raw))
}

// ToolKind translates the protocol's kind of a call.
func ToolKind(kind CallKind) chat.ToolKind {
	switch kind {
	case CallExecute:
		return chat.ToolRun
	case CallRead:
		return chat.ToolRead
	case CallEdit, callDelete, callMove:
		return chat.ToolEdit
	case CallSearch:
		return chat.ToolSearch
	case CallFetch:
		return chat.ToolFetch
	default:
		return chat.ToolOther
	}
}
