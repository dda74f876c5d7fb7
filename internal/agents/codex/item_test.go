package codex

import (
	"encoding/json"
	"slices"
	"testing"

	"tasuki/internal/chat"
)

func TestUnwrapShell(t *testing.T) {
	for wrapped, want := range map[string]string{
		`/bin/bash -lc ls`:                          `ls`,
		`/usr/bin/zsh -c 'echo $HOME ~ * {a,b}'`:    `echo $HOME ~ * {a,b}`,
		`/bin/bash -lc "sh -c 'echo \"a\\n\" "'$x'`: `sh -c 'echo "a\n" $x`,
		"/bin/bash -lc 'a \\\n  b\nc'":              "a \\\n  b\nc",
	} {
		if got := unwrapShell(wrapped); got != want {
			t.Errorf("unwrapShell(%q) = %q, want %q", wrapped, got, want)
		}
	}
	for _, kept := range []string{`/project/bash -lc ls`, `/bin/python -c ls`, `/bin/bash -lc ls more`, `/bin/bash -lc 'open`, `/bin/bash -lc $(x)`, ``} {
		if got := unwrapShell(kept); got != kept {
			t.Errorf("unwrapShell(%q) = %q, want it unchanged", kept, got)
		}
	}
}

func toolOf(t *testing.T, wire string) chat.Tool {
	t.Helper()
	var it item
	if err := json.Unmarshal([]byte(wire), &it); err != nil {
		t.Fatal(err)
	}
	tool, _, _ := it.tool(true)
	return tool
}

func TestAPatchNamesEveryPath(t *testing.T) {
	got := toolOf(t, `{"type":"fileChange","changes":[
		{"path":"/p/a","kind":{"type":"update","move_path":"/elsewhere/b"},"diff":"@@ -1 +1 @@\n-1\n+2\n\n\nMoved to: /elsewhere/b"},
		{"path":"/p/c","kind":{"type":"delete"},"diff":"gone\n"}]}`).Changes
	want := []chat.FileChange{{Path: "/p/a"}, {Path: "/elsewhere/b", Diff: "@@ -1 +1 @@\n-1\n+2\n"}, {Path: "/p/c", Diff: "@@ -1 +0,0 @@\n-gone\n"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARejectedMCPCallIsDenied(t *testing.T) {
	got := toolOf(t, `{"type":"mcpToolCall","server":"db","tool":"drop","status":"failed","error":{"message":"user rejected MCP tool call"}}`)
	if got.Name != "db.drop" || got.State != chat.ToolDenied {
		t.Errorf("got %+v, want db.drop denied", got)
	}
}

func TestFailureKinds(t *testing.T) {
	for info, want := range map[string]chat.NoticeKind{
		`{"responseTooManyFailedAttempts":{"httpStatusCode":429}}`: chat.NoticeServerError,
		`{"httpConnectionFailed":{"httpStatusCode":503}}`:          chat.NoticeServerError,
		`{"httpConnectionFailed":{"httpStatusCode":404}}`:          chat.NoticeTurnFailed,
		`{"httpConnectionFailed":{"httpStatusCode":null}}`:         chat.NoticeOffline,
		`"unauthorized"`: chat.NoticeLoggedOut,
		`null`:           chat.NoticeTurnFailed,
	} {
		if got := (turnError{CodexErrorInfo: []byte(info)}).kind(); got != want {
			t.Errorf("%s is %s, want %s", info, got, want)
		}
	}
}
