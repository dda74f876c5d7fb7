//go:build unix

package process

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tasuki/internal/chat"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func shell(script string) Spec { return Spec{Command: "/bin/sh", Args: []string{"-c", script, "sh"}} }

func start(t *testing.T, spec Spec) *Process {
	t.Helper()
	p, err := Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Stop)
	return p
}

func wantNotice(t *testing.T, err error, kind chat.NoticeKind, detail string) {
	t.Helper()
	if n, _ := errors.AsType[*chat.Notice](err); n == nil || n.Kind != kind || !strings.HasSuffix(n.Detail, detail) {
		t.Errorf("got %v, want %s ending in %q", err, kind, detail)
	}
}

func alive(pid int) bool {
	return slices.ContainsFunc(processTable(), func(e entry) bool { return e.PID == pid })
}

func TestSendAndRead(t *testing.T) {
	p := start(t, shell("cat"))
	if err := p.Send([]string{"two\nlines"}); err != nil {
		t.Fatal(err)
	}
	var got string
	why := p.Read(func(line []byte) {
		got = string(line)
		p.Stop()
	})
	if got != `["two\nlines"]` || why != nil {
		t.Errorf("got %q and %v", got, why)
	}
}

func TestLaunchFailuresNameTheirCause(t *testing.T) {
	dir := t.TempDir()
	_, err := Start(Spec{Command: filepath.Join(dir, "absent"), Install: "get it"})
	wantNotice(t, err, chat.NoticeNotInstalled, "get it")
	_, err = Start(Spec{Command: dir})
	wantNotice(t, err, chat.NoticeLaunchFailed, "is a directory")
	_, err = Start(Spec{Command: "/bin/sh", Dir: filepath.Join(dir, "gone")})
	wantNotice(t, err, chat.NoticeLaunchFailed, "gone: no such file or directory")
}

func TestACrashKeepsTheLastWords(t *testing.T) {
	p := start(t, shell(`printf 'a\r\n\nb'; seq 5000 >&2; printf '\033[31mno licence\033[0m\n' >&2; exit 1`))
	<-p.exited
	var lines []string
	why := p.Read(func(line []byte) { lines = append(lines, string(line)) })
	wantNotice(t, why, chat.NoticeCrashed, "5000\nno licence")
	if !slices.Equal(lines, []string{"a", "b"}) || len(why.Detail) > stderrTail {
		t.Errorf("got the lines %q and %d bytes of stderr", lines, len(why.Detail))
	}
	wantNotice(t, p.Send("late"), chat.NoticeCrashed, "no licence")
	wantNotice(t, start(t, shell("exit 7")).Read(func([]byte) {}), chat.NoticeCrashed, "exit status 7")
}

func TestNothingIsLeft(t *testing.T) {
	// Each script prints the id of a process that would run on.
	for name, c := range map[string]struct {
		script string
		stop   bool
	}{
		"a child that ignores SIGTERM":     {`trap "" TERM; sleep 100 & echo $!; wait`, true},
		"a child with no environment":      {`env -i /bin/sh -c 'echo $$; exec sleep 100' & wait`, true},
		"an orphan":                        {`echo $(sleep 100 >/dev/null & echo $!); cat`, true},
		"the orphan of a crash":            {`sleep 100 & echo $!; kill -9 $$`, false},
		"a CLI that has closed its stdout": {`echo $$; exec sleep 100 >&-`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, pid := start(t, shell(c.script)), 0
			why := p.Read(func(line []byte) {
				pid, _ = strconv.Atoi(string(line))
				if c.stop {
					p.Stop()
				}
			})
			if pid == 0 || alive(pid) || (why == nil) != c.stop {
				t.Errorf("process %d: alive %v, and Read gave %v", pid, alive(pid), why)
			}
		})
	}
}

func TestStopSparesAnotherFamilyAndFreesASender(t *testing.T) {
	p, other := start(t, shell("echo ready; exec sleep 100")), start(t, shell("cat"))
	sent := make(chan error)
	go func() { sent <- p.Send(strings.Repeat("x", 1<<20)) }()
	_ = p.Read(func([]byte) { p.Stop() })
	if err := <-sent; err == nil || !alive(other.cmd.Process.Pid) {
		t.Errorf("Send gave %v, and the other process is alive: %v", err, alive(other.cmd.Process.Pid))
	}
}

type endless struct{ chunk []byte }

func (e endless) Read(data []byte) (int, error) { return copy(data, e.chunk), nil }

func TestLongLines(t *testing.T) {
	xs := endless{bytes.Repeat([]byte("x"), 64<<10)}
	var sizes []int
	var failure error
	for line, err := range Lines(io.MultiReader(io.LimitReader(xs, 70<<20), strings.NewReader("\nreply\n"), xs)) {
		sizes, failure = append(sizes, len(line)), err
	}
	if !slices.Equal(sizes, []int{70 << 20, 5, 0}) || !errors.Is(failure, ErrLineTooLong) {
		t.Errorf("got lines of %v bytes, then %v", sizes, failure)
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("KEPT", "1")
	t.Setenv("DROPPED", "1")
	t.Setenv("REPLACED", "1")
	spec := shell(`echo "$KEPT,$DROPPED,$REPLACED"`)
	spec.Unset, spec.Env = []string{"DROPPED"}, []string{"REPLACED=2"}
	if got, err := Output(t.Context(), spec); got != "1,,2" || err != nil || spec.Getenv("REPLACED") != "2" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestProbe(t *testing.T) {
	var dir string
	_, version, problem := Probe(t.Context(), shell(`[ "$1" = --version ] && echo "tool v1.20.3 (abc)"`), func(spec Spec) error {
		dir = spec.Dir
		return &chat.Notice{Kind: chat.NoticeLoggedOut}
	})
	wantNotice(t, problem, chat.NoticeLoggedOut, "")
	if _, err := os.Stat(dir); version != "1.20.3" || dir == "" || err == nil {
		t.Errorf("got the version %q, and the folder %q is left: %v", version, dir, err == nil)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Output(ctx, shell("sleep 100")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

func TestLogin(t *testing.T) {
	const script = `printf '\033[1mVisit it\033[0m\nCode > ' >&2; read code; echo "got $code"; [ "$code" = right ]`
	for code, failure := range map[string]string{"right": "", "wrong": "got wrong"} {
		input := make(chan string, 1)
		var shown []string
		err := Login(t.Context(), shell(script), func(line string) {
			shown = append(shown, line)
			if line == "Code >" {
				input <- code
			}
		}, input)
		if !slices.Equal(shown, []string{"Visit it", "Code >", "got " + code}) || (err == nil) != (failure == "") || err != nil && err.Error() != failure {
			t.Errorf("%s: showed %q, and gave %v", code, shown, err)
		}
	}
}

func TestACancelledLoginSparesTheBrowser(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	browser := 0
	err := Login(ctx, shell("sleep 100 & echo $!; wait"), func(line string) {
		browser, _ = strconv.Atoi(line)
		cancel()
	}, nil)
	if !errors.Is(err, context.Canceled) || !alive(browser) {
		t.Fatalf("got %v, and the browser is alive: %v", err, alive(browser))
	}
	if p, err := os.FindProcess(browser); err == nil {
		_ = p.Kill()
	}
}
