//go:build unix

package terminal

import (
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/cells"
	"tasuki/internal/e2e/screen"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/theme"
)

// A keyLog shows the width rule, and the keys that it has got.
type keyLog struct{ keys string }

func (*keyLog) Init() tea.Cmd { return nil }

func (k *keyLog) Update(msg tea.Msg) tea.Cmd {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		k.keys += key.String()
	}
	return nil
}

func (k *keyLog) View() Frame {
	return Frame{Width: 40, Rows: []string{fmt.Sprint("wide=", cells.AmbiguousWide()), theme.Band.Under("band"), "keys[" + k.keys + "]"}}
}

func TestMain(m *testing.M) {
	if os.Getenv("TERMINAL_TEST_PROGRAM") == "" {
		os.Exit(m.Run())
	}
	t, err := Open(false)
	if err == nil {
		t.QueryBackground()
		t.QueryWidthRule()
		reader := input.New(os.Stdin)
		_, err = tea.NewProgram(t.Program(&keyLog{}), tea.WithInput(reader), tea.WithFilter(reader.Filter), tea.WithoutRenderer()).Run()
	}
	fmt.Println(err)
}

func start(t *testing.T, options ...screen.Option) *screen.Screen {
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{"TERMINAL_TEST_PROGRAM=1", "COLORTERM=truecolor"}
	s, err := screen.Start(cmd, 40, 3, options...)
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// waitForBand waits until the band is a tint that is light, or one that is dark.
func waitForBand(t *testing.T, s *screen.Screen, light bool) {
	t.Helper()
	check(t, s.WaitUntil(func(string) bool {
		band, _ := s.Find("band")
		return band.Bg != nil && (color.GrayModel.Convert(band.Bg).(color.Gray).Y > 128) == light
	}))
}

func TestTintsFollowTheBackgroundAfterTheFirstFrame(t *testing.T) {
	s := start(t, screen.Light)
	waitForBand(t, s, true)
	s.Type("a")
	check(t, s.WaitFor("wide=false\nband\nkeys[a]"))
	if raw := s.Raw(); strings.Index(raw, ansi.RequestBackgroundColor) < strings.Index(raw, "keys[") {
		t.Errorf("the question came before the first frame: %q", raw)
	}
	s.SetBackground(color.Black)
	s.Focus(true)
	waitForBand(t, s, false)
}

func TestNothingWaitsForASilentTerminal(t *testing.T) {
	s := start(t, screen.Silent)
	check(t, s.WaitFor("keys[]"))
	s.Type("a")
	check(t, s.WaitFor("wide=false\nband\nkeys[a]"))
	if band, _ := s.Find("band"); band.Bg != nil {
		t.Errorf("the band is %v on a background that is not known", band.Bg)
	}
	s.Write(ansi.CursorPositionReport(2, 3)) // as xterm -cjk_width answers
	check(t, s.WaitFor("wide=true\nband\nkeys[a]"))
	s.Write(ansi.CursorPositionReport(2, 2) + "b") // Only the first answer counts.
	check(t, s.WaitFor("wide=true\nband\nkeys[ab]"))
}
