package i18n

import "time"

// Lengths of time, short enough for a column.
var (
	justNow = Text{"now", "今"}
	Minutes = Text{"%dm", "%d分"}
	Hours   = Text{"%dh", "%d時間"}
	days    = Text{"%dd", "%d日"}
)

// Ago words an age by its largest unit.
func Ago(age time.Duration) string {
	switch {
	case age < time.Minute:
		return justNow.String()
	case age < time.Hour:
		return Minutes.F(int(age.Minutes()))
	case age < 24*time.Hour:
		return Hours.F(int(age.Hours()))
	default:
		return days.F(int(age.Hours() / 24))
	}
}

var dayAndTime = Text{"Jan 2 15:04", "1月2日 15:04"}

// Clock gives a local time of day, with its date unless that is today.
func Clock(t time.Time) string {
	t = t.Local()
	if t.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return t.Format("15:04")
	}
	return t.Format(dayAndTime.String())
}
