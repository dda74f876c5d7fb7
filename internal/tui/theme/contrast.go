package theme

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/lucasb-eyer/go-colorful"
)

// minContrast is what WCAG 2 asks of text.
const minContrast = 4.5

// readable returns the colour nearest to wanted, among those of the profile, that can
// be read on a background. White or black always can.
func readable(wanted, background color.Color, profile colorprofile.Profile) color.Color {
	const steps = 20
	change := lipgloss.Darken
	if isDark(background) {
		change = lipgloss.Lighten
	}
	for step := 0; ; step++ {
		c := profile.Convert(change(wanted, float64(step)/steps))
		if contrast(c, background) >= minContrast || step == steps {
			return c
		}
	}
}

func isDark(c color.Color) bool { return contrast(c, color.White) > contrast(c, color.Black) }

// contrast is the ratio of WCAG 2, from 1 to 21.
func contrast(a, b color.Color) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x, y) / min(x, y)
}

func luminance(c color.Color) float64 {
	full, _ := colorful.MakeColor(c) // It fails only for a transparent colour, which counts as black.
	_, y, _ := full.Xyz()
	return y
}
