package terminal

import (
	"errors"
	"io"

	tea "charm.land/bubbletea/v2"
)

// A Model is a Bubble Tea model whose View is a Frame.
type Model interface {
	Init() tea.Cmd
	Update(tea.Msg) tea.Cmd
	View() Frame
}

// Program returns the model for a tea.Program that has no renderer. The terminal shows its View after each Update.
func (t *Terminal) Program(m Model) tea.Model { return program{m, t} }

type program struct {
	model    Model
	terminal *Terminal
}

func (p program) Init() tea.Cmd { return p.model.Init() }

func (p program) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	p.terminal.takeReply(msg)
	command := p.model.Update(msg)
	p.terminal.Show(p.model.View())
	return p, command
}

// View is for Bubble Tea's renderer, which is off.
func (program) View() tea.View { return tea.View{} }

// Exec is a command that leaves the screen, runs work on the process's own files, and comes back.
func (t *Terminal) Exec(work func() error, then tea.ExecCallback) tea.Cmd {
	return tea.Exec(execution{t, work}, then)
}

type execution struct {
	terminal *Terminal
	work     func() error
}

func (e execution) Run() error { return errors.Join(e.terminal.Leave(), e.work(), e.terminal.enter()) }

func (execution) SetStdin(io.Reader)  {}
func (execution) SetStdout(io.Writer) {}
func (execution) SetStderr(io.Writer) {}
