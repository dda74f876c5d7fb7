package handoff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

// A gatherer reads no more than this, so that its cost does not grow with the history.
const (
	maxMessages  = 1000 // of the user's; nothing older is even counted
	maxCalls     = 300
	maxCallBytes = 2 << 20
	maxOthers    = 200 // of decisions, of notices, and of turns that changed files
)

// Earlier images stay well inside what any vendor takes in one request.
const (
	maxImages     = 4
	maxImageBytes = 10 << 20
)

// A gatherer takes a conversation newest first, and keeps what a handoff may have room for.
type gatherer struct {
	Spec
	filter Filter

	entries    []*entry      // newest first
	found      map[class]int // how many there are, read or not
	foundAll   bool          // The conversation was followed to its start, or to what the agent has.
	kept       map[class]int // the bytes of text in entries
	digest     digest
	agents     []string
	images     []string
	imageBytes int64

	latest, steer string // the newest instruction, and the newest steer of it, quoted
	cutOff        bool
	changed       *chat.Item // the changes of the turn whose blocks come next
	read          map[chat.RecordType]int
	callBytes     int64
	ranLater      map[string]bool // the commands that were run after the block in hand
	exchangeFrom  int             // the index of the first entry whose message has not been reached yet
}

func newGatherer(spec Spec, filter Filter) *gatherer {
	return &gatherer{
		Spec: spec, filter: filter, digest: digest{filter: filter, dir: spec.Dir}, foundAll: true,
		found: map[class]int{}, kept: map[class]int{}, read: map[chat.RecordType]int{}, ranLater: map[string]bool{},
	}
}

var entryClasses = map[chat.RecordType]class{chat.RecordUserInput: classMessage, chat.RecordReply: classReply, chat.RecordTool: classCall}

func (g *gatherer) take(item chat.Item) error {
	if item.Type == chat.RecordChanged { // It follows its turn, and belongs in the handoff only if that does.
		g.changed = &item
		return nil
	}
	class, counts := entryClasses[item.Type]
	if !counts || item.ID <= g.Since {
		return g.readIfWanted(item)
	}
	g.found[class]++
	if g.found[classMessage] > maxMessages {
		g.foundAll = false
		return nil
	}
	if changed := g.changed; changed != nil {
		g.changed = nil
		return errors.Join(g.readIfWanted(*changed), g.readIfWanted(item))
	}
	return g.readIfWanted(item)
}

// readIfWanted reads an item if it is wanted.
func (g *gatherer) readIfWanted(item chat.Item) error {
	missed := item.ID > g.Since
	if !g.wants(item, missed) {
		return nil
	}
	block, err := item.Read()
	if err != nil {
		return err
	}
	g.read[item.Type]++
	if item.Type == chat.RecordTool {
		g.callBytes += item.Size
	}
	if _, counts := entryClasses[item.Type]; counts && len(g.entries) == 0 {
		g.cutOff = block.CutOff
	}
	if block.Kind == chat.BlockUser && g.latest == "" {
		g.noteInstruction(block)
	}
	if missed {
		g.add(block)
	}
	return nil
}

func (g *gatherer) wants(item chat.Item, missed bool) bool {
	switch item.Type {
	case chat.RecordUserInput:
		return g.latest == "" || missed && g.kept[classMessage] < g.Budget
	case chat.RecordReply:
		return missed && g.kept[classMessage]+g.kept[classReply] < g.Budget
	case chat.RecordTool:
		return missed && g.read[item.Type] < maxCalls && g.callBytes < maxCallBytes
	case chat.RecordDecision, chat.RecordNotice, chat.RecordChanged:
		return missed && g.read[item.Type] < maxOthers
	default:
		return false
	}
}

func (g *gatherer) noteInstruction(block *chat.Block) {
	switch {
	case !block.Steer:
		g.latest = g.instruction(block.Segments)
	case g.steer == "":
		g.steer = g.instruction(block.Segments)
	}
}

func (g *gatherer) instruction(segments []chat.Segment) string {
	return quote(g.clean(chat.Labels(segments)), g.Budget/64)
}

func (g *gatherer) clean(text string) string { return withoutHandoffs(g.filter.Mask(text)) }

func (g *gatherer) add(block *chat.Block) {
	g.digest.add(block)
	switch {
	case block.Kind == chat.BlockUser:
		g.addMessage(block)
		return
	case block.Kind == chat.BlockTool:
		g.addCall(NewCall(block, g.filter))
	case block.Decision != nil && block.Decision.Request.Kind == chat.RequestPlan && !block.Decision.Answer.Allow:
		g.found[classReply]++ // The next message may well be to carry it out.
		g.addPart(g.newEntry(classReply, chat.AgentTitle(block.Agent)+"'s plan, not approved"), classReply, g.clean(block.Decision.Request.Detail))
	case block.Kind != chat.BlockReply:
		return
	case block.Report || strings.TrimSpace(block.Text) == "":
		g.found[classReply]--
		return
	default:
		e := g.newEntry(classReply, chat.AgentTitle(block.Agent))
		if block.CutOff {
			e.heading += " (cut off here)"
		}
		g.addPart(e, classReply, g.clean(block.Text))
	}
	if title := chat.AgentTitle(block.Agent); title != "" && !slices.Contains(g.agents, title) {
		g.agents = slices.Insert(g.agents, 0, title)
	}
}

func (g *gatherer) newEntry(class class, heading string) *entry {
	e := &entry{class: class, heading: heading, newest: g.exchangeFrom == 0, recordFile: IndexFile}
	g.entries = append(g.entries, e)
	return e
}

func (g *gatherer) addPart(e *entry, class class, text string) *part {
	p := &part{entry: e, class: class, size: len(text), text: text}
	if len(text) > 2*g.Budget { // Only its ends can be shown.
		p.text = chat.Head(text, g.Budget) + chat.Tail(text, g.Budget)
	}
	e.parts = append(e.parts, p)
	g.kept[class] += min(len(text), firstCut) + len(e.heading)
	return p
}

func (g *gatherer) addMessage(block *chat.Block) {
	e := g.newEntry(classMessage, "User")
	if block.Steer {
		e.heading = "User, while the turn ran"
	}
	if block.Text != "" { // Its name would mean nothing to another CLI.
		g.addPaste(e, block.Text, chat.Labels(block.Segments))
		block.Segments = nil
	}
	for _, s := range block.Segments {
		switch s.Kind {
		case chat.SegmentPaste:
			g.addPaste(e, s.Text, s.Label())
		case chat.SegmentFile, chat.SegmentImage:
			g.addPart(e, classMessage, fmt.Sprintf("[%s %s]", s.Kind, s.Path))
		default:
			g.addPart(e, classMessage, g.clean(s.Text))
		}
	}
	for _, s := range slices.Backward(block.Segments) {
		if s.Kind == chat.SegmentImage && g.Images && len(g.images) < maxImages {
			g.addImage(s.Path)
		}
	}
	if block.Steer {
		return
	}
	for _, later := range g.entries[g.exchangeFrom:] {
		if later.class != classCall {
			later.recordFile = ExchangeFile(block.ID)
		}
	}
	g.exchangeFrom = len(g.entries)
}

func (g *gatherer) addImage(path string) {
	if size := g.filter.ImageSize(path); size > 0 && g.imageBytes+size <= maxImageBytes && !slices.Contains(g.images, path) {
		g.images, g.imageBytes = append(g.images, path), g.imageBytes+size
	}
}

func (g *gatherer) addPaste(e *entry, text, label string) {
	label = chat.Head(g.clean(label), maxItem)
	if g.kept[classPaste] >= g.Budget {
		e.parts = append(e.parts, &part{entry: e, class: classPaste, size: len(text), label: label})
		return
	}
	g.addPart(e, classPaste, g.clean(text)).label = label
}

func (g *gatherer) addCall(call Call) {
	e := g.newEntry(classCall, call.Line())
	e.recordFile, e.moreInRecord = CallFile(call.ID), call.HasFile() && !call.Withheld && (!call.inlined() || call.targetIsCut())
	class := classResult
	switch tool := call.Tool; {
	case tool.Kind == chat.ToolAgent:
		class = classReport
	case tool.Kind != chat.ToolRun || tool.State == chat.ToolDenied:
	case tool.State == chat.ToolFailed && g.ranLater[commandKey(tool)]:
		e.heading, class = e.heading+" (run again later)", classOldFailure
	case tool.State == chat.ToolFailed && g.digest.failure == "":
		g.digest.failure, class = call.Line(), classReport
	}
	if call.Tool.Kind == chat.ToolRun && (call.Tool.State == chat.ToolDone || call.Tool.State == chat.ToolFailed) {
		g.ranLater[commandKey(call.Tool)] = true
	}
	if !call.inlined() {
		return
	}
	if text := strings.TrimRight(withoutHandoffs(call.result()), "\n"); text != "" {
		g.addPart(e, class, text)
	}
}

func commandKey(tool *chat.Tool) string { return strings.Join(strings.Fields(tool.Target), " ") }
