package menu

import (
	"slices"
	"testing"
)

func TestAQuerySpellsANameByItsWords(t *testing.T) {
	for _, c := range []struct {
		query, name string
		want        bool
	}{
		{"voice", "src/invoice.go", true},
		{"srcmain", "src/app/main.go", true},
		{"main.go", "main_test.go", true},
		{"usersv", "UserSvc.java", true},
		{"readme", "README.md", true},
		{"請求", "docs/月次請求書.md", true},
		{"Override", "src/overview/rider.go", false},
		{"alice", "api/list/service.go", false},
		{"tmp", "claude:autocompact", false},
	} {
		if got := spells(c.query, c.name); got != c.want {
			t.Errorf("spells(%q, %q) = %v", c.query, c.name, got)
		}
	}
}

func TestMatchesAreRankedWhateverTheirCase(t *testing.T) {
	names := []string{"docs/README.md", "src/main.go", "readme", "docs/月次請求書.md", "Über.md"}
	for query, want := range map[string][]int{"readme": {2, 0}, "請求.md": {3}, "über": {4}, "mainz": nil} {
		if got := match(query, names, 10, func(name string) bool { return spells(query, name) }); !slices.Equal(got, want) {
			t.Errorf("%q matches %v, want %v", query, got, want)
		}
	}
}
