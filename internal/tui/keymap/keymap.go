// Package keymap is the one table behind the keys, the hints, /help and
// docs/keys.md. It says which action a key stands for, and carries none out.
package keymap

import (
	"iter"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"tasuki/internal/i18n"
)

// An Action is what a key does. Its value is its name in the settings.
type Action string

// A Scope is where a binding applies. The keyboard is in several at once.
type Scope int

// The scopes, in the order of /help.
const (
	InChat Scope = iota
	InTranscript
	InDialog
	InReview
	InText
	Anywhere
)

// ScopeTitles has the heading of each Scope.
var ScopeTitles = [...]i18n.Text{i18n.KeysChat, i18n.KeysTranscript, i18n.KeysDialog, i18n.KeysReview, i18n.KeysText, i18n.KeysAnywhere}

// A Binding is one row of the table.
type Binding struct {
	key.Binding
	Scope       Scope
	Action      Action
	Description i18n.Text
	Command     string // The slash command that does the same, for when a multiplexer takes the keys.
}

// A Map is the table with the user's changes.
type Map struct {
	bindings []Binding
	taken    []string // The keys that never reach tasuki, because a multiplexer takes them.
}

// New returns the table with the user's keys. They are taken from any default that they clash with, and go ahead of the others.
func New(custom map[string][]string, getenv func(string) string) *Map {
	own, others := withCustom(custom)
	return &Map{bindings: append(own, others...), taken: takenKeys(getenv)}
}

// A keyName spares each binding the work of naming the key again.
type keyName string

func (n keyName) String() string { return string(n) }

// Match yields the bindings of a key, scope by scope. The first that applies is the one to run.
func (m *Map) Match(press tea.KeyPressMsg, scopes ...Scope) iter.Seq2[Scope, Action] {
	name := keyName(press.String())
	return func(yield func(Scope, Action) bool) {
		for _, scope := range scopes {
			for _, b := range m.bindings {
				if b.Scope == scope && key.Matches(name, b.Binding) && !yield(scope, b.Action) {
					return
				}
			}
		}
	}
}

// In returns the bindings of a scope.
func (m *Map) In(scope Scope) []Binding {
	return slices.DeleteFunc(slices.Clone(m.bindings), func(b Binding) bool { return b.Scope != scope })
}

// Name tells the user how to reach an action: by its first key that no multiplexer
// takes, or else by its command. It is empty if there is no way.
func (m *Map) Name(action Action) string {
	b := m.bindings[slices.IndexFunc(m.bindings, func(b Binding) bool { return b.Action == action })]
	for _, name := range b.Keys() {
		if !slices.Contains(m.taken, name) {
			return name
		}
	}
	return b.Command
}

// Names lists the actions that the settings may give keys to.
func Names() (names []string) {
	for _, b := range Defaults() {
		names = append(names, string(b.Action))
	}
	return names
}
