package keymap

import (
	"charm.land/bubbles/v2/key"

	"tasuki/internal/i18n"
)

// The actions of the chat.
const (
	Send            Action = "send"
	Steer           Action = "steer"
	Interrupt       Action = "interrupt"
	Answer          Action = "answer"
	Up              Action = "up"
	Down            Action = "down"
	SearchInput     Action = "search_input"
	Editor          Action = "editor"
	OpenChip        Action = "open_chip"
	PasteImage      Action = "paste_image"
	Queue           Action = "queue"
	Browse          Action = "browse"
	PreviousMessage Action = "previous_message"
	NextMessage     Action = "next_message"
	Find            Action = "find"
	Top             Action = "top"
	Bottom          Action = "bottom"
	Quit            Action = "quit"
	PassOpinion     Action = "pass_opinion"
	PullFeedback    Action = "pr_feedback"
	ShowKeys        Action = "show_keys"
)

// The actions of the transcript.
const (
	PreviousBlock   Action = "previous_block"
	NextBlock       Action = "next_block"
	Expand          Action = "expand"
	Copy            Action = "copy"
	LeaveTranscript Action = "leave_transcript"
)

// The actions of dialogs. Any but Accept, Close, Previous and Next applies only to a dialog that lists it.
const (
	Accept   Action = "accept"
	Close    Action = "close"
	Complete Action = "complete"
	Toggle   Action = "toggle"
	Preview  Action = "preview"
	SignIn   Action = "sign_in"
	Rename   Action = "rename"
	Remove   Action = "remove"
	AsText   Action = "as_text"
	Write    Action = "write"
	Previous Action = "previous"
	Next     Action = "next"
)

// The actions of the review screen.
const (
	PreviousLine  Action = "previous_line"
	NextLine      Action = "next_line"
	PreviousHunk  Action = "previous_hunk"
	NextHunk      Action = "next_hunk"
	PreviousFile  Action = "previous_file"
	NextFile      Action = "next_file"
	FirstLine     Action = "first_line"
	LastLine      Action = "last_line"
	ListFiles     Action = "list_files"
	Search        Action = "search"
	NextMatch     Action = "next_match"
	PreviousMatch Action = "previous_match"
	SelectLines   Action = "select_lines"
	Comment       Action = "comment"
	CopyLines     Action = "copy_lines"
	RevertHunk    Action = "revert_hunk"
	RevertFile    Action = "revert_file"
	NextScope     Action = "next_scope"
	ReviewKeys    Action = "review_keys"
)

// The actions that edit text.
const (
	Newline      Action = "newline"
	Left         Action = "left"
	Right        Action = "right"
	WordLeft     Action = "word_left"
	WordRight    Action = "word_right"
	LineStart    Action = "line_start"
	LineEnd      Action = "line_end"
	TextStart    Action = "text_start"
	TextEnd      Action = "text_end"
	Backspace    Action = "backspace"
	Delete       Action = "delete"
	CutWordLeft  Action = "cut_word_left"
	CutWordRight Action = "cut_word_right"
	CutToStart   Action = "cut_to_start"
	CutToEnd     Action = "cut_to_end"
	Yank         Action = "yank"
	Undo         Action = "undo"
	Redo         Action = "redo"
)

// The actions that apply anywhere.
const (
	Cancel         Action = "cancel"
	WaitingSession Action = "waiting_session"
	PageUp         Action = "page_up"
	PageDown       Action = "page_down"
	ScrollUp       Action = "scroll_up"
	ScrollDown     Action = "scroll_down"
	CycleMode      Action = "mode"
	Redraw         Action = "redraw"
	Suspend        Action = "suspend"
)

// Defaults returns the table as it is without settings.
func Defaults() []Binding {
	bind := func(scope Scope, action Action, description i18n.Text, keys ...string) Binding {
		return Binding{Binding: key.NewBinding(key.WithKeys(keys...)), Scope: scope, Action: action, Description: description}
	}
	return []Binding{
		bind(InChat, Send, i18n.KeySend, "enter"),
		bind(InChat, Steer, i18n.KeySteer, "ctrl+s").orCommand("/steer …"),
		bind(InChat, Interrupt, i18n.KeyInterrupt, "esc"),
		bind(InChat, Answer, i18n.KeyAnswer, "tab"),
		bind(InChat, Up, i18n.KeyUp, "up", "ctrl+p"),
		bind(InChat, Down, i18n.KeyDown, "down", "ctrl+n"),
		bind(InChat, SearchInput, i18n.KeySearchInput, "ctrl+r"),
		bind(InChat, Editor, i18n.KeyEditor, "ctrl+g").orCommand("/editor …"),
		bind(InChat, OpenChip, i18n.KeyChip, "ctrl+o").orCommand("/expand …"),
		bind(InChat, PasteImage, i18n.KeyPasteImage, "ctrl+v"),
		bind(InChat, Queue, i18n.KeyQueue, "ctrl+q").orCommand("/queue"),
		bind(InChat, Browse, i18n.KeyBrowse, "ctrl+t").orCommand("/browse"),
		bind(InChat, PreviousMessage, i18n.KeyPreviousMessage, "ctrl+up", "alt+up"),
		bind(InChat, NextMessage, i18n.KeyNextMessage, "ctrl+down", "alt+down"),
		bind(InChat, Find, i18n.KeyFind, "ctrl+f"),
		bind(InChat, Top, i18n.KeyTop, "home", "ctrl+home"),
		bind(InChat, Bottom, i18n.KeyBottom, "end", "ctrl+end"),
		bind(InChat, Quit, i18n.KeyQuit, "ctrl+d"),
		bind(InChat, PassOpinion, i18n.KeyPass, "ctrl+x"),
		bind(InChat, PullFeedback, i18n.KeyFeedback, "ctrl+x").orCommand("/pr feedback"),
		bind(InChat, ShowKeys, i18n.KeyShowKeys, "?"),

		bind(InTranscript, PreviousBlock, i18n.KeyPreviousBlock, "up", "ctrl+p"),
		bind(InTranscript, NextBlock, i18n.KeyNextBlock, "down", "ctrl+n"),
		bind(InTranscript, Expand, i18n.KeyExpand, "enter"),
		bind(InTranscript, Copy, i18n.KeyCopy, "ctrl+y"),
		bind(InTranscript, LeaveTranscript, i18n.KeyLeave, "esc", "ctrl+t"),

		bind(InDialog, Accept, i18n.KeyAccept, "enter"),
		bind(InDialog, Close, i18n.KeyClose, "esc"),
		bind(InDialog, Complete, i18n.KeyComplete, "tab"),
		bind(InDialog, Toggle, i18n.KeyToggle, "space"),
		bind(InDialog, Preview, i18n.KeyPreview, "ctrl+p", "p"),
		bind(InDialog, SignIn, i18n.KeyLogin, "ctrl+l", "l"),
		bind(InDialog, Rename, i18n.KeyRename, "ctrl+r"),
		bind(InDialog, Remove, i18n.KeyDelete, "ctrl+d"),
		bind(InDialog, AsText, i18n.KeyUnchip, "ctrl+t", "tab"),
		bind(InDialog, Write, i18n.KeyWrite, "ctrl+x"),
		bind(InDialog, Previous, i18n.KeyPrevious, "up", "ctrl+p"),
		bind(InDialog, Next, i18n.KeyNext, "down", "ctrl+n"),

		bind(InReview, PreviousLine, i18n.KeyPreviousLine, "up", "k"),
		bind(InReview, NextLine, i18n.KeyNextLine, "down", "j"),
		bind(InReview, PreviousHunk, i18n.KeyPreviousHunk, "["),
		bind(InReview, NextHunk, i18n.KeyNextHunk, "]"),
		bind(InReview, PreviousFile, i18n.KeyPreviousFile, "left", "h"),
		bind(InReview, NextFile, i18n.KeyNextFile, "right", "l"),
		bind(InReview, FirstLine, i18n.KeyFirstLine, "home", "g"),
		bind(InReview, LastLine, i18n.KeyLastLine, "end", "G"),
		bind(InReview, ListFiles, i18n.KeyListFiles, "f"),
		bind(InReview, Search, i18n.KeySearch, "/", "ctrl+f"),
		bind(InReview, NextMatch, i18n.KeyNextMatch, "n"),
		bind(InReview, PreviousMatch, i18n.KeyPreviousMatch, "N"),
		bind(InReview, SelectLines, i18n.KeySelectLines, "v", "space"),
		bind(InReview, Comment, i18n.KeyComment, "c", "enter"),
		bind(InReview, CopyLines, i18n.KeyCopyLines, "y"),
		bind(InReview, RevertHunk, i18n.KeyRevertHunk, "x"),
		bind(InReview, RevertFile, i18n.KeyRevertFile, "X"),
		bind(InReview, NextScope, i18n.KeyNextScope, "tab"),
		bind(InReview, ReviewKeys, i18n.KeyReviewKeys, "?"),

		bind(InText, Newline, i18n.KeyNewline, "ctrl+j", "shift+enter", "alt+enter"),
		bind(InText, Left, i18n.KeyLeft, "left", "ctrl+b"),
		bind(InText, Right, i18n.KeyRight, "right", "ctrl+f"),
		bind(InText, WordLeft, i18n.KeyWordLeft, "alt+b", "alt+left", "ctrl+left"),
		bind(InText, WordRight, i18n.KeyWordRight, "alt+f", "alt+right", "ctrl+right"),
		bind(InText, LineStart, i18n.KeyLineStart, "home", "ctrl+a"),
		bind(InText, LineEnd, i18n.KeyLineEnd, "end", "ctrl+e"),
		bind(InText, TextStart, i18n.KeyTextStart, "ctrl+home", "alt+<"),
		bind(InText, TextEnd, i18n.KeyTextEnd, "ctrl+end", "alt+>"),
		bind(InText, Backspace, i18n.KeyBackspace, "backspace", "ctrl+h", "shift+backspace"),
		bind(InText, Delete, i18n.KeyDeleteChar, "delete", "ctrl+d"),
		bind(InText, CutWordLeft, i18n.KeyCutWordLeft, "ctrl+w", "alt+backspace", "ctrl+backspace"),
		bind(InText, CutWordRight, i18n.KeyCutWordRight, "alt+d"),
		bind(InText, CutToStart, i18n.KeyCutToStart, "ctrl+u"),
		bind(InText, CutToEnd, i18n.KeyCutToEnd, "ctrl+k"),
		bind(InText, Yank, i18n.KeyYank, "ctrl+y"),
		bind(InText, Undo, i18n.KeyUndo, "ctrl+_", "ctrl+-", "ctrl+/"),
		bind(InText, Redo, i18n.KeyRedo, "alt+_", "alt+/"),

		bind(Anywhere, Cancel, i18n.KeyCancel, "ctrl+c"),
		bind(Anywhere, WaitingSession, i18n.KeyWaiting, "ctrl+]"),
		bind(Anywhere, PageUp, i18n.KeyPageUp, "pgup"),
		bind(Anywhere, PageDown, i18n.KeyPageDown, "pgdown"),
		bind(Anywhere, ScrollUp, i18n.KeyScrollUp, "shift+up"),
		bind(Anywhere, ScrollDown, i18n.KeyScrollDown, "shift+down"),
		bind(Anywhere, CycleMode, i18n.KeyMode, "shift+tab"),
		bind(Anywhere, Redraw, i18n.KeyRedraw, "ctrl+l"),
		bind(Anywhere, Suspend, i18n.KeySuspend, "ctrl+z"),
	}
}

// orCommand names the slash command for an action. A command that ends in … is to be typed in front of the draft.
func (b Binding) orCommand(command string) Binding {
	b.Command = command
	return b
}
