package keymap

import (
	"errors"
	"slices"
	"strings"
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
	names, all := Names(), map[string][]string{}
	for i, b := range Defaults() {
		if slices.Index(names, string(b.Action)) != i {
			t.Errorf("%s has two rows", b.Action)
		}
		all[string(b.Action)] = b.Keys()
	}
	for action := range all {
		if err := Check(all, action); err != nil {
			t.Errorf("the settings would refuse the default of %s: %v", action, err)
		}
	}
}

func TestAKeyHasTheNameOfItsPress(t *testing.T) {
	for name, press := range map[string]tea.KeyPressMsg{
		"f":            {Code: 'f', Text: "f"},
		" ":            {Code: tea.KeySpace, Text: " "},
		"Alt+F12":      {Code: tea.KeyF12, Mod: tea.ModAlt},
		"shift+ctrl+s": {Code: 's', Mod: tea.ModCtrl | tea.ModShift},
		"alt+ctrl++":   {Code: '+', Mod: tea.ModCtrl | tea.ModAlt},
		"shift+n":      {Code: 'n', Mod: tea.ModShift, Text: "N"},
	} {
		if key, valid := parseKey(name); !valid || key != press.String() {
			t.Errorf("%q is %q (valid: %v), and its press is %q", name, key, valid, press)
		}
	}
	for _, name := range []string{"", "control+a", "ctrl+", "ctrl+ctrl+a", "return", "f99", "shift+1", "sctrl+pace"} {
		if key, valid := parseKey(name); valid {
			t.Errorf("%q is taken for %q", name, key)
		}
	}
}

func TestKeysThatCannotWorkAreRefusedWithTheCause(t *testing.T) {
	for _, c := range []struct {
		custom map[string][]string
		cause  string
	}{
		{map[string][]string{"newline": {"enter"}}, `"enter" is the only key that sends`},
		{map[string][]string{"queue": {"Enter"}}, `"Enter" is the only key that sends`},
		{map[string][]string{"newline": {"enter"}, "send": {"ctrl+s", "enter"}}, `"enter" is given to both send and newline`},
		{map[string][]string{"queue": {"q"}}, "could then not be typed"},
		{map[string][]string{"yank": {"shift+y"}}, "could then not be typed"},
		{map[string][]string{"mode": {"space"}}, "could then not be typed"},
		{map[string][]string{"next": {"j"}}, "could then not be typed"},
		{map[string][]string{"queue": {"hyper+q"}}, "not the name of a key"},
		{map[string][]string{"newline": {"enter"}, "send": {"ctrl+enter"}}, ""},
		{map[string][]string{"next_block": {"j"}, "next_hunk": {"J"}}, ""},
		{map[string][]string{"find": {"ctrl+b"}, "left": {"ctrl+b"}}, ""},
	} {
		var causes []string
		for action := range c.custom {
			if err := Check(c.custom, action); err != nil {
				causes = append(causes, err.Error())
			}
		}
		if len(causes) != min(len(c.cause), 1) || !strings.Contains(strings.Join(causes, ""), c.cause) {
			t.Errorf("%v gave %q, want %q", c.custom, causes, c.cause)
		}
	}
}

func TestTheUsersKeyIsTakenFromADefaultThatWouldHideIt(t *testing.T) {
	m := New(map[string][]string{"yank": {"ctrl+s"}, "redraw": {"ctrl+k"}, "line_start": {"home"}}, inside())
	for press, want := range map[tea.KeyPressMsg][]Action{
		{Code: 's', Mod: tea.ModCtrl}: {Yank},
		{Code: 'k', Mod: tea.ModCtrl}: {Redraw},
		{Code: tea.KeyHome}:           {Top, LineStart},
	} {
		var got []Action
		for _, action := range m.Match(press, InChat, InText, Anywhere) {
			got = append(got, action)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s stands for %v, want %v", press, got, want)
		}
	}
	if name := m.Name(Steer); name != "/steer …" {
		t.Errorf("the hint for steering is %q", name)
	}
}

func TestAKeyOfTheChatStaysWithItsDefaultInDialogs(t *testing.T) {
	custom := map[string][]string{"interrupt": {"esc", "ctrl+c"}}
	var got []Action
	for _, action := range New(custom, inside()).Match(tea.KeyPressMsg{Code: 'c', Mod: tea.ModCtrl}, InDialog, InText, Anywhere) {
		got = append(got, action)
	}
	if !slices.Equal(got, []Action{Cancel}) {
		t.Errorf("Ctrl+C stands for %v in a dialog", got)
	}
	custom["cancel"] = []string{"ctrl+c"}
	if err := errors.Join(Check(custom, "interrupt"), Check(custom, "cancel")); err != nil {
		t.Error(err)
	}
}

func TestTheUsersKeysGoAheadOfTheDefaults(t *testing.T) {
	m := New(map[string][]string{"queue": {"Ctrl+R"}, "send": {}}, inside())
	var got []Action
	for _, action := range m.Match(tea.KeyPressMsg{Code: 'r', Mod: tea.ModCtrl}, InDialog, InChat) {
		got = append(got, action)
	}
	if !slices.Equal(got, []Action{Rename, Queue}) {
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
