package chat

import (
	"cmp"
	"slices"
)

// This file is the part of the fold that deals with undos and redos.

// A Span is the records from From up to, but not including, To.
type Span struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// Undone is an undo with what a redo has to bring back.
type Undone struct {
	Undo
	Seq int64 `json:"seq"`
	Moment
}

// A Moment is the part of a State that an undo or a redo goes back to.
type Moment struct {
	Last    int64                  `json:"last,omitempty"`
	Message int64                  `json:"message,omitempty"`
	Todos   []Todo                 `json:"todos,omitempty"`
	Natives map[string]NativeState `json:"natives,omitempty"`
}

// LastUndo names the newest undo or redo, which tells whether one that was killed had reached the journal.
type LastUndo struct {
	ID  string `json:"id"`
	Seq int64  `json:"seq"`
}

// Moment returns the part of the state that an undo goes back to.
func (s *State) Moment() Moment {
	m := Moment{Last: s.Last, Message: s.Message, Todos: s.Todos, Natives: map[string]NativeState{}}
	for name, a := range s.Agents {
		m.Natives[name] = a.NativeState
	}
	return m
}

func (s *State) undo(r Record) {
	undo := Undo{From: r.Undo.From, Conversation: r.Undo.Conversation}
	s.LastUndo = LastUndo{r.ID, r.Seq}
	s.Redo = append(slices.Clip(s.Redo), Undone{undo, r.Seq, s.Moment()})
	if !undo.Conversation {
		return
	}
	before := cmp.Or(r.Undo.Before, &Moment{Last: undo.From - 1})
	s.Undone = append(slices.Clip(s.Undone), Span{From: undo.From, To: r.Seq})
	s.Todos, s.Status, s.Message, s.Open = before.Todos, StatusIdle, before.Message, false
	s.Last = max(before.Last, 1) // A session whose every message is undone is still not empty.
	for name, a := range s.Agents {
		// A prompt may be in a native session without proof, so one that may have gaps may have seen it too.
		if a.Seen < undo.From && !a.MayHaveGaps && name != s.Agent {
			continue
		}
		a.NativeState, a.Context = NativeState{}, 0
		if was := before.Natives[name]; was.Native != "" && was.Seen > 0 {
			a.NativeState, a.Fork = was, true
		}
		s.setAgent(name, a)
	}
}

func (s *State) redo(r Record) {
	s.LastUndo = LastUndo{r.ID, r.Seq}
	at := slices.IndexFunc(s.Redo, func(u Undone) bool { return u.Seq == r.Ref })
	if r.Ref == 0 {
		at = len(s.Redo) - 1
	}
	undone := Undone{Seq: r.Ref}
	if at >= 0 {
		undone, s.Redo = s.Redo[at], slices.Delete(slices.Clone(s.Redo), at, at+1)
	}
	if r.Undo != nil && !r.Undo.Conversation || !s.CanBringBack(undone.Seq) {
		return
	}
	s.Undone = slices.DeleteFunc(slices.Clone(s.Undone), func(u Span) bool { return u.To == undone.Seq })
	if at == len(s.Redo) { // It was the newest, and no turn has followed.
		s.Last, s.Message, s.Todos = max(s.Last, cmp.Or(undone.Last, r.Seq)), undone.Message, undone.Todos
		for name, native := range undone.Natives {
			a := s.Agents[name]
			a.NativeState = native
			s.setAgent(name, a)
		}
		return
	}
	s.Last = r.Seq
	for name, a := range s.Agents { // The messages come back behind ones that it has seen.
		a.MayHaveGaps = true
		s.setAgent(name, a)
	}
}

// CanBringBack reports whether the undo at a record hides messages.
func (s *State) CanBringBack(undo int64) bool {
	return slices.ContainsFunc(s.Undone, func(u Span) bool { return u.To == undo })
}
