package terminal

import (
	"fmt"
	"image/color"
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"tasuki/internal/tui/theme"
)

// BenchmarkPaint shows why we paint rows ourselves. "cells" takes the steps of Bubble Tea's
// renderer for one frame: it clears a grid, draws the view into it, and writes what differs.
func BenchmarkPaint(b *testing.B) {
	const width, height = 120, 40
	rows := make([]string, 2*height)
	for i := range rows {
		rows[i] = fmt.Sprintf(" %sThe total of %s is %s before tax is added, so invoice %d is off by one.",
			theme.Focus.Paint("▎"), theme.Code.Paint("items"), theme.Bold.Paint("rounded"), i)
	}
	for name, frames := range map[string][2][]string{
		"key":    {rows[:height], append(rows[:height-1:height-1], "typed")},
		"scroll": {rows[:height], rows[1 : height+1]},
	} {
		b.Run(name+"/rows", func(b *testing.B) {
			palette, shown := theme.NewPalette(colorprofile.TrueColor, color.Black), Frame{}
			for i := 0; b.Loop(); i++ {
				next := Frame{Rows: frames[i%2], Width: width}
				_, _ = io.WriteString(io.Discard, next.diff(shown, palette))
				shown = next
			}
		})
		b.Run(name+"/cells", func(b *testing.B) {
			grid, renderer := uv.NewScreenBuffer(width, height), uv.NewTerminalRenderer(io.Discard, []string{"TERM=xterm-256color"})
			renderer.SetFullscreen(true)
			renderer.SetScrollOptim(true)
			for i := 0; b.Loop(); i++ {
				grid.Clear()
				uv.NewStyledString(strings.Join(frames[i%2], "\n")).Draw(grid, grid.Bounds())
				renderer.Render(grid.RenderBuffer)
				_ = renderer.Flush() // Discard takes everything.
			}
		})
	}
}
