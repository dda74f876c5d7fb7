// Package keymap is the one table behind the keys, the hints, /help and
// docs/keys.md. It says which action a key stands for, and carries none out.
package keymap

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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

// New returns the table with the user's keys, which go ahead of any default that they clash with.
func New(custom map[string][]string, getenv func(string) string) *Map {
	var own, others []Binding
	for _, b := range Defaults() {
		keys, changed := custom[string(b.Action)]
		if !changed {
			others = append(others, b)
			continue
		}
		b.Unbind()
		for _, name := range keys {
			if utf8.RuneCountInString(name) > 1 { // A letter by itself keeps its case, as n and N differ.
				name = strings.ToLower(name)
			}
			b.SetKeys(append(b.Keys(), name)...)
		}
		own = append(own, b)
	}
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

// IsKey reports whether a name in the settings is one that a key press can have.
func IsKey(name string) bool {
	name = strings.ToLower(name)
	for _, modifier := range []string{"ctrl+", "alt+", "shift+", "super+"} { // This is Bubble Tea's order.
		name = strings.TrimPrefix(name, modifier)
	}
	if digits, found := strings.CutPrefix(name, "f"); found && digits != "" {
		number, err := strconv.Atoi(digits)
		return err == nil && number >= 1 && number <= 24
	}
	named := strings.Fields("enter tab esc space backspace delete insert up down left right home end pgup pgdown")
	return utf8.RuneCountInString(name) == 1 || slices.Contains(named, name)
}
