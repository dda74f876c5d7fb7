package theme

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
)

// maxSequences bounds what a Palette remembers. Our own styles come to far fewer.
const maxSequences = 4096

// A Palette is the theme for one terminal. It is for one goroutine at a time.
type Palette struct {
	NoItalics bool // for GNU screen, which draws them reversed. Set it before the first Write.

	profile    colorprofile.Profile
	background color.Color // nil while it is unknown
	pick       lipgloss.LightDarkFunc
	text       map[Style]textRole
	tints      map[Style]tintRole
	sequences  map[Style]string
}

// NewPalette returns the theme for a terminal's colours and its background, which may be nil.
func NewPalette(profile colorprofile.Profile, background color.Color) *Palette {
	return &Palette{
		profile: profile, background: background, pick: lipgloss.LightDark(background == nil || isDark(background)),
		text: textRoles(), tints: tintRoles(), sequences: map[Style]string{},
	}
}

// Write writes styled text with the terminal's styles in place of the roles.
func (p *Palette) Write(out *strings.Builder, styled string) {
	for {
		text, rest, found := strings.Cut(styled, "\x1b[")
		out.WriteString(text)
		if !found {
			return
		}
		end := len(rest) - len(strings.TrimLeft(rest, "0123456789;"))
		if end > 0 && strings.HasPrefix(rest[end:], "m") {
			out.WriteString(p.sequence(Style(rest[:end])))
			styled = rest[end+1:]
		} else {
			out.WriteString("\x1b[")
			styled = rest
		}
	}
}

// sequence calls Lip Gloss once for each combination of roles, since that takes microseconds.
func (p *Palette) sequence(s Style) string {
	if sequence, ok := p.sequences[s]; ok {
		return sequence
	}
	if p.profile <= colorprofile.NoTTY {
		return ""
	}
	var text, tint, others Style
	for _, part := range s.parts() {
		if _, ok := p.text[part]; ok {
			text = part
		} else if _, ok := p.tints[part]; ok {
			tint = part
		} else if part != Italic || !p.NoItalics {
			others = others.And(part)
		}
	}
	var out strings.Builder
	if others != "" {
		reducer := colorprofile.Writer{Forward: &out, Profile: p.profile}
		_, _ = reducer.WriteString("\x1b[" + string(others) + "m") // A Builder takes everything.
	}
	opening, _, _ := strings.Cut(p.style(text, tint).Render("x"), "x")
	if len(p.sequences) >= maxSequences {
		clear(p.sequences)
	}
	p.sequences[Style(strings.Clone(string(s)))] = out.String() + opening
	return out.String() + opening
}

// style is how a colour of text looks on a tint. Either may be empty.
func (p *Palette) style(text, tint Style) lipgloss.Style {
	if p.profile < colorprofile.ANSI256 || p.background == nil {
		if tint == Band && text != "" { // A chip and the time keep their colours.
			tint = ""
		}
		if tint != "" {
			text = p.tints[tint].text
		}
		return p.tints[tint].untinted.Inherit(p.untintedText(text))
	}
	style, behind, wanted := lipgloss.NewStyle(), p.background, textOnTint
	if tint != "" {
		behind = p.tint(p.tints[tint])
		style = style.Background(behind)
	}
	if text != "" {
		wanted = p.text[text].full
	} else if tint == "" {
		return style
	}
	return style.Foreground(readable(p.choose(wanted), behind, p.profile))
}

// untintedText is a colour of text where we cannot tell how it will stand out from the background.
func (p *Palette) untintedText(text Style) lipgloss.Style {
	role := p.text[text]
	switch basic := p.choose(role.basic); {
	case p.profile >= colorprofile.ANSI256:
		return text.Gloss()
	case p.profile == colorprofile.ANSI && basic != nil:
		return lipgloss.NewStyle().Foreground(basic)
	default:
		return role.plain
	}
}

func (p *Palette) tint(role tintRole) color.Color {
	if indexed := p.choose(role.indexed); p.profile == colorprofile.ANSI256 && indexed != nil {
		return indexed
	}
	return nearest(lipgloss.Blend1D(101, p.background, p.choose(role.toward))[role.percent], p.profile)
}

func (p *Palette) choose(colors pair) color.Color { return p.pick(colors.light, colors.dark) }
