package agents

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// TooOld reports whether a version is before Oldest. A version that cannot be read is not too old.
func (i Info) TooOld(version string) bool { return VersionBefore(version, i.Oldest) }

// VersionBefore reports whether a version is known to be earlier than another.
func VersionBefore(version, other string) bool {
	have := versionNumbers(version)
	return have != nil && slices.Compare(have, versionNumbers(other)) < 0
}

// Upgrade is the shell command that brings the CLI up to date.
func (i Info) Upgrade() string { return i.Install + "@latest" }

// versionNumbers returns the numbers of a version, without a pre-release's suffix.
// It returns nil for a build from source, which calls itself 0.0.0.
func versionNumbers(version string) (numbers []int) {
	release, _, _ := strings.Cut(version, "-")
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if err != nil || release == "0.0.0" {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// CheckVersion refuses a CLI that is too old. It takes the version and the error that the greeting gave.
// An old CLI may fail at our flags, or name no version, and is then run once more to print it.
func (i Info) CheckVersion(ctx context.Context, spec process.Spec, version string, greeting error) error {
	if i.Oldest == "" {
		return greeting
	}
	if version == "" && ctx.Err() == nil {
		version, _ = process.Version(ctx, spec) // The greeting's own error says more.
	}
	if i.TooOld(version) {
		return i.refusal(version)
	}
	return greeting
}

// CheckProbe is CheckVersion for the result of a probe.
func (i Info) CheckProbe(ctx context.Context, spec process.Spec, ready Readiness) Readiness {
	if ready.Version == "" && ready.Path != "" && ctx.Err() == nil {
		ready.Version, _ = process.Version(ctx, spec) // The probe's own problem says more.
	}
	if i.TooOld(ready.Version) {
		ready.Problem = i.refusal(ready.Version)
	}
	return ready
}

func (i Info) refusal(version string) *chat.Notice {
	return &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: i18n.AgentTooOld.F(version, i.Oldest, i.Upgrade())}
}
