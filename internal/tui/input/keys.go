package input

import (
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// forBindings makes use of the alternate keys of the Kitty protocol. Bubble Tea names a key
// after its base key, the one in its place on a US keyboard. That makes Ctrl+С on a Russian
// layout ctrl+c, but it would make Ctrl+C on Dvorak ctrl+i, so an ASCII key keeps its own name.
func forBindings(key tea.KeyPressMsg) tea.KeyPressMsg {
	if key.Code > unicode.MaxASCII {
		return key
	}
	// Alt+Shift+, is alt+<. Where there is a base key, the decoder has put it in place of the shifted one.
	shiftedSymbol := key.Text == "" && key.Mod.Contains(tea.ModShift) && !unicode.IsLetter(key.Code)
	knowsShifted := key.ShiftedCode != 0 && key.BaseCode == 0
	if shiftedSymbol && knowsShifted {
		key.Code, key.Mod = key.ShiftedCode, key.Mod&^tea.ModShift
	}
	key.BaseCode = 0
	return key
}
