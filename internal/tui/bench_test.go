package tui

import (
	"context"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/terminal"
)

// BenchmarkKey is one Update and one View, over a screen full of conversation.
func BenchmarkKey(b *testing.B) {
	a := newApp(context.Background(), newManager(b.TempDir(), nil), &terminal.Terminal{}, keymap.New(nil, func(string) string { return "" }))
	session := &scriptedSession{updates: make(chan api.Update), reply: func(api.Command) (api.Reply, error) { return api.Reply{}, nil }}
	a.add(session, api.Snapshot{State: chat.State{Agent: "claude"}, Activity: api.Activity{Access: api.Writing, Trust: api.Trusted}})
	defer a.close()
	reply := chat.Record{Seq: 1, Type: chat.RecordReply, Agent: "claude", Text: strings.Repeat("Some **text** of a reply. ", 400)}
	a.current.receive(api.Snapshot{}, api.Update{Records: []chat.Record{reply}})
	a.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	keys := []tea.Msg{tea.KeyPressMsg{Code: 'a', Text: "a"}, tea.KeyPressMsg{Code: tea.KeyBackspace}}
	a.Update(keys[0])
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		a.Update(keys[i%2])
		a.View()
	}
}
