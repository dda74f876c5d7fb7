package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func loadSettings(t *testing.T, text string) (Settings, error) {
	path := filepath.Join(t.TempDir(), File)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	defer func() { same(t, "the file", string(must(os.ReadFile(path))), text) }()
	return Load(path, Known{
		Adapters: []string{"claude", "codex", "grok"},
		Actions:  []string{"send", "newline", "up", "remove", "mode"},
		CheckKeys: func(bound map[string][]string, action string) error {
			if slices.Contains(bound[action], "hyper+q") {
				return i18n.SettingsKeyName.Err("hyper+q")
			}
			return nil
		},
		CheckPattern: workspace.CheckCopyPattern,
	})
}

func TestSettings(t *testing.T) {
	const text = `agent = "Work"
mode = "EDITS"
language = "ja"
chip_chars = 80
mouse = false
ambiguous_width = "Wide"
notify = "bell"
idle_minutes = 3
fallback = ["Codex", "opencode"]
worktree_copy = [".env"]

[keys]
send = ["ctrl+s"]
newline = []

[agents.opencode]
command = "opencode"
args = ["acp"]

[agents.WORK]
adapter = "Claude"
env = { CLAUDE_CONFIG_DIR = "/work", A = "b=c" }

[agents.codex]
command = "/opt/codex"
`
	want := Settings{
		Agent: "work", Mode: chat.ModeEdits, Language: "ja", ChipChars: 80, Width: WidthWide, Notify: NotifyBell, IdleMinutes: 3,
		Fallback: []string{"codex", "opencode"}, WorktreeCopy: []string{".env"},
		Keys: map[string][]string{"send": {"ctrl+s"}, "newline": {}},
		Agents: []AgentSettings{
			{Name: "codex", Adapter: "codex", Command: "/opt/codex"},
			{Name: "opencode", Adapter: GenericAdapter, Command: "opencode", Args: []string{"acp"}},
			{Name: "work", Adapter: "claude", Env: []string{"A=b=c", "CLAUDE_CONFIG_DIR=/work"}},
		},
	}
	same(t, "clean", must(loadSettings(t, text)), want)
	same(t, "BOM and CRLF", must(loadSettings(t, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))), want)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		same(t, "UTF-16", must(loadSettings(t, must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)))), want)
	}
	same(t, "empty", must(loadSettings(t, "")), Defaults())
	same(t, "missing", must(Load(filepath.Join(t.TempDir(), File), Known{})), Defaults())
	_, err := Load(t.TempDir(), Known{})
	same(t, "a folder in its place is unreadable", store.IsUnreadable(err), true)
}

func TestAMistakeInSettingsIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"# note\n\nagnet = 'codex'":                   `:3: unknown key "agnet"; did you mean "agent"?`,
		"idle = 3":                                    `:1: unknown key "idle"; did you mean "idle_minutes"?`,
		"agent = 'cluade'":                            `:1: agent cannot be "cluade"; did you mean "claude"? It takes: claude, codex, grok`,
		"\r\nmode = 'edit'":                           `:2: mode cannot be "edit"; did you mean "edits"?`,
		"mode = 'Full'":                               `:1: mode cannot be "full" here`,
		"fallback = ['gork']":                         `did you mean "grok"?`,
		"fallback = 'codex'":                          `:1: fallback must be a list`,
		"worktree_copy = [1]":                         `:1: worktree_copy must be a list`,
		"mouse = 'no'":                                `:1: mouse must be true or false`,
		"ambiguous_width = 'double'":                  `:1: ambiguous_width cannot be "double"`,
		"chip_chars = -1":                             `:1: chip_chars must be a whole number from 1 to`,
		"keys = 3":                                    `:1: keys must be a table`,
		"[keys]\nsned = ['a']":                        `:2: unknown key "keys.sned"; did you mean "send"?`,
		"[keys]\nsend = ['hyper+q']":                  `:2: "hyper+q" is not the name of a key`,
		"[agents.grok]\n\ncomand = 'x'":               `:3: unknown key "agents.grok.comand"; did you mean "command"?`,
		"\nagents.grok = { adapter = 'codx' }":        `:2: agents.grok.adapter cannot be "codx"; did you mean "codex"?`,
		"\n[agents.mine]\nargs = []":                  `:2: agents.mine needs a command`,
		"[agents.'../x']\ncommand = 'x'":              `:1: "../x" cannot name an agent`,
		"[agents.grok]\n[agents.GROK]":                `:1: "grok" cannot name an agent`,
		"[agents.grok.env]\nPORT = 80":                `:2: agents.grok.env.PORT must be text`,
		"[agents.grok.env]\n'A=B' = 'c'":              `:2: "A=B" cannot name an environment variable`,
		"\n[[agents]]\nname = 'x'":                    `:2: agents must be a table`,
		"mouse = true\nagent = codex":                 `:2: this is not valid TOML`,
		"mouse = true\nmouse = false":                 `:2: this is not valid TOML`,
		"[agents.grok]\ncommand = 'x'\nmode = 'plan'": `:3: "mode" does not belong below [agents.grok]; move it above the first table`,
		"[keys]\nvim = true":                          `:2: "vim" does not belong below [keys]; move it above`,
		"[agents.grok]\nfallback = ['codex']":         `:2: "fallback" does not belong below [agents.grok]; move it above`,
		"[worktree_setup]\nvim = true":                `:2: "vim" does not belong below [worktree_setup]; move it above`,
		"[keys]\nmode = 'edits'":                      `if you mean the setting "mode", move it above`,
		"send = ['ctrl+s']":                           `:1: "send" belongs below [keys]`,
		"model = 'opus'":                              `:1: "model" belongs below [agents.NAME]`,
		"agent = 'someone'":                           `:1: agent cannot be "someone"; it takes: claude, codex, grok`,
		"\nworktree_copy = ['.env', '[']":             `:2: "[" is not a pattern`,
		"worktree_copy = ['**/a[b']":                  `:1: "**/a[b" is not a pattern`,
		"worktree_copy = ['../.env']":                 `:1: "../.env" is not a pattern`,
		"notify_command = 'whoami --help'":            `:1: notify_command: there is no program "whoami --help"; to pass arguments, write a list`,
		"notify_command = ['whoami --help']":          `:1: notify_command: there is no program`,
	} {
		settings, err := loadSettings(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || settings.Mode != chat.ModeAsk {
			t.Errorf("%q gave mode %s and %v\nwant %s", text, settings.Mode, err, want)
		}
	}
}

func TestEveryMistakeIsNamedInTheFilesOwnLanguage(t *testing.T) {
	settings, err := loadSettings(t, "typo = 1\nlanguage = 'ja'\nmouse = 1")
	i18n.Use(settings.Language)
	defer i18n.Use(string(i18n.English))
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], `:1: "typo" というキーはありません`) || !strings.HasSuffix(lines[1], ":3: mouse には true か false を指定してください") {
		t.Fatal(err)
	}
}

func TestACharacterThatLooksPlainIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"agent\u00a0= 'codex'": "U+00A0", "mouse = true\nagent =\u00a0'codex'": ":2: TOML does not take the character U+00A0",
		"\u3000agent = 'codex'": "U+3000", "agent = “codex”": "U+201C", "agent = 'é'\u00a0": "U+00A0", "agent ＝ 'codex'": "U+FF1D",
	} {
		if err := parseTOML("config.toml", []byte(text)).doc.err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestANameInFullWidthIsTheSameName(t *testing.T) {
	names := []string{"claude", "codex"}
	if got := parseTOML("config.toml", []byte("agent = 'ｃｏｄｅｘ'")).name("agent", names...); got != "codex" {
		t.Errorf("the agent is %q", got)
	}
	if got := Nearest("ｃｏｄｅｋｓ", names); got != "codex" {
		t.Errorf("the suggestion is %q", got)
	}
}

func TestOnlyANearNameIsSuggested(t *testing.T) {
	names := []string{"up", "remove", "send", "idle_minutes", "grok", "fallback"}
	for word, want := range map[string]string{
		"sned": "send", "idle": "idle_minutes", "fall_backs": "fallback", "remove_row": "remove",
		"take_over": "", "vim": "", "gemini": "", "update": "", "s": "", "": "",
	} {
		same(t, word, Nearest(word, names), want)
	}
	if _, err := loadSettings(t, "[keys]\ntake_over = ['ctrl+t']"); err == nil || !strings.HasSuffix(err.Error(), `unknown key "keys.take_over"`) {
		t.Errorf("got %v", err)
	}
}

func TestANotifyCommandMayHaveASpaceInItsPath(t *testing.T) {
	program := filepath.Join(t.TempDir(), "tell me.exe")
	if err := os.WriteFile(program, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	same(t, "the command", must(loadSettings(t, "notify_command = '"+program+"'")).NotifyCommand, []string{program})
	const unmounted = "/Volumes/My Disk/notify"
	same(t, "one that is missing", must(loadSettings(t, "notify_command = '"+unmounted+"'")).NotifyCommand, []string{unmounted})
}
