package dialog

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

var imeExpected bool

// ExpectIME reads from the environment whether text is likely to come through an IME. Call it before any Layout.
// IBus tells nothing, since many desktops set it for everyone.
func ExpectIME(getenv func(string) string) {
	locale := strings.SplitN(cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")), "_", 2)[0]
	method := cmp.Or(getenv("GTK_IM_MODULE"), strings.TrimPrefix(getenv("XMODIFIERS"), "@im="))
	imeExpected = slices.Contains([]string{"ja", "ko", "zh"}, locale) || slices.Contains([]string{"fcitx", "fcitx5", "uim", "scim"}, method)
}

// Placeholder is the row of an empty field. An IME draws what is being composed over the
// cells at the cursor, unknown to us, so where one is expected the text keeps to the right.
func Placeholder(text string, width int) string {
	if imeExpected || i18n.Current() == i18n.Japanese {
		text = strings.Repeat(" ", max(width-cells.Width(text), 0)) + text
	}
	return theme.Dim.Paint(text)
}
