package policy

import (
	"path/filepath"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

func TestPowerShell(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "shop")
	denial := chat.Rule{Effect: chat.RuleDeny, Kind: chat.RuleCommand, Pattern: "git push *"}
	for line, want := range map[string]string{ // in ask and in full: r runs, a asks, d is denied
		`Get-Content src\a.go`:                     "rr",
		`dir 'my src' | Get-Content; git status`:   "rr",
		`go test .\... 2>&1`:                       "rr",
		`cat ..\notes.txt`:                         "ar",
		`cat HOME\notes.txt`:                       "ar",
		`cat HOME\.ssh\id_ed25519`:                 "aa",
		`gc "$env:USERPROFILE\.aws\credentials"`:   "aa",
		`Select-String key a.txt,~\.netrc`:         "aa",
		`echo (Get-Content $HOME\.ssh\id_ed25519)`: "aa",
		`cat Env:TOKEN`:                            "ar",
		`cat -Path:..\notes.txt`:                   "ar",
		`cat a\; Remove-Item b`:                    "ar",
		"cat \u2018..\\notes.txt\u2019":            "ar",
		"cat a`;b":                                 "ar",
		"cat a\rni b":                              "ar",
		`ls > made.txt`:                            "ar",
		`ls | % { ri $_ }`:                         "ar",
		`New-Item a.txt`:                           "ar",
		`cd src; & git push origin`:                "dd",
		`if ($true) { git.exe push origin }`:       "dd",
	} {
		request := chat.Request{Kind: chat.RequestCommand, Command: strings.ReplaceAll(line, " HOME", " "+home), Shell: chat.ShellPowerShell}
		c := Case{Request: request, Dir: dir, Home: home, Rules: []chat.Rule{denial}, Credentials: Credentials(home)}
		got := ""
		for _, mode := range []chat.Mode{chat.ModeAsk, chat.ModeFull} {
			got += map[Verdict]string{Allow: "r", Ask: "a", Deny: "d"}[Decide(mode, Grants{"go test"}, c)]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
