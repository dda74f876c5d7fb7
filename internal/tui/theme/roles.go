package theme

import (
	"image/color"

	"charm.land/lipgloss/v2"
)

// A pair is a colour for a light background and one for a dark.
type pair struct{ light, dark color.Color }

func hex(light, dark string) pair { return pair{lipgloss.Color(light), lipgloss.Color(dark)} }

// A textRole is how one colour of text looks.
type textRole struct {
	full  pair           // It is made lighter or darker where its background needs that.
	basic pair           // of the terminal's sixteen; with none, the role is drawn as without colour
	plain lipgloss.Style // without colour
}

// textOnTint is for text with no colour of its own, since the terminal's might not read on a tint.
var textOnTint = hex("#1f2328", "#e4e6eb")

// textRoles lists the colours of text. Of the sixteen, green, yellow and cyan
// seldom read on a light background, and plain red and blue seldom on a dark one.
func textRoles() map[Style]textRole {
	bold := lipgloss.NewStyle().Bold(true)
	return map[Style]textRole{
		Dim:     {full: hex("#676d76", "#8f959e"), plain: lipgloss.NewStyle().Faint(true)},
		Chip:    {full: hex("#af00af", "#e070e0"), basic: pair{lipgloss.Magenta, lipgloss.BrightMagenta}},
		Good:    {full: hex("#1a7f37", "#6cc675"), basic: pair{lipgloss.Blue, lipgloss.Green}},
		Bad:     {full: hex("#c9252d", "#f47174"), basic: pair{lipgloss.Red, lipgloss.BrightRed}},
		Warning: {full: hex("#946200", "#e0b050"), basic: pair{dark: lipgloss.Yellow}, plain: bold},
		Focus:   {full: hex("#0b63ce", "#62a8f5"), basic: pair{lipgloss.Blue, lipgloss.Cyan}},

		Heading:  {full: hex("#1f4fa8", "#8fbcf7"), basic: pair{lipgloss.Blue, lipgloss.Cyan}, plain: lipgloss.NewStyle().Underline(true)},
		Code:     {full: hex("#0b7285", "#66c2d4"), basic: pair{lipgloss.Blue, lipgloss.Cyan}},
		Keyword:  {full: hex("#8a3fb5", "#c896e8"), basic: pair{lipgloss.Magenta, lipgloss.BrightMagenta}},
		String:   {full: hex("#3f7412", "#a3c982"), basic: pair{dark: lipgloss.Green}},
		Number:   {full: hex("#a8500a", "#e0a575"), basic: pair{dark: lipgloss.Yellow}},
		Function: {full: hex("#1b5fc4", "#7fb4f5"), basic: pair{lipgloss.Blue, lipgloss.BrightBlue}},

		orange: {full: hex("#b8500f", "#ea8f5c"), basic: pair{lipgloss.Magenta, lipgloss.BrightMagenta}},
		teal:   {full: hex("#067a73", "#45c4b4"), basic: pair{dark: lipgloss.Cyan}},
		violet: {full: hex("#6a48cf", "#a995f5"), basic: pair{lipgloss.Blue, lipgloss.BrightBlue}},
		green:  {full: hex("#4d7a10", "#9ac45a"), basic: pair{dark: lipgloss.Green}},
		pink:   {full: hex("#bf2f6c", "#f088b0")},
		slate:  {full: hex("#476a8f", "#8fb0d4")},
	}
}

// A tintRole is how one tint looks.
type tintRole struct {
	toward  pair // The tint is the terminal's background with some of this mixed in.
	percent int
	indexed pair // among 256 colours, where the nearest to the mix would be a grey

	// Where there are no tints, the text is drawn like this, in place of its own colours.
	text     Style
	untinted lipgloss.Style
}

func tintRoles() map[Style]tintRole {
	added, removed := hex("#20c050", "#20b048"), hex("#ff3840", "#f03840")
	indexes := func(light, dark lipgloss.ANSIColor) pair { return pair{light, dark} }
	reverse := lipgloss.NewStyle().Reverse(true)
	return map[Style]tintRole{
		Band:        {toward: hex("#000000", "#ffffff"), percent: 8, untinted: lipgloss.NewStyle().Bold(true)},
		Selected:    {toward: hex("#2070e0", "#5098f0"), percent: 22, indexed: indexes(189, 237), untinted: reverse},
		Added:       {toward: added, percent: 16, indexed: indexes(194, 22), text: Good},
		AddedWord:   {toward: added, percent: 42, indexed: indexes(157, 28), text: Good, untinted: reverse},
		Removed:     {toward: removed, percent: 16, indexed: indexes(224, 52), text: Bad},
		RemovedWord: {toward: removed, percent: 42, indexed: indexes(217, 124), text: Bad, untinted: reverse},
	}
}
