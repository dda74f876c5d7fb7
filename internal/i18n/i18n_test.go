package i18n

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// messages reads every Text and Plural of the catalogue from its source, so that none can be missed.
func messages(t *testing.T) map[string][]string {
	paths, _ := filepath.Glob("*.go")
	files, found := token.NewFileSet(), map[string][]string{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			literal, ok := node.(*ast.CompositeLit)
			if !ok {
				return true
			}
			if name, named := literal.Type.(*ast.Ident); literal.Type != nil && (!named || name.Name != "Text" && name.Name != "Plural") {
				return true
			}
			for _, element := range literal.Elts {
				if text, ok := element.(*ast.BasicLit); ok {
					form, _ := strconv.Unquote(text.Value)
					at := files.Position(literal.Pos()).String()
					found[at] = append(found[at], form)
				}
			}
			return true
		})
	}
	return found
}

// verbs maps each argument's number to the verb that formats it.
func verbs(form string) map[int]string {
	found, next := map[int]string{}, 1
	for _, m := range regexp.MustCompile(`%(\.\d+)?(?:\[(\d+)\])?(.)`).FindAllStringSubmatch(form, -1) {
		if m[3] == "%" {
			continue
		}
		if m[2] != "" {
			next, _ = strconv.Atoi(m[2])
		}
		found[next] = m[1] + m[3]
		next++
	}
	return found
}

func TestEveryMessageIsInBothLanguagesWithTheSameVerbs(t *testing.T) {
	all := messages(t)
	if len(all) < 300 {
		t.Fatalf("found only %d messages", len(all))
	}
	for at, forms := range all {
		for _, form := range forms {
			if strings.TrimSpace(form) == "" || len(forms) < 2 {
				t.Errorf("%s: a form is empty or missing", at)
			}
			if !maps.Equal(verbs(form), verbs(forms[0])) {
				t.Errorf("%s: %q and %q have different verbs", at, forms[0], form)
			}
		}
	}
}

func TestTheFirstNameGivenSetsTheLanguage(t *testing.T) {
	defer Use("en")
	for names, want := range map[[3]string]Language{
		{"en", "ja", "ja_JP.UTF-8"}: English,
		{"", "ja", "en_US.UTF-8"}:   Japanese,
		{"", "", "ja_JP.UTF-8"}:     Japanese,
		{"", "", "de_DE.UTF-8"}:     English,
	} {
		Use(names[:]...)
		if Current() != want {
			t.Errorf("%q gave %s", names, Current())
		}
	}
}

func ExamplePlural() {
	fmt.Println(FileCount.F(1), "/", FileCount.F(6))
	// Output: 1 file / 6 files
}
