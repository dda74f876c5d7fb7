package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/desktop"
)

// checkLimit is how long each check has, so that one which hangs costs no other.
const checkLimit = 30 * time.Second

// oldestGit is the oldest version with all that tasuki uses of it.
var oldestGit = []int{2, 38}

// A grade is the mark in front of a finding.
type grade string

const (
	gradeOK      grade = "✓"
	gradeWarning grade = "!"
	gradeBroken  grade = "✗"
)

type finding struct {
	grade              grade
	subject, fact, fix string
}

// doctor fails if tasuki could not work: with wrong settings, a store that cannot be written, or no agent ready.
func (p *program) doctor(c *cobra.Command, _ []string) error {
	ctx := c.Context()
	findings := append(p.checkAgents(ctx), p.checkSettings())
	if words := p.manager.Settings.NotifyCommand; len(words) > 0 {
		findings = append(findings, checkNotifyCommand(words[0]))
	}
	findings = append(findings, checkGit(ctx))
	findings = append(findings, p.checkStore()...)
	findings = append(findings, checkTerminal(ctx)...)
	findings = append(findings, checkClipboard())

	fmt.Println("tasuki", p.version())
	var err error
	for _, f := range findings {
		fmt.Println(f.grade, column(f.subject, 10)+cells.Line(f.fact))
		for line := range strings.Lines(f.fix) {
			fmt.Println(cells.Pad("", 12), "→", cells.Line(line))
		}
		if f.grade == gradeBroken {
			err = exitError{code: exitFailed}
		}
	}
	p.printKit()
	return err
}

func (p *program) checkAgents(ctx context.Context) []finding {
	ctx, cancel := agents.WithAnswerLimit(ctx, checkLimit, chat.NoticeLaunchFailed)
	defer cancel()
	var results []chan agents.Readiness
	for _, a := range p.manager.Roster {
		result := make(chan agents.Readiness, 1)
		results = append(results, result)
		crash.Go(func() { result <- a.Probe(ctx) })
	}
	var findings []finding
	anyReady := false
	for i, a := range p.manager.Roster {
		readiness := <-results[i]
		anyReady = anyReady || readiness.Problem == nil
		findings = append(findings, agentFinding(a.Info(), readiness))
	}
	if !anyReady {
		findings = append(findings, finding{gradeBroken, i18n.DoctorAgents.String(), i18n.DoctorNoneReady.String(), i18n.TryDemo.String()})
	}
	return findings
}

func agentFinding(info agents.Info, r agents.Readiness) finding {
	f := finding{grade: gradeWarning, subject: chat.AgentTitle(info.Name), fact: strings.TrimSpace(r.Path + "  " + r.Version)}
	if info.Tested != "" {
		f.fact += " " + i18n.DoctorTested.F(info.Tested)
	}
	switch problem := r.Problem; {
	case info.TooOld(r.Version):
		f.fact += "  " + i18n.AgentOldest.F(info.Oldest)
		f.fix = info.Upgrade()
	case problem == nil && info.Tested != "" && r.Version != info.Tested:
		f.fact += "  " + i18n.AgentReady.String()
		f.fix = i18n.DoctorUntested.F(info.Install + "@" + info.Tested)
	case problem == nil:
		f.grade, f.fact = gradeOK, f.fact+"  "+i18n.AgentReady.String()
	case problem.Kind == chat.NoticeNotInstalled:
		f.fact, f.fix = i18n.AgentMissing.String(), installAdvice(info)
	case problem.Kind == chat.NoticeLoggedOut:
		f.fact += "  " + i18n.Status(chat.StatusLoginNeeded, nil)
		f.fix = loginAdvice(info)
	default:
		f.fact += "  " + cells.Line(problem.Detail)
		f.fix = i18n.DoctorCheckCommand.F(info.Command)
	}
	return f
}

func installAdvice(info agents.Info) string {
	if info.Install == "" || strings.ContainsAny(info.Command, `/\ `) {
		return i18n.DoctorCheckCommand.F(info.Command)
	}
	return i18n.DoctorInstall.F(info.Install)
}

func loginAdvice(info agents.Info) string {
	if !info.Can.Login {
		return i18n.ACPOwnLogin.F(info.Command)
	}
	return i18n.DoctorLogin.F(info.Name)
}

func (p *program) checkSettings() finding {
	f := finding{grade: gradeOK, subject: i18n.DoctorSettings.String(), fact: p.settingsPath}
	if p.badSettings != nil {
		f.grade, f.fix = gradeBroken, p.badSettings.Error()
	} else if _, err := os.Stat(p.settingsPath); errors.Is(err, fs.ErrNotExist) {
		f.fact += " " + i18n.DoctorNoSettings.String()
	}
	return f
}

func checkNotifyCommand(program string) finding {
	path, err := exec.LookPath(program)
	if err != nil {
		return finding{gradeWarning, i18n.DoctorNotify.String(), i18n.DoctorCannotRun.F(program), i18n.DoctorNotifyCommand.String()}
	}
	return finding{grade: gradeOK, subject: i18n.DoctorNotify.String(), fact: path}
}

func output(ctx context.Context, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	return exec.CommandContext(ctx, program, args...).Output()
}

func checkGit(ctx context.Context) finding {
	out, err := output(ctx, "git", "version")
	if errors.Is(err, exec.ErrNotFound) {
		return finding{gradeWarning, "git", i18n.AgentMissing.String(), i18n.DoctorGit.String()}
	}
	if err != nil {
		return finding{gradeWarning, "git", err.Error(), i18n.DoctorGit.String()}
	}
	f := finding{grade: gradeOK, subject: "git", fact: strings.TrimPrefix(strings.TrimSpace(string(out)), "git version ")}
	var major, minor int
	if _, err := fmt.Sscanf(f.fact, "%d.%d", &major, &minor); err == nil && slices.Compare([]int{major, minor}, oldestGit) < 0 {
		f.grade, f.fix = gradeWarning, i18n.DoctorGit.String()
	}
	return f
}

func (p *program) checkStore() []finding {
	dir, subject := p.manager.Store.Dir(), i18n.DoctorStore.String()
	sessions, err := p.manager.Store.List("")
	if err = errors.Join(err, tryWriting(dir)); err != nil {
		return []finding{{gradeBroken, subject, err.Error(), i18n.DoctorStoreFix.F(dir)}}
	}
	var findings []finding
	count := 0
	lost := map[string][]string{} // It maps a folder to the sessions that have lost it.
	for s := range sessions {
		count++
		if dir := p.manager.MissingFolder(s.ID); dir != "" {
			lost[dir] = append(lost[dir], s.ID)
		}
		if s.Status == chat.StatusUnreadable {
			findings = append(findings, finding{gradeWarning, subject, i18n.DoctorUnreadable.F(s.ID), i18n.DoctorUnreadableFix.F(p.manager.Store.Session(s.ID).Path(""))})
		}
	}
	sizes := p.manager.Store.Sizes()
	findings = slices.Insert(findings, 0,
		finding{grade: gradeOK, subject: subject, fact: i18n.DoctorSessions.F(count, dir)},
		finding{grade: gradeOK, subject: subject, fact: i18n.DoctorSizes.F(megabytes(sizes.Sessions), megabytes(sizes.Checkpoints), megabytes(sizes.Worktrees))},
	)
	for _, dir := range slices.Sorted(maps.Keys(lost)) {
		findings = append(findings, finding{gradeWarning, subject, i18n.DoctorFolderGone.F(len(lost[dir]), dir), i18n.DoctorMoveFix.F(lost[dir][0])})
	}
	if info, err := os.Stat(dir); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		findings = append(findings, finding{gradeWarning, subject, i18n.DoctorOpenFolder.String(), "chmod 700 " + dir})
	}
	return findings
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }

func tryWriting(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "doctor-*")
	if err != nil {
		return err
	}
	_, err = file.WriteString("tasuki\n")
	return errors.Join(err, file.Sync(), file.Close(), os.Remove(file.Name()))
}

func checkTerminal(ctx context.Context) []finding {
	name := os.Getenv("TERM")
	findings := []finding{{grade: gradeOK, subject: i18n.DoctorTerminal.String(), fact: cmp.Or(name, runtime.GOOS)}}
	if name == "dumb" || name == "" && runtime.GOOS != "windows" {
		findings[0] = finding{gradeWarning, i18n.DoctorTerminal.String(), "TERM=" + name, "export TERM=xterm-256color"}
	}
	if os.Getenv("TMUX") == "" {
		return findings
	}
	for _, want := range []struct {
		option string
		why    i18n.Text
	}{{"set-clipboard", i18n.DoctorClipboard}, {"extended-keys", i18n.DoctorExtendedKeys}, {"focus-events", i18n.DoctorFocus}} {
		out, _ := output(ctx, "tmux", "show-options", "-sv", want.option) // An old tmux lacks the option.
		value := strings.TrimSpace(string(out))
		f := finding{grade: gradeOK, subject: "tmux", fact: want.option + " " + value}
		if value == "" || value == "off" {
			f.grade, f.fix = gradeWarning, i18n.DoctorTmux.F(want.why, "set -s "+want.option+" on")
		}
		findings = append(findings, f)
	}
	return findings
}

func checkClipboard() finding {
	status, works := desktop.ClipboardStatus()
	f := finding{grade: gradeWarning, subject: i18n.DesktopClipboard.String(), fact: status}
	if works {
		f.grade = gradeOK
	}
	return f
}
