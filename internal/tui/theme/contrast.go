package theme

import (
	"image/color"
	"math"
	"sync"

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
		c := nearest(change(wanted, float64(step)/steps), profile)
		if contrast(c, background) >= minContrast || step == steps {
			return c
		}
	}
}

// nearest returns the colour of a profile that looks most like c. The first sixteen are left out, since
// each terminal has its own. The library's conversion is no use here: it makes a cool grey blue.
func nearest(c color.Color, profile colorprofile.Profile) color.Color {
	if profile == colorprofile.TrueColor {
		return color.RGBAModel.Convert(c)
	}
	want, best, least := lab(c), 0, math.Inf(1)
	for i, have := range indexedLab() {
		l, a, b := want[0]-have[0], want[1]-have[1], want[2]-have[2]
		if distance := l*l + a*a + b*b; distance < least {
			best, least = i, distance
		}
	}
	return lipgloss.ANSIColor(firstIndexed + best)
}

const firstIndexed = 16

var indexedLab = sync.OnceValue(func() (all [][3]float64) {
	for i := firstIndexed; i < 256; i++ {
		all = append(all, lab(lipgloss.ANSIColor(i)))
	}
	return all
})

func lab(c color.Color) [3]float64 {
	l, a, b := opaque(c).Lab()
	return [3]float64{l, a, b}
}

func opaque(c color.Color) colorful.Color {
	full, _ := colorful.MakeColor(c) // It fails only for a transparent colour, which counts as black.
	return full
}

func isDark(c color.Color) bool { return contrast(c, color.White) > contrast(c, color.Black) }

// contrast is the ratio of WCAG 2, from 1 to 21.
func contrast(a, b color.Color) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x, y) / min(x, y)
}

func luminance(c color.Color) float64 {
	_, y, _ := opaque(c).Xyz()
	return y
}
