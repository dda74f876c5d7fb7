package input

import (
	"os"
	"time"
)

// readable never waits on Windows, where Read is called only for input that is not a console.
func readable(*os.File, time.Duration) bool { return false }
