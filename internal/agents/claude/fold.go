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

	cards    map[string]*card // by id
	early    map[string]*row  // the results that were written ahead of their call
	children map[string]bool  // the sub-agents that have been read
	todos    todoList

	local    *agents.NativeTurn // the newest turn, if it is a command that has printed nothing yet
	queued   []string           // what the user has typed ahead
	absorbed []string           // what of that has joined the turn, and may get no row
}

func newFold(projects, path string) *fold {
	return &fold{projects: projects, path: path, cards: map[string]*card{}, early: map[string]*row{}, children: map[string]bool{}}
}

func (f *fold) turns() []agents.NativeTurn {
	f.dropSilentCommand()
	f.addAbsorbed("end")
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
	text := cmp.Or(r.blocks().text(), r.Content)
	prompt, voice := r.prompt()
	if r.Type != "assistant" && !voice.isUsers() {
		f.notified(text)
	}
	switch {
	case voice != voiceNone:
		f.begin(r, prompt, voice)
	case r.Subtype == "compact_boundary":
		f.compacted(r)
	case r.Message.Model == syntheticModel:
		if turn := f.Last(); turn != nil && r.APIError {
			turn.CutOff = true
		}
	case r.Type == "assistant":
		f.local = nil // the model answers it, so it was a skill
		f.addAbsorbed(r.UUID)
		f.replied(r)
	default:
		f.results("", r)
		f.followed(r, text)
	}
}

func (f *fold) begin(r *row, prompt string, voice voice) {
	name, _, _ := strings.Cut(strings.TrimPrefix(prompt, "/"), " ")
	if last := f.Last(); voice == voiceLocal && name == "compact" && last != nil && last.Kind == agents.NativeCompaction {
		last.ID = r.UUID
		return
	}
	f.dropSilentCommand()
	if voice == voiceLocal && isWithheld(name) {
		return
	}
	turn := agents.NativeTurn{ID: r.promptID(), Prompt: prompt}
	if voice == voiceSteer {
		turn.Kind = agents.NativeSteer
		f.absorbed = nil // this version gives each its row
	} else {
		f.addAbsorbed(r.UUID)
		f.queued = f.queued[slices.Index(f.queued, prompt)+1:] // what a killed process had queued is in front of it
	}
	begun := f.Begin(turn)
	if voice == voiceLocal {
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

func (f *fold) compacted(r *row) {
	if r.Compaction.Trigger == "manual" {
		f.dropSilentCommand()
		f.Begin(agents.NativeTurn{ID: r.UUID, Kind: agents.NativeCompaction})
	}
	f.Emit(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}})
}

func (f *fold) replied(r *row) {
	if f.Last() == nil {
		f.Begin(agents.NativeTurn{ID: r.UUID})
	}
	for _, b := range r.Message.Content {
		f.Say(chat.BlockReply, b.Text)
		f.Say(chat.BlockReasoning, b.Thinking)
		if b.Type == "tool_use" {
			f.called("", b)
		}
	}
}

// followed takes what the CLI writes in the user's name after a prompt.
func (f *fold) followed(r *row, text string) {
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
		f.notified(r.Content)
	case r.Operation == "enqueue":
		f.queued = append(f.queued, r.Content)
	case r.Operation == "popAll", r.Reason != "":
		f.queued = nil
	case len(f.queued) == 0, strings.HasPrefix(r.Content, notificationMark):
	case r.Operation == "dequeue":
		f.queued = f.queued[1:]
	case r.Operation == "remove":
		at := max(slices.Index(f.queued, r.Content), 0)
		f.absorbed, f.queued = append(f.absorbed, f.queued[at]), slices.Delete(f.queued, at, at+1)
	}
}

// addAbsorbed adds the steers that have had no row by the time of the next one.
func (f *fold) addAbsorbed(next string) {
	for i, text := range f.absorbed {
		if text == "" { // one with an image is queued without its content
			f.Unread()
		} else {
			f.Begin(agents.NativeTurn{ID: next + "/queued-" + strconv.Itoa(i), Kind: agents.NativeSteer, Prompt: text})
		}
	}
	f.absorbed = nil
}
