package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

// A fold gathers the rows of one branch into turns.
type fold struct {
	native.Builder
	projects, path string

	cards     map[string]*card // The calls that have not ended, by id.
	ended     map[string]bool  // The ids of those that have.
	early     map[string]*row  // The results that were written ahead of their call, by its id.
	subAgents map[string]bool  // The ids of the sub-agents whose files have been read.
	todos     todoList

	local  *agents.NativeTurn // The newest turn, if it is a local command that has printed nothing yet.
	queued []string           // The messages that the user has typed ahead.
	steers []string           // Queued messages that have joined the turn. An older CLI writes no row for them.
}

func newFold(projects, path string) *fold {
	return &fold{
		projects: projects, path: path,
		cards: map[string]*card{}, ended: map[string]bool{}, early: map[string]*row{}, subAgents: map[string]bool{},
	}
}

// finish ends the reading, and returns the turns that are left.
func (f *fold) finish() []agents.NativeTurn {
	f.dropSilentCommand()
	f.addSteers("end")
	return f.Turns()
}

func (f *fold) add(r *row) {
	f.Now = cmp.Or(r.Time, f.Now)
	if r.Type == "queue-operation" {
		f.queueChanged(r)
		return
	}
	if r.UUID == "" {
		return
	}
	text := r.text()
	prompt, kind := r.prompt()
	if r.Type != "assistant" && !kind.isUsers() {
		f.addNotifications(text)
	}
	switch {
	case kind != promptNone:
		f.begin(r, prompt, kind)
	case r.Subtype == "compact_boundary":
		f.addCompaction(r)
	case r.Message.Model == syntheticModel:
		if turn := f.Last(); turn != nil && r.APIError {
			turn.CutOff = true
		}
	case r.Type == "assistant":
		f.local = nil // A command that the model answers is a skill, and not a local one.
		f.addSteers(r.UUID)
		f.addReply(r)
	default:
		f.addResults("", r)
		f.addNote(r, text)
	}
}

func (f *fold) begin(r *row, prompt string, kind promptKind) {
	name, _, _ := strings.Cut(strings.TrimPrefix(prompt, "/"), " ")
	isCompact := kind == promptLocal && name == "compact"
	if last := f.Last(); isCompact && last != nil && last.Kind == agents.NativeCompaction {
		last.ID = r.UUID // The row of /compact comes after the boundary that began its turn.
		return
	}
	f.dropSilentCommand()
	if kind == promptLocal && isWithheld(name) {
		return
	}
	turn := agents.NativeTurn{ID: r.promptID(), Prompt: prompt}
	if kind == promptSteer {
		turn.Kind = agents.NativeSteer
		f.steers = nil // This version of the CLI writes a row for each steer.
	} else {
		f.addSteers(r.UUID)
		// Any entry in front of this prompt was queued by a process that has been killed.
		f.queued = f.queued[slices.Index(f.queued, prompt)+1:]
	}
	begun := f.Begin(turn)
	if kind == promptLocal {
		f.local = begun
	}
	for _, b := range r.blocks() {
		if b.Type == "image" {
			f.Attach(b.Source.MediaType, b.Source.Data)
		}
	}
}

// dropSilentCommand leaves out a command that only opened something on the CLI's own screen.
func (f *fold) dropSilentCommand() {
	if f.local != nil && strings.HasPrefix(f.local.Prompt, "/") {
		f.TakeBack(f.local)
	}
	f.local = nil
}

func (f *fold) addCompaction(r *row) {
	if r.Compaction.Trigger == "manual" {
		f.dropSilentCommand()
		f.Begin(agents.NativeTurn{ID: r.UUID, Kind: agents.NativeCompaction})
	}
	f.Emit(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}})
}

func (f *fold) addReply(r *row) {
	if f.Last() == nil {
		f.Begin(agents.NativeTurn{ID: r.UUID})
	}
	for _, b := range r.Message.Content {
		f.Say(chat.BlockReply, b.Text)
		f.Say(chat.BlockReasoning, b.Thinking)
		if b.Type == "tool_use" {
			f.addCall("", b)
		}
	}
}

// addNote takes what the CLI writes in the user's name after a prompt: an interrupt, or a command's body or output.
func (f *fold) addNote(r *row, text string) {
	turn := f.Last()
	switch {
	case turn == nil:
	case strings.HasPrefix(text, interruptMark):
		turn.CutOff = true
	case r.Meta && r.Parent == turn.ID && strings.HasPrefix(turn.Prompt, "/") && !strings.HasPrefix(text, "<local-command-"):
		turn.Body = text
	case turn == f.local:
		var printed []string
		for _, tag := range []string{"local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr"} {
			printed = append(printed, tagged(text, tag))
		}
		if output := strings.TrimSpace(strings.Join(printed, "\n")); output != "" {
			f.local = nil
			f.Emit(agents.Text{Item: r.UUID, Delta: output, Report: true})
		}
	}
}

// queueChanged follows the queue, which up to version 2.1.91 is all that tells of a steer.
// Its entries leave in order, and only a steer leaves by "remove".
func (f *fold) queueChanged(r *row) {
	switch {
	case r.Operation == "enqueue" && strings.HasPrefix(r.Content, notificationMark):
		f.addNotifications(r.Content)
	case r.Operation == "enqueue":
		f.queued = append(f.queued, r.Content)
	case r.Operation == "popAll", r.Reason != "":
		f.queued = nil
	case len(f.queued) == 0, strings.HasPrefix(r.Content, notificationMark):
	case r.Operation == "dequeue":
		f.queued = f.queued[1:]
	case r.Operation == "remove":
		at := max(slices.Index(f.queued, r.Content), 0)
		f.steers = append(f.steers, f.queued[at])
		f.queued = slices.Delete(f.queued, at, at+1)
	}
}

// addSteers begins a turn for each steer that has had no row. Their ids are made from that of the next row.
func (f *fold) addSteers(next string) {
	for i, text := range f.steers {
		if text == "" { // A steer with an image is queued without its content.
			f.Unread()
		} else {
			f.Begin(agents.NativeTurn{ID: next + "/queued-" + strconv.Itoa(i), Kind: agents.NativeSteer, Prompt: text})
		}
	}
	f.steers = nil
}
