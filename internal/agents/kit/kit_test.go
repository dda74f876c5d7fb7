package kit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

// piece reads "agent kind name path [text] [flags]".
func piece(spec string) Piece {
	f := strings.Fields(spec)
	p := Piece{Agent: f[0], Kind: Kind(f[1]), Name: f[2], Path: f[3], Real: f[3], Text: f[3], Server: &Server{Command: f[3]}}
	for _, more := range f[4:] {
		switch key, value, _ := strings.Cut(more, "="); key {
		case "text":
			p.Text = strings.ReplaceAll(value, "|", "\n")
		case "project":
			p.Project = "/p"
		}
		p.Borrowed, p.Unloaded = p.Borrowed || more == "borrowed", p.Unloaded || more == "unloaded"
	}
	return p
}

func TestWhatAnAgentLacks(t *testing.T) {
	all := Sharing{Files: true, Servers: []string{"a:db"}}
	for name, c := range map[string]struct {
		pieces      []string
		sharing     Sharing
		given, left string
	}{
		"another's":          {[]string{"a instructions A /a", "a skill s /s", "a command c /c", "a server db /db", "a hook Stop /h"}, all, "/a /s /c /db", "/h"},
		"with no consent":    {[]string{"a instructions A /a", "a command c /c", "a server db /db"}, Sharing{}, "", "/a /c /db"},
		"a project's server": {[]string{"a server db /db project"}, all, "", "/db"},
		"its own, unloaded":  {[]string{"b instructions B /b unloaded", "b server db /db unloaded", "b skill s /s"}, Sharing{}, "/b /db", ""},
		"what it borrows":    {[]string{"a instructions A /a", "a hook Stop /h", "b instructions A /a borrowed", "b hook Stop /h borrowed"}, all, "", ""},
		"borrowed, ignored":  {[]string{"a instructions A /a", "b instructions A /a borrowed unloaded", "c skill s /s borrowed"}, all, "/a", ""},
		"the same text":      {[]string{"a instructions A /a text=y", "c instructions C /c text=z", "d instructions D /d text=z", "b instructions B /b text=x|y"}, all, "/c", ""},
		"a part of a line":   {[]string{"a instructions A /a text=tabs", "b instructions B /b text=no-tabs"}, all, "/a", ""},
		"one name":           {[]string{"a command Fix /1", "c skill fix /2 project", "a skill s /3", "b command s /4"}, all, "/2", ""},
		"one program":        {[]string{"c server postgres /db", "a server db /db", "c server other /db"}, all, "/db", ""},
		"the project last":   {[]string{"a instructions A /p project", "c instructions C /u"}, all, "/u /p", ""},
		"too much":           {[]string{"a instructions A /1 text=" + strings.Repeat("x", MaxInstructions-1), "a instructions A /2 text=yy"}, all, "/1", "/2"},
	} {
		k := Kit{Takers: []string{"b"}}
		for _, spec := range c.pieces {
			k.Pieces = append(k.Pieces, piece(spec))
		}
		given, left := k.For("b", c.sharing)
		if paths(given) != c.given || paths(left) != c.left {
			t.Errorf("%s: given %q and left %q, want %q and %q", name, paths(given), paths(left), c.given, c.left)
		}
	}
	given, left := Kit{Pieces: []Piece{piece("a skill s /s"), piece("a command c /c")}}.For("plain", all)
	if _, found := Find(given, "C"); !found || paths(left) != "/s" {
		t.Errorf("an agent that takes no kit is given %q, and %q is left", paths(given), paths(left))
	}
}

func paths(pieces []Piece) string {
	var all []string
	for _, p := range pieces {
		all = append(all, p.Path)
	}
	return strings.Join(all, " ")
}

func TestExpand(t *testing.T) {
	for _, c := range []struct{ text, names, arguments, want string }{
		{"Fix $ARGUMENTS.", "", " 412  now ", "Fix 412  now."},
		{"Fix $ARGUMENTS.", "", "", "Fix ."},
		{"Fix it.", "", "412", "Fix it.\n\nARGUMENTS: 412"},
		{"$1 by $2, not $3", "", `412 "next week"`, "412 by next week, not $3"},
		{"$0 by $1", "", "412　明日", "412 by 明日"},
		{"$ARGUMENTS[1] $ARGUMENTS[0]", "", "a b", "b a"},
		{"$who to $where$rest", "who where rest", "Ann 'New York'", "Ann to New York"},
		{"$TITLE in $FILE, $1", "", `FILE=a.go TITLE="two words" x=1`, "two words in a.go, x=1"},
		{`$5.00, $HOME, \$1, \$ARGUMENTS, \$PATH`, "", "x", "$5.00, $HOME, $1, $ARGUMENTS, \\$PATH\n\nARGUMENTS: x"},
		{"Set $1 in $FILE", "", "F=1 FILE=a.go", "Set F=1 in a.go"},
		{"Run $1: $ARGUMENTS", "", "A=1 make", "Run A=1: A=1 make"},
		{"$1 $2", "", "$2 don't", "$2 don't"},
		{"$1", "", "!`ls`", "!`ls`"},
		{"Status: !`git status`, see @a.go", "", "", "Status: (run `git status` first, and take its output as standing here), see @a.go"},
	} {
		if got := (Piece{Kind: KindCommand, Text: c.text, Arguments: strings.Fields(c.names)}).Expand(c.arguments); got != c.want {
			t.Errorf("%q with %q: got %q, want %q", c.text, c.arguments, got, c.want)
		}
	}
}

func TestADefinitionShowsNoSecret(t *testing.T) {
	server := Server{Command: "secret", Args: []string{"secret"}, Env: map[string]string{"KEY": "secret"}, URL: "secret"}
	var shown bytes.Buffer
	for _, value := range []any{server, &server, Piece{Server: &server}, Kit{Pieces: []Piece{{Server: &server}}}} {
		fmt.Fprintf(&shown, "%v %+v %#v %s\n", value, value, value, value)
		if err := json.NewEncoder(&shown).Encode(value); err != nil {
			t.Error(err)
		}
		slog.New(slog.NewTextHandler(&shown, nil)).Info("", "value", value)
	}
	if strings.Contains(shown.String(), "secret") {
		t.Error(shown.String())
	}
}
