//go:build unix

package screen

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// The picture's measures, in pixels.
const (
	cellWidth  = 9
	cellHeight = 20
	baseline   = 15
	fontSize   = 15
	margin     = 14
	fonts      = `ui-monospace, 'SF Mono', Menlo, 'DejaVu Sans Mono', Consolas, 'Noto Sans Mono CJK JP', monospace`
)

// A palette is a terminal's own colours, and its sixteen named ones.
type palette struct{ fg, bg, named string }

var (
	darkPalette = palette{"#d8dae0", "#16181d", "#16181d #f0686f #7cc47f #e0b861 #62a5f0 #cf82e6 #56bcc8 #c4c7cf " +
		"#686d7a #ff8a8f #9be09e #f5d282 #88bdff #e3a2f5 #7ad8e3 #ffffff"}
	lightPalette = palette{"#22252b", "#ffffff", "#22252b #c4262e #1d7a34 #8f6400 #1760c9 #a030b5 #13788a #b8bcc4 " +
		"#686d7a #e0434b #2c9647 #ad7d0a #3480ec #bd52d1 #2295aa #ffffff"}
)

// Box characters are drawn as lines from edge to edge of their cell, since a font's do not meet.
var strokes = map[string]string{
	"─": "m0 10h9", "│": "m4.5 0v20", "┼": "m0 10h9m-4.5-10v20",
	"▎": "m1 0v20m1 0v-20", "┃": "m4 0v20m1 0v-20",
	"╭": "m9 10q-4.5 0-4.5 4.5v5.5", "╮": "m0 10q4.5 0 4.5 4.5v5.5", "╰": "m9 10q-4.5 0-4.5-4.5v-5.5", "╯": "m0 10q4.5 0 4.5-4.5v-5.5",
	"┌": "m9 10h-4.5v10", "┐": "m0 10h4.5v10", "└": "m9 10h-4.5v-10", "┘": "m0 10h4.5v-10",
	"├": "m4.5 0v20m0-10h4.5", "┤": "m4.5 0v20m0-10h-4.5", "┬": "m0 10h9m-4.5 0v10", "┴": "m0 10h9m-4.5 0v-10",
}

// SVG draws the screen and its cursor, in a dark or a light terminal's colours.
func (s *Screen) SVG(dark bool) []byte {
	return betweenFrames(s, func() []byte {
		p, e := picture{palette: lightPalette}, s.emulator
		if dark {
			p.palette = darkPalette
		}
		width, height := e.Width()*cellWidth+2*margin, e.Height()*cellHeight+2*margin
		p.add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="%s" font-size="%d">`, width, height, fonts, fontSize)
		p.add(`<rect width="%d" height="%d" rx="8" fill="%s"/>`, width, height, p.bg)
		p.add(`<g transform="translate(%d %[1]d)">`, margin)
		for y := range e.Height() {
			p.row(s.cells(y))
		}
		if at := e.CursorPosition(); !e.CursorHidden() {
			p.add(`<rect x="%d" y="%d" width="2" height="%d" fill="%s"/>`, at.X*cellWidth, at.Y*cellHeight+1, cellHeight-2, p.fg)
		}
		p.add(`</g></svg>`)
		return p.svg.Bytes()
	})
}

type picture struct {
	palette
	svg bytes.Buffer
}

func (p *picture) add(format string, args ...any) { fmt.Fprintf(&p.svg, format+"\n", args...) }

// row draws runs of one style. Only ASCII shares a run, since other characters' widths differ by font.
func (p *picture) row(cells []Cell) {
	var runs []Cell
	for _, c := range cells {
		if last := len(runs) - 1; last >= 0 && continues(runs[last], c) {
			runs[last].Text += c.Text
			runs[last].Width++
		} else {
			runs = append(runs, c)
		}
	}
	for _, run := range runs {
		if _, bg := p.colors(run); bg != p.bg {
			p.add(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, run.X*cellWidth, run.Y*cellHeight, run.Width*cellWidth, cellHeight, bg)
		}
	}
	for _, run := range runs {
		p.text(run)
	}
}

func continues(run, c Cell) bool {
	bothASCII := len(run.Text) == run.Width && len(c.Text) == 1
	return bothASCII && styleOf(run) == styleOf(c)
}

func styleOf(c Cell) Cell {
	c.X, c.Text, c.Width = 0, "", 0
	return c
}

func (p *picture) text(run Cell) {
	fg, _ := p.colors(run)
	x, y, style := run.X*cellWidth, run.Y*cellHeight, ""
	if run.Bold {
		style += ` font-weight="bold"`
	}
	if run.Dim {
		style += ` opacity="0.6"`
	}
	if run.Italic {
		style += ` font-style="italic"`
	}
	line := func(offset int) { p.add(`<path d="M%d %d.5h%d" stroke="%s"/>`, x, y+offset, run.Width*cellWidth, fg) }
	if run.Underline {
		line(baseline + 2)
	}
	if run.Strike {
		line(cellHeight / 2)
	}
	switch stroke, isBox := strokes[run.Text]; {
	case isBox:
		p.add(`<path d="M%d %d%s" fill="none" stroke="%s"%s/>`, x, y, stroke, fg, style)
	case len(run.Text) != run.Width:
		p.add(`<text x="%g" y="%d" text-anchor="middle" fill="%s"%s>%s</text>`, float64(2*x+run.Width*cellWidth)/2, y+baseline, fg, style, html.EscapeString(run.Text))
	default:
		for word := range strings.SplitSeq(run.Text, " ") {
			if word != "" {
				p.add(`<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, x, y+baseline, len(word)*cellWidth, fg, style, html.EscapeString(word))
			}
			x += (len(word) + 1) * cellWidth
		}
	}
}

func (p *picture) colors(c Cell) (fg, bg string) {
	fg, bg = p.hex(c.Fg, p.fg), p.hex(c.Bg, p.bg)
	if c.Reverse {
		return bg, fg
	}
	return fg, bg
}

func (p *picture) hex(c color.Color, own string) string {
	switch c := c.(type) {
	case nil:
		return own
	case ansi.BasicColor:
		return strings.Fields(p.named)[c]
	case ansi.IndexedColor:
		if c < 16 {
			return strings.Fields(p.named)[c]
		}
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
