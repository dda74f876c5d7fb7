package theme

import (
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"
)

var (
	colours = slices.Sorted(maps.Keys(textRoles()))
	tints   = slices.Sorted(maps.Keys(tintRoles()))
)

// shown returns how a terminal shows each of some styled characters.
func shown(p *Palette, styled ...string) (styles []uv.Style) {
	var out strings.Builder
	p.Write(&out, strings.Join(styled, ""))
	screen := vt.NewEmulator(len(styled)+1, 1)
	_, _ = screen.WriteString(out.String())
	for x := range styled {
		styles = append(styles, screen.CellAt(x, 0).Style)
	}
	return styles
}

func TestContrastIsThatOfWCAG(t *testing.T) {
	for grey, want := range map[string]float64{"#000000": 21, "#767676": 4.54, "#ff0000": 4} {
		if got := contrast(lipgloss.Color(grey), color.White); math.Abs(got-want) > 0.01 {
			t.Errorf("%s on white is %.2f, want %.2f", grey, got, want)
		}
	}
}

func wantReadable(t rapid.TB, background color.Color) {
	for _, profile := range []colorprofile.Profile{colorprofile.ANSI256, colorprofile.TrueColor} {
		var styled []string
		for _, text := range colours {
			styled = append(styled, text.Paint("x"))
		}
		for _, tint := range tints {
			styled = append(styled, tint.Under("x"))
			for _, text := range colours {
				styled = append(styled, tint.Under(text.And(Bold).Paint("x")))
			}
		}
		for i, style := range shown(NewPalette(profile, background), styled...) {
			behind := background
			if i >= len(colours) {
				behind = style.Bg
			}
			if got := contrast(style.Fg, behind); got < 4.5 {
				t.Fatalf("in %v on %v, %q has a contrast of %.2f", profile, background, styled[i], got)
			}
		}
	}
}

func TestAllTextCanBeReadOnAnyBackground(t *testing.T) {
	for background := range strings.FieldsSeq("#000000 #1e1e1e #282c34 #002b36 #300a24 #777777 #fdf6e3 #eeeeec #ffffff") {
		wantReadable(t, lipgloss.Color(background))
	}
	rapid.Check(t, func(t *rapid.T) {
		rgb := rapid.SliceOfN(rapid.Uint8(), 3, 3).Draw(t, "background")
		wantReadable(t, color.RGBA{rgb[0], rgb[1], rgb[2], 0xff})
	})
}

func TestTintsAreQuietButThere(t *testing.T) {
	for background := range strings.FieldsSeq("#000000 #282c34 #002b36 #fdf6e3 #ffffff") {
		behind := lipgloss.Color(background)
		for _, tint := range []Style{Band, Selected, Added, Removed} {
			style := shown(NewPalette(colorprofile.TrueColor, behind), tint.Under("x"))[0]
			if got := contrast(style.Bg, behind); got < 1.08 || got > 1.6 {
				t.Errorf("%s stands out from %s by %.2f", tint, background, got)
			}
		}
	}
}

func TestGreysStayGreyAmong256Colours(t *testing.T) {
	for background := range strings.FieldsSeq("#1b1d23 #000000 #ffffff") {
		styles := shown(NewPalette(colorprofile.ANSI256, lipgloss.Color(background)), Dim.Paint("x"), Band.Under("x"))
		for _, c := range []color.Color{styles[0].Fg, styles[1].Bg} {
			if r, g, b, _ := c.RGBA(); r != g || g != b {
				t.Errorf("on %s, %v is no grey", background, c)
			}
		}
	}
}

func TestSixteenColoursKeepMeaningsApart(t *testing.T) {
	for _, background := range []color.Color{nil, color.Black, color.White} {
		p := NewPalette(colorprofile.ANSI, background)
		meanings := []string{"x", Dim.Paint("x"), Good.Paint("x"), Bad.Paint("x"), Warning.Paint("x"), orange.Paint("x"), Selected.Under("x")}
		styles := shown(p, meanings...)
		for i, style := range styles {
			if first := slices.Index(styles, style); first != i {
				t.Errorf("on %v, %q looks like %q", background, meanings[i], meanings[first])
			}
		}
		names := shown(p, orange.Paint("x"), teal.Paint("x"), violet.Paint("x"))
		if names[0] == names[1] || names[1] == names[2] || names[0] == names[2] {
			t.Errorf("on %v, the first three agents are %+v", background, names)
		}
		for _, text := range colours {
			style := shown(p, Band.Under(text.Paint("x")))[0]
			basic, isBasic := style.Fg.(ansi.BasicColor)
			if style.Bg != nil || style.Fg != nil && (!isBasic || basic%8 == ansi.Black || basic%8 == ansi.White) {
				t.Errorf("on %v, %s is %v on %v", background, text, style.Fg, style.Bg)
			}
		}
	}
}

func TestWithoutTintsASelectedRowIsOneReversedBar(t *testing.T) {
	for _, p := range []*Palette{NewPalette(colorprofile.ASCII, color.White), NewPalette(colorprofile.ANSI, color.White), NewPalette(colorprofile.TrueColor, nil)} {
		for _, style := range shown(p, Selected.Under("x"), Selected.Under(Dim.Paint("x")), Selected.Under(Bad.Paint("x"))) {
			if style != (uv.Style{Attrs: uv.AttrReverse}) {
				t.Errorf("in %v the row has %+v", p.profile, style)
			}
		}
	}
}

func TestWithoutColourOnlyAttributesAreLeft(t *testing.T) {
	p := NewPalette(colorprofile.ASCII, color.Black)
	for _, s := range slices.Concat(colours, tints, []Style{"38;2;1;2;3", "44"}) {
		if style := shown(p, s.And(Italic).Paint("x"))[0]; style.Fg != nil || style.Bg != nil || style.Attrs&uv.AttrItalic == 0 {
			t.Errorf("%s is %+v", s, style)
		}
	}
}

func TestItalicsCanBeLeftOut(t *testing.T) {
	p := NewPalette(colorprofile.ANSI, nil)
	p.NoItalics = true
	if style := shown(p, Italic.And(Bold).Paint("x"))[0]; style.Attrs != uv.AttrBold {
		t.Errorf("got %+v", style)
	}
}

func TestLipGlossDrawsTheSameRoles(t *testing.T) {
	p := NewPalette(colorprofile.TrueColor, color.White)
	for _, s := range slices.Concat(colours, tints, []Style{CurrentMatch, Selected.And(Bold).And(Dim)}) {
		if styles := shown(p, s.Paint("x"), s.Gloss().Render("x")); styles[0] != styles[1] {
			t.Errorf("%s is %+v, and through Lip Gloss %+v", s, styles[0], styles[1])
		}
	}
}

// BenchmarkSpan shows why Lip Gloss is asked once for each style, and not for each span.
func BenchmarkSpan(b *testing.B) {
	b.Run("role", func(b *testing.B) {
		p := NewPalette(colorprofile.TrueColor, color.Black)
		for b.Loop() {
			p.Write(&strings.Builder{}, Keyword.Paint("return"))
		}
	})
	b.Run("lipgloss", func(b *testing.B) {
		style := Keyword.Gloss()
		for b.Loop() {
			style.Render("return")
		}
	})
}
