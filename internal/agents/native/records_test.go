package native

import (
	"fmt"
	"testing"
)

func TestRecordsOfALine(t *testing.T) {
	const whole = `{"text":"a \"}\" and a \\","more":{"n":1}}`
	for line, want := range map[string]string{
		whole:                     "[" + whole + "] false",
		`{"a":1}` + whole:         `[{"a":1} ` + whole + "] false",
		`{"text":"cut sh` + whole: "[" + whole + "] true",
		`{"text":"cut \` + whole:  "[" + whole + "] true",
		"\x00\x00" + whole:        "[" + whole + "] true",
		`{"text":"cut sh`:         "[] true",
		`}`:                       "[] true",
		`17`:                      "[] true",
	} {
		records, torn := Line(line).Records()
		if got := fmt.Sprintf("%s %t", records, torn); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
