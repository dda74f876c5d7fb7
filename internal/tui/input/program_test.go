package input

import (
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// program is a real Bubble Tea program behind a Reader, which shows what it has been sent.
type program struct {
	reader *Reader
	seen   []string
}

func runProgram() int {
	reader := New(os.Stdin)
	if _, err := tea.NewProgram(&program{reader: reader}, tea.WithInput(reader), tea.WithFilter(reader.Filter), tea.WithFPS(120)).Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func summary(paste PasteMsg) string {
	if paste.TooLarge {
		return "refused"
	}
	return fmt.Sprintf("paste(%d,%x)", len(paste.Text), crc32.ChecksumIEEE([]byte(paste.Text)))
}

func (p *program) Init() tea.Cmd { return nil }

func (p *program) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case PasteMsg:
		p.seen = append(p.seen, summary(msg))
	case tea.ResumeMsg:
		p.seen = append(p.seen, "resumed")
	case string:
		p.seen = append(p.seen, msg)
	case tea.KeyPressMsg:
		switch msg.String() {
		case "ctrl+d":
			return p, tea.Quit
		case "ctrl+z":
			return p, tea.Suspend
		case "ctrl+l":
			p.seen = nil
		case "ctrl+g":
			child := exec.Command("/bin/sh", "-c", `test -t 0 && echo child && read line && test "$line" = hello`)
			child.Stdin = os.Stdin
			return p, tea.ExecProcess(child, func(err error) tea.Msg { return fmt.Sprintf("child(%v)", err) })
		default:
			p.seen = append(p.seen, msg.String())
		}
	}
	return p, nil
}

func (p *program) View() tea.View {
	view := tea.NewView("seen[" + strings.Join(p.seen, " ") + "]")
	view.AltScreen = true
	return view
}
