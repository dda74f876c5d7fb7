//go:build unix

package screen

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestWatchGivesTheArrivalOfAWholeFrame(t *testing.T) {
	const script = `read line; printf '\033[?2026hdrawn'; read line; printf '\033[?2026l'; read line`
	s, err := Start(exec.Command("/bin/sh", "-c", script), 40, 5, NoEcho)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	shown := s.Watch(func(screen string) bool { return strings.Contains(screen, "drawn") })
	s.Write("typed\r")
	if err := s.WaitFor("drawn"); err != nil { // which gives up on the frame's end
		t.Fatal(err)
	}
	ended := time.Now()
	s.Write("\r")
	if at := <-shown; at.Before(ended) {
		t.Error("half a frame counted as shown")
	}
	if strings.Contains(s.Text(), "typed") {
		t.Error("the terminal echoed")
	}
}
