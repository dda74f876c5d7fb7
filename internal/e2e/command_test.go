//go:build linux

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

var kana = regexp.MustCompile(`\p{Hiragana}`)

func TestWrongUsageGetsOneLineInEitherLanguage(t *testing.T) {
	s := newScene(t)
	for _, c := range []struct{ stdin, args, line string }{
		{"", "", "the chat needs a terminal"},
		{"", "sesions", "did you mean tasuki sessions?"},
		{"", "rnu|Explain it", "did you mean tasuki run?"},
		{"", "list", "did you mean tasuki sessions?"},
		{"", "resume|k3", "did you mean tasuki --resume?"},
		{"", "codex", "did you mean tasuki --agent codex?"},
		{"", "--|sesions", "the chat needs a terminal"},
		{"", "report|the|bug", "the chat needs a terminal"},
		{"", "help|me", `there is no command "me"`},
		{"", "run", "the prompt is empty"},
		{" \n", "run| ", "the prompt is empty"},
		{"", "run|--agnt|x", `"--agnt" (the nearest is --agent)`},
		{"", "run|- a list", "put -- before a prompt"},
		{"", "run|--json=3|hi", "--json takes no value"},
		{"", "run|hi|--agent", "--agent needs a value"},
		{"", "run|--resume||hi", "--resume needs a value"},
		{"", "run|-a|nobody|hi", "choose one of: claude, codex, grok"},
		{"", "run|--mode|yolo|hi", `there is no mode "yolo"`},
		{"", "run|-c|hi", "no session to continue"},
		{"", "run|-c|--worktree|hi", "only one of"},
		{"", "run|-r|../x|hi", "no such session"},
		{"", "run|\x93\xfa", "the prompt is not UTF-8"},
		{"\x7fELF\x00", "run|hi", "NUL byte"},
		{"\x93\xfa\x96\x7b", "run|hi", "not UTF-8"},
		{strings.Repeat("x", chat.MaxPaste+1), "run|hi", "over 32 MB"},
		{"", "export", "usage: tasuki export ID"},
		{"", "export|zz", "no such session"},
		{"", "export|zz|--format|pdf", "use md or json"},
		{"", "import|claude|zz", `starts with "zz"`},
		{"", "completion|tcsh", "bash|zsh|fish"},
	} {
		args := strings.Split(c.args, "|")[:min(len(c.args), strings.Count(c.args, "|")+1)]
		s.Setenv("TASUKI_LANG=en")
		s.refused(s.pipe(c.stdin, args...), 2, c.line)
		s.Setenv("TASUKI_LANG=ja")
		r := s.pipe(c.stdin, args...)
		s.refused(r, 2, "tasuki: ")
		s.equal("the Japanese of "+r.stderr, kana.MatchString(r.stderr) && !strings.Contains(r.stderr, "%!"), true)
	}
	w := s.launch(200, 10, []string{"sesions"})
	w.ended(2)
	w.see("tasuki sessions のことですか")
	_, err := os.Stat(s.store().Dir())
	s.equal("the data folder's being missing", os.IsNotExist(err), true)
}

// Once a program can call a method by its name, as a template does, the linker keeps every method.
func TestTheLinkerCanDropUnusedMethods(t *testing.T) {
	program, err := os.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(program, []byte("reflect.Value.MethodByName")) {
		t.Error("the binary calls methods by name; go build -ldflags=-dumpdep shows why")
	}
}

func TestHelpAndVersionWorkInSpiteOfWrongSettings(t *testing.T) {
	s := newScene(t)
	s.write("config.toml", "a repository's own")
	s.write(".config/tasuki/config.toml", "a repository's own")
	s.Setenv("XDG_CONFIG_HOME=.config")
	s.equal("the sessions", s.tasuki("sessions", "--json"), "[]\n")

	s.settings("\ufeffmode = \"EDITS\"\r\nfalback = [\"codex\"]\r\n")
	s.refused(s.pipe("", "run", "hi"), 2, `config.toml:2: unknown key "falback"; did you mean "fallback"?`)
	s.contains("the version", s.tasuki("--version"), "tasuki ")
	s.contains("the help", s.tasuki("--help"), "Examples:", "doctor", "--worktree")
	s.contains("the help of run", s.tasuki("help", "run"), "| tasuki run", "--json")

	s.settings("language = \"ja\"\nmouze = true")
	s.refused(s.pipe("", "import"), 2, `"mouze" というキーはありません。"mouse"`)
	s.contains("the Japanese help", s.tasuki("export", "-h"), "使い方:", "md (既定) か json\n")
}

func TestCLIsThatCannotStartAndWhatDoctorSaysOfThem(t *testing.T) {
	s := newScene(t)
	s.settings(`
agents.grok.command = "no-such-grok"
agents.gone.command = "~/bin/gone"
agents.broken = { adapter = "claude", command = "sh", args = ["-c", "echo bad key $KEY >&2; exit 1"], env = { KEY = "sk-secret" } }`)
	s.refused(s.pipe("", "run", "-a", "grok", "kept"), 1, "Grok is not installed; install it with npm install -g @xai-official/grok, or choose another with --agent")
	s.equal("the title of the session that keeps the prompt", s.sessions()[0].Title, "kept")
	s.refused(s.pipe("", "run", "-a", "gone", "hi"), 1, s.Home+"/bin/gone")
	s.refused(s.pipe("", "run", "-a", "broken", "hi"), 1, "bad key sk-secret")

	s.must(s.LogOut("codex"))
	s.Setenv("TERM=dumb")
	s.contains("the findings", s.tasuki("--debug", "doctor"), "✓ Claude", "2.1.358 (tested with 2.1.358)", "! Codex", "Login needed", "/login codex",
		"! Grok", "npm install -g @xai-official/grok", "! Broken", "3 sessions in", "→ export TERM=")
	s.lacks("the log", s.debugLog(), "sk-secret")

	s.settings("mode = 3")
	s.Setenv("PATH="+s.Dir, "TASUKI_LANG=ja")
	r := s.pipe("", "doctor")
	s.contains("the findings", r.stdout, "✗ 全体", "✗ 設定", "config.toml:1: ", "! git")
	s.equal("the exit code", r.exit, 1)
}

func (s *scene) debugLog() string {
	s.Helper()
	log, err := os.ReadFile(filepath.Join(s.store().Dir(), "debug.log"))
	s.must(err)
	return string(log)
}

func TestCompletionInBash(t *testing.T) {
	s := newScene(t)
	s.settings(`agents.gone.command = "no-such-command"`)
	s.pipe("", "run", "-a", "gone", "a title")
	id := s.sessions()[0].ID

	s.write("some more/file", "")
	s.write("something", "")

	// The lines are split as bash splits them, at = too.
	for line, want := range map[string]string{
		"tasuki ses": "sessions", "tasuki run --agent go": "gone", "tasuki export " + id[:2]: id, "tasuki -r " + id[:2]: id,
		"tasuki --agent = go": "gone", "tasuki run --mode =": "ask edits plan full", "tasuki --model = a : b --mode p": "plan",
		"tasuki --add-dir so": "some more", "tasuki --add-dir = so": "some more",
	} {
		cmd := s.command()
		cmd.Path, cmd.Args = "/bin/bash", []string{"bash", "-c", `
			PATH=$1:$PATH COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			eval "$(tasuki completion bash)" && __start_tasuki; echo "${COMPREPLY[@]}"`, "bash", filepath.Dir(binary), line}
		out, err := cmd.Output()
		s.must(err)
		s.equal("the completion of "+line, string(out), want+"\n")
	}
}
