package menu

import "testing"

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
