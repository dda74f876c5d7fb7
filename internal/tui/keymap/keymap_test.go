package keymap

import (
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func inside(variables ...string) func(string) string {
	return func(name string) string {
		if slices.Contains(variables, name) {
			return "0"
		}
		return ""
	}
}

func TestEachActionHasOneRowAndKeysThatTheSettingsTake(t *testing.T) {
	names := Names()
	for i, b := range Defaults() {
		if slices.Index(names, string(b.Action)) != i {
			t.Errorf("%s has two rows", b.Action)
		}
		for _, key := range b.Keys() {
			if !IsKey(key) {
				t.Errorf("%s: the settings would refuse %q", b.Action, key)
			}
		}
	}
	for key, want := range map[string]bool{"f": true, "Alt+F12": true, "": false, "control+a": false, "ctrl+": false, "return": false, "f99": false, "shift+ctrl+a": false} {
		if IsKey(key) != want {
			t.Errorf("IsKey(%q) is not %v", key, want)
		}
	}
}

func TestTheUsersKeysGoAheadOfTheDefaults(t *testing.T) {
	m := New(map[string][]string{"queue": {"Ctrl+R"}, "send": {}}, inside())
	var got []Action
	for _, action := range m.Match(tea.KeyPressMsg{Code: 'r', Mod: tea.ModCtrl}, InDialog, InChat) {
		got = append(got, action)
	}
	if !slices.Equal(got, []Action{Rename, Queue, SearchInput}) {
		t.Errorf("Ctrl+R stands for %v", got)
	}
	if name := m.Name(Send); name != "" {
		t.Errorf("an action without keys is named %q", name)
	}
}

func TestEveryActionCanBeReachedInsideAMultiplexer(t *testing.T) {
	m := New(nil, inside("ZELLIJ", "TMUX", "STY"))
	for _, b := range Defaults() {
		if name := m.Name(b.Action); name == "" || slices.Contains(m.taken, name) {
			t.Errorf("%s is reached by %q", b.Action, name)
		}
	}
	if inZellij, inTmux := m.Name(Queue), New(nil, inside("TMUX")).Name(Queue); inZellij != "/queue" || inTmux != "ctrl+q" {
		t.Errorf("the queue is %q in zellij and %q in tmux", inZellij, inTmux)
	}
}
