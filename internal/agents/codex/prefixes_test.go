package codex

import (
	"strings"
	"testing"
)

func TestARuleThatIsComputedMightAllowAnything(t *testing.T) {
	for source, want := range map[string]string{
		`prefix_rule(pattern=["a b", "*"])`:                        `allow a b \* *`,
		`prefix_rule(["rm"], "prompt", match=[["rm", "(a"]])`:      "ask rm *",
		"for p in tools:\n  prefix_rule(pattern=[p])":              "allow *",
		`prefix_rule(pattern=[p], decision="forbidden")`:           "",
		`x = "prefix_rule(pattern=['a'])" # prefix_rule(["b"])`:    "",
		`prefix_rule(pattern=["git", "push"], decision=strictest)`: "allow *",
		`prefix_rule(`: "allow *",
	} {
		var got []string
		for _, rule := range commandRules(source) {
			got = append(got, string(rule.Effect)+" "+rule.Pattern)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
