//go:build unix

package policy

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A line that parse accepts has to run just those words in a real bash.
func TestParseAgreesWithBash(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	pieces := strings.Split("a|日|1|2|=|:|,|~|*|?|[|]|{|}|#|!|^|$|`|(|)|&|<|>|\\|\\\n|\n|\t| | | |'|'|\"|\"|\"|; p | && p |2>&1|>/dev/null|/|..|E|\"$(cat <<'E'\n|\nE\n)\"", "|")
	random := rand.New(rand.NewPCG(1, 2))
	script := `p() { printf '%s\1' p "$@" >&9; echo >&9; }; exec 9>&1` + "\n"
	var lines, want []string
	for len(lines) < 6000 {
		line := "p "
		for range 1 + random.IntN(9) {
			line += pieces[random.IntN(len(pieces))]
		}
		parsed := parse(line, folder, folder)
		inexact := func(c command) bool {
			return len(c.reads)+len(c.writes) > 0 || c.words[0].text != "p" || slices.ContainsFunc(c.words, func(w word) bool { return w.pattern != "" })
		}
		if !parsed.plain || slices.ContainsFunc(parsed.commands, inexact) {
			continue
		}
		var printed string
		for _, c := range parsed.commands {
			printed += strings.Join(c.texts(), "\x01") + "\x01\n"
		}
		lines, want = append(lines, line), append(want, printed)
		script += "eval '" + strings.ReplaceAll(line, "'", `'\''`) + `' 2>&1; printf '\0'` + "\n"
	}
	bash := exec.Command("bash")
	bash.Dir, bash.Env, bash.Stdin = folder, []string{"PATH=" + folder + ":/usr/bin:/bin", "HOME=" + folder}, strings.NewReader(script)
	out, err := bash.Output()
	got := strings.Split(string(out), "\x00")
	if err != nil || len(got) != len(lines)+1 {
		t.Fatalf("bash ran %d of %d lines: %v", len(got)-1, len(lines), err)
	}
	for i, line := range lines {
		if got[i] != want[i] {
			t.Errorf("%q: bash ran %q, want %q", line, got[i], want[i])
		}
	}
}
