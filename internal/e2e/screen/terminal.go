//go:build unix

package screen

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// maxAnswers is how many answers wait for a program that is not reading.
const maxAnswers = 1024

// A terminal is the emulator, with what a current terminal does beyond it.
type terminal struct {
	emulator *vt.Emulator
	output   []byte
	inOSC    bool

	modes            map[ansi.Mode]bool
	keyboard         map[bool][]int // The alternate screen (true) and the main one each have a stack of Kitty flags.
	otherKeys        bool           // The program has turned on xterm's modifyOtherKeys.
	title, clipboard string
	bells            int
}

func newTerminal(cols, rows int, options []Option, program io.Writer) *terminal {
	e := vt.NewEmulator(cols, rows)
	t := &terminal{emulator: e, modes: map[ansi.Mode]bool{}, keyboard: map[bool][]int{}}
	if slices.Contains(options, Light) {
		e.SetDefaultBackgroundColor(color.White)
		e.SetDefaultForegroundColor(color.Black)
	}
	if slices.Contains(options, Silent) {
		program = io.Discard
	}
	go forwardAnswers(e, program)

	// The emulator reports a mode as supported once it has been set or reset.
	_, _ = e.WriteString(ansi.ResetModeUnicodeCore)
	if !slices.Contains(options, Legacy) {
		_, _ = e.WriteString(ansi.ResetModeSynchronizedOutput)
		t.handleKittyKeyboard()
	}
	e.SetCallbacks(vt.Callbacks{
		Bell:        func() { t.bells++ },
		EnableMode:  func(mode ansi.Mode) { t.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { delete(t.modes, mode) },
	})
	e.RegisterCsiHandler(ansi.Command('>', 0, 'm'), func(params ansi.Params) bool {
		t.otherKeys = param(params, 0, 0) == 4 && param(params, 1, 0) > 0
		return true
	})
	// A frame drawn for the size before a resize may set margins outside the screen, on which the emulator panics.
	e.RegisterCsiHandler('r', func(params ansi.Params) bool {
		if param(params, 1, 0) > e.Height() {
			params[1] = ansi.Param(e.Height())
		}
		return false
	})
	t.handleTitleAndClipboard()
	return t
}

// forwardAnswers passes on the emulator's answers to queries, without ever blocking the emulator.
func forwardAnswers(emulator io.Reader, program io.Writer) {
	answers := make(chan []byte, maxAnswers)
	defer close(answers)
	go func() {
		for answer := range answers {
			_, _ = program.Write(answer) // It may have exited.
		}
	}()
	for buffer := make([]byte, 1024); ; {
		n, err := emulator.Read(buffer)
		if err != nil {
			return
		}
		select {
		case answers <- bytes.Clone(buffer[:n]):
		default:
		}
	}
}

// stopAnswering closes the pipe alone, since the emulator's Close races with its Read.
func (t *terminal) stopAnswering() { t.emulator.InputPipe().(io.Closer).Close() }

func param(params ansi.Params, i, fallback int) int {
	value, _, _ := params.Param(i, fallback)
	return value
}

func (t *terminal) handleKittyKeyboard() {
	handle := func(prefix byte, change func(stack []int, params ansi.Params) []int) {
		t.emulator.RegisterCsiHandler(ansi.Command(prefix, 0, 'u'), func(params ansi.Params) bool {
			alt := t.emulator.IsAltScreen()
			t.keyboard[alt] = change(t.keyboard[alt], params)
			return true
		})
	}
	pop := func(stack []int, n int) []int { return stack[:max(len(stack)-n, 0)] }
	handle('>', func(stack []int, p ansi.Params) []int { return append(stack, param(p, 0, 0)) })
	handle('<', func(stack []int, p ansi.Params) []int { return pop(stack, param(p, 0, 1)) })
	handle('=', func(stack []int, p ansi.Params) []int { return append(pop(stack, 1), param(p, 0, 0)) })
	handle('?', func(stack []int, _ ansi.Params) []int {
		t.emulator.SendText(fmt.Sprintf("\x1b[?%du", t.kittyFlags()))
		return stack
	})
}

func (t *terminal) kittyFlags() int {
	if stack := t.keyboard[t.emulator.IsAltScreen()]; len(stack) > 0 {
		return stack[len(stack)-1]
	}
	return 0
}

func (t *terminal) handleTitleAndClipboard() {
	for _, command := range []int{0, 2} {
		t.emulator.RegisterOscHandler(command, func(data []byte) bool {
			_, title, _ := bytes.Cut(data, []byte(";"))
			t.title = restoreTerminators(string(title))
			return true
		})
	}
	t.emulator.RegisterOscHandler(52, func(data []byte) bool {
		if text, err := base64.StdEncoding.AppendDecode(nil, data[bytes.LastIndexByte(data, ';')+1:]); err == nil {
			t.clipboard = string(text)
		}
		return true
	})
}

// The emulator ends an OSC string at the byte 0x9c even inside a character such
// as 作, so inside such a string that byte is replaced by one that UTF-8 never has.
const terminator, placeholder = "\x9c", "\xff"

func restoreTerminators(text string) string { return strings.ReplaceAll(text, placeholder, terminator) }

// show takes the program's output, which it may change.
func (t *terminal) show(output []byte) {
	from := len(t.output)
	t.output = append(t.output, output...)
	for i, b := range output {
		switch {
		case b == ']' && from+i > 0 && t.output[from+i-1] == ansi.ESC:
			t.inOSC = true
		case b == ansi.ESC, b == ansi.BEL:
			t.inOSC = false
		case b == terminator[0] && t.inOSC:
			output[i] = placeholder[0]
		}
	}
	_, _ = t.emulator.Write(output)
}

func (t *terminal) reportsMouse() bool {
	return t.modes[ansi.ModeMouseNormal] || t.modes[ansi.ModeMouseButtonEvent] || t.modes[ansi.ModeMouseAnyEvent]
}

// leftOn names the modes that would trouble a shell.
func (t *terminal) leftOn() []string {
	var names []string
	for name, on := range map[string]bool{
		"the alternate screen": t.emulator.IsAltScreen(),
		"a hidden cursor":      t.emulator.CursorHidden(),
		"mouse reports":        t.reportsMouse(),
		"focus reports":        t.modes[ansi.ModeFocusEvent],
		"bracketed paste":      t.modes[ansi.ModeBracketedPaste],
		"synchronized output":  t.modes[ansi.ModeSynchronizedOutput],
		"Kitty keys":           t.kittyFlags() != 0,
		"modifyOtherKeys":      t.otherKeys,
	} {
		if on {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
