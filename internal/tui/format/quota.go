package format

import (
	"charm.land/bubbles/v2/progress"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// MeterWidth is the width in cells of a Meter.
const MeterWidth = 10

// Quota says how much of a quota is used, and when it resets.
func Quota(q chat.Quota) string {
	text := i18n.UsageQuota.F(q.Percent)
	if q.Paid {
		text = i18n.PaidUsage.String()
	}
	if !q.Resets.IsZero() {
		text += ", " + i18n.Resets.F(i18n.Clock(q.Resets))
	}
	return text
}

// Meter is a bar for a percentage. Its two parts differ without colour too.
func Meter(percent int) string {
	full, empty, style := '━', '─', theme.Focus
	if cells.AmbiguousWide() { // Bubbles counts one cell for each.
		full, empty = '#', '-'
	}
	if percent >= chat.NearlyFull {
		style = theme.Warning
	}
	bar := progress.New(progress.WithWidth(MeterWidth), progress.WithoutPercentage(), progress.WithFillCharacters(full, empty))
	bar.FullColor, bar.EmptyColor = style.Gloss().GetForeground(), theme.Dim.Gloss().GetForeground()
	return bar.ViewAs(float64(percent) / 100)
}
