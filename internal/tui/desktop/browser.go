package desktop

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"strings"

	"tasuki/internal/shell"
)

var openers = map[string]string{"darwin": "open", "windows": "rundll32 url.dll,FileProtocolHandler"}

// Browse shows a web page in $BROWSER, or else in the system's browser. It may block for as long as the browser runs.
func Browse(address string) error {
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return errors.ErrUnsupported // An opener would run a program for any other kind.
	}
	cmd := withArgument(cmp.Or(os.Getenv("BROWSER"), openers[runtime.GOOS], "xdg-open"), address)
	shell.OffTerminal(cmd)
	return cmd.Run()
}
