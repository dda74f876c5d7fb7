package markdown

import (
	"strings"
	"testing"

	"tasuki/internal/tui/theme"
)

var literals = []string{
	"src/**/*.go", "lib/**/*.ts", "**/*.md", "**/node_modules/**", "docs/**", "*.go", "*_test.go", "test_*", "foo*", "*.*", "a/*/b/*/c",
	"**/build", "*/5", "/*", "*/", "log*.txt", "*.{js,ts}", "**.js", "/api/*",
	`C:\Users\me\.config`, `C:\src\*.go`, `C:\a\_build\#1`, `\\server\share\$x`, `.\.venv\`, `..\(old)\[1]`, `%APPDATA%\*`, `~\.ssh`,
	"__init__.py", "pkg/__pycache__/", "__main__", "pages/_app.tsx", "a_b_c", "_config.yml", "~/a", "~/.b~", "app/[id]/(group)/page.tsx",
	"2*3*4", "a*b", "(a+b)*(c+d)*(e)", "x**2", "2**(n-1)", "a * b * c", "幅*高さ*奥行き", "*args", "**kwargs",
	`$x_1 + y_{2}$`, `$a^*$`, `\(x_{i}\)`, `\[ \frac{a}{b} \]`, `\{1, 2\}`, `$\sum_{i}_{j}$`, `a \\ b`, `\|v\|`, `50\%`,
	`^\d+\.\d*$`, `\<word\>`, `a\|b`, "handlers[kind](event)", "m[i][j](k)", "vec![a](b)", "Vec<std::string>",
}

// Marks vanish in pairs, so each is tried beside each other.
func TestNoCharacterOfAPathAGlobOrAFormulaVanishes(t *testing.T) {
	for _, first := range literals {
		for _, second := range literals {
			for _, line := range []string{"See " + first + " and " + second, "対象は" + first + "と" + second + "です"} {
				if got := plain(Render(line, 200)); got != line {
					t.Errorf("%s\nis drawn as\n%s", line, got)
				}
			}
		}
	}
}

func TestPathsAndFormulasKeepTheirCharactersInAnyBlock(t *testing.T) {
	for source, want := range map[string]string{
		"1. a\n5. b\n8. c":                         "1. a\n5. b\n8. c",
		"1. a\n1. b\n1. c":                         "1. a\n2. b\n3. c",
		"3) a\n2) b\n> - 7. c\n>   9. d":           "3) a\n2) b\n┃ • 7. c\n┃   9. d",
		"|a|b|\n|-|-|\n|`x || y`|end|":             "a      │ b\n───────┼────\nx || y │ end",
		"|`a|b`|c|\n|-|-|\n|``x`|``|`\\|` \\||":    "a|b │ c\n────┼────\nx`| │ | |",
		"|a|b|\n|-|-|\n|1|ls | wc -l|":             "a │ b\n──┼───────────\n1 │ ls | wc -l",
		"$$\na\n+ b\n- c_1\n=\n* d \\\\\n$$\n- e":  "$$\na\n+ b\n- c_1\n=\n* d \\\\\n$$\n• e",
		"\\[\nx\n- y\n\\]":                         "\\[\nx\n- y\n\\]",
		"f(*args, **kwargs) and g(*T, **kw)":       "f(*args, **kwargs) and g(*T, **kw)",
		"In C:\\temp\\\nand on":                    "In C:\\temp\\\nand on",
		"`C:\\a\\` `x|y`\n```\n$$\n- \\. `|`\n```": "C:\\a\\ x|y\n│ $$\n│ - \\. `|`",
		`[it](C:\a\.b)`:                            `it (C:\a\.b)`,
		"\\*not italic\\* \\_x\\_\n\\# a\n1\\. b":  "*not italic* _x_\n# a\n1. b",
	} {
		if got := plain(Render(source, 60)); got != want {
			t.Errorf("%q is drawn as\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestEmphasisStillWorksAroundPaths(t *testing.T) {
	bold, italic := theme.Bold.Paint, theme.Italic.Paint
	for source, want := range map[string]string{
		"**/etc/hosts** and **.env**.":   bold("/etc/hosts") + " and " + bold(".env") + ".",
		"**src/**, **yes**/**no**":       bold("src/") + ", " + bold("yes") + "/" + bold("no"),
		`**C:\a\** is`:                   bold(`C:\a\`) + " is",
		"(**a**)—*b*, _c_: __d e__":      "(" + bold("a") + ")—" + italic("b") + ", " + italic("c") + ": " + bold("d e"),
		"**S**ingle ✅**done** non-**x**": bold("S") + "ingle ✅" + bold("done") + " non-" + bold("x"),
		"***both*** *Done.*":             theme.Italic.And(theme.Bold).Paint("both") + " " + italic("Done."),
		"**_a_** _**b**_":                theme.Bold.And(theme.Italic).Paint("a") + " " + theme.Italic.And(theme.Bold).Paint("b"),
		"*args* and **kwargs**":          italic("args") + " and " + bold("kwargs"),
		"**a\nb**":                       bold("a") + "\n" + bold("b"),
	} {
		if got := strings.Join(Render(source, 80), "\n"); got != want {
			t.Errorf("%q is drawn as %q, want %q", source, got, want)
		}
	}
	if got := plain(Render("**Use src/**/*.go or *.ts** now", 80)); got != "Use src/**/*.go or *.ts now" {
		t.Errorf("a glob in bold is drawn as %q", got)
	}
}
