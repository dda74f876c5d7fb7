package keymap

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tasuki/internal/i18n"
)

// withCustom returns the bindings that the user has changed, and the others without the keys that those have taken.
func withCustom(custom map[string][]string) (own, others []Binding) {
	for _, b := range Defaults() {
		names, changed := custom[string(b.Action)]
		if !changed {
			others = append(others, b)
			continue
		}
		b.Unbind()
		for _, name := range names {
			if key, valid := parseKey(name); valid {
				b.SetKeys(append(b.Keys(), key)...)
			}
		}
		own = append(own, b)
	}
	for i, b := range others {
		others[i].SetKeys(slices.DeleteFunc(b.Keys(), func(key string) bool { return rival(own, b, key) != "" })...)
	}
	return own, others
}

// rival returns the action among the bindings that has a key which b cannot share with it, or "".
func rival(bindings []Binding, b Binding, key string) Action {
	for _, other := range bindings {
		if other.Action == b.Action || !slices.Contains(other.Keys(), key) {
			continue
		}
		bothAtDraft := b.alwaysAppliesAtDraft() && other.alwaysAppliesAtDraft()
		// An action of the chat comes first at the draft in any case, and b keeps the key for dialogs.
		keptForDialogs := other.Scope == InChat && b.Scope != InChat && slices.Contains(defaultKeys(b.Action), key)
		if bothAtDraft && !keptForDialogs {
			return other.Action
		}
	}
	return ""
}

func defaultKeys(action Action) []string {
	defaults := Defaults()
	return defaults[slices.IndexFunc(defaults, func(b Binding) bool { return b.Action == action })].Keys()
}

// conditional has the actions of the chat that apply only at times, as on an empty draft. Otherwise they pass their key on.
var conditional = []Action{Answer, Find, Top, Bottom, Quit, PassOpinion, PullFeedback, ShowKeys}

func (b Binding) alwaysAppliesAtDraft() bool {
	atDraft := b.Scope == InChat || b.Scope == InText || b.Scope == Anywhere
	return atDraft && !slices.Contains(conditional, b.Action)
}

// appliesWhileTyping reports whether the binding would take a character away from a text.
func (b Binding) appliesWhileTyping() bool {
	withoutText := []Action{ShowKeys, Toggle, Preview, SignIn}
	return b.Scope != InTranscript && b.Scope != InReview && !slices.Contains(withoutText, b.Action)
}

// Check says why the keys that the settings give to an action cannot work. The action has to be one of Names, and in custom.
func Check(custom map[string][]string, action string) error {
	own, others := withCustom(custom)
	at := slices.IndexFunc(own, func(b Binding) bool { return b.Action == Action(action) })
	b := own[at]
	nothingSends := slices.ContainsFunc(others, func(b Binding) bool { return b.Action == Send && len(b.Keys()) == 0 })
	for _, name := range custom[action] {
		key, valid := parseKey(name)
		earlier := rival(own[:at], b, key) // Of two that clash, only the later is refused.
		switch {
		case !valid:
			return i18n.SettingsKeyName.Err(name)
		case b.appliesWhileTyping() && (key == "space" || isCharacter(key)):
			return i18n.SettingsKeyIsText.Err(name, action)
		case earlier != "":
			return i18n.SettingsKeyTwice.Err(name, earlier, action)
		case nothingSends && rival(Defaults(), b, key) == Send:
			return i18n.SettingsKeySends.Err(name)
		}
	}
	return nil
}

// modifiers is in Bubble Tea's order.
var modifiers = []string{"ctrl+", "alt+", "shift+", "super+"}

// parseKey returns the name that Bubble Tea gives to the press of a key in the settings, and whether there is such a key.
func parseKey(name string) (key string, valid bool) {
	if name == " " {
		return "space", true
	}
	if isCharacter(name) { // A letter by itself keeps its case, as n and N differ.
		return name, true
	}
	base, held := strings.ToLower(name), ""
	for _, modifier := range modifiers {
		if before, after, found := strings.Cut(base, modifier); found && (before == "" || strings.HasSuffix(before, "+")) {
			base, held = before+after, held+modifier
		}
	}
	if held == "shift+" && isCharacter(base) { // It arrives as the character that it types, which is known only for a letter.
		upper := strings.ToUpper(base)
		return upper, upper != base
	}
	return held + base, isCharacter(base) || isNamedKey(base)
}

func isCharacter(name string) bool {
	r, size := utf8.DecodeRuneInString(name)
	return size > 0 && size == len(name) && unicode.IsGraphic(r)
}

func isNamedKey(name string) bool {
	if digits, found := strings.CutPrefix(name, "f"); found {
		number, err := strconv.Atoi(digits)
		return err == nil && number >= 1 && number <= 24
	}
	return slices.Contains(strings.Fields("enter tab esc space backspace delete insert up down left right home end pgup pgdown"), name)
}
