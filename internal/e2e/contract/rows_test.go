//go:build linux

package contract

import (
	"maps"
	"slices"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// A cli is one real CLI's entry: its adapter, and what the rows cannot say in
// words common to all vendors.
type cli struct {
	name    string // the name of the pinned program
	version string // "" for the pinned one
	adapter func(agents.Profile) agents.Agent
	args    []string

	// model is offered and is not the default. The stand-in sees it as a name
	// that holds wireModel, or model itself if that is empty. It takes effort.
	model, wireModel, effort string
	// command is one of the CLI's own commands, without its slash. It prints
	// something, or has the model answer.
	command string
	// oneShot runs the prompt that follows it without a terminal.
	oneShot []string
	// allowTouch saves a rule of the user's by which `touch` runs unasked.
	allowTouch func(s *scene)
	// plantHook writes project settings that create the marker file when a
	// session starts or takes its first prompt.
	plantHook func(s *scene, marker string)
	// hookOnPrompts gives the user a hook that runs a shell line on each prompt.
	hookOnPrompts func(s *scene, command string)
	// welcome answers what the vendor's own client asks of a new user.
	welcome func(s *scene)
	// clientShows is on that client's screen once it is ready in a mode.
	clientShows map[chat.Mode]string
	// skills is the folder of the user's skills, below the home.
	skills string
	// history is a pattern for the file that the CLI resumes a session from, below the home, with %s for its id.
	history string
	// ownClient counts the requests of a turn under the settings of the vendor's own client.
	ownClient func(s *scene, mode chat.Mode, calls []standin.Call) int

	// lacks gives, by row name, why the CLI cannot pass that row.
	lacks map[string]string
	// ownRows are for this CLI alone.
	ownRows []row
}

// A row is one test of the contract.
type row struct {
	name string
	run  func(*scene)
}

func rowsFor(can agents.Capabilities) []row {
	rows := []row{
		{"probe", probe},
		{"missing program", missingProgram},
		{"never answers", neverAnswers},
		{"streaming", streaming},
		{"delivery survives a kill", deliverySurvivesKill},
		{"resume", resume},
		{"lost session", lostSession},
		{"long prompt", longPrompt},
		{"text stays text", textStaysText},
		{"models", models},
		{"usage", usage},
		{"quota", quota},
		{"commands", commands},
		{"command card", commandCard},
		{"edit card", editCard},
		{"to-dos", todos},
		{"sub-agent", subAgent},
		{"allow is for once", allowIsForOnce},
		{"deny", denial},
		{"deny with a message", denialWithMessage},
		{"question", question},
		{"modes", modes},
		{"interrupt at once", interruptAtOnce},
		{"interrupt a stream", interruptStream},
		{"interrupt a command", interruptCommand},
		{"interrupt an approval", interruptApproval},
		{"close", closeLeavesNothing},
		{"trust", trust},
		{"retried stream", retriedStream},
		{"logged out", loggedOut},
		{"unauthorized", unauthorized},
		{"usage limit", usageLimit},
		{"server error", serverError},
		{"no connection", noConnection},
		{"overflow", overflow},
		{"crash", crash},
	}
	add := func(declared bool, more ...row) {
		if declared {
			rows = append(rows, more...)
		}
	}
	add(can.Steer, row{"steer", steer}, row{"steer then interrupt", steerThenInterrupt})
	add(can.Gate, row{"verdicts", verdicts}, row{"gate unanswered", gateUnanswered}, row{"gate crashes", gateCrashes}, row{"blocked prompt", blockedPrompt})
	add(can.Gate, row{"table", table}, row{"narrowed in mid-turn", narrowedInMidTurn}, row{"asks no more", asksNoMore}, row{"trust below the root", trustBelowRoot})
	add(can.Gate, row{"too old", tooOld}, row{"own variables", ownVariables})
	add(can.Compact, row{"compact", compact})
	add(can.Plan, row{"plan approved", planApproved}, row{"plan refused", planRefused})
	add(can.Images, row{"images", images})
	add(can.Images && *everything, row{"largest image", largestImage})
	add(can.ReadOnly, row{"read-only", readOnly})
	add(can.Import, row{"import", importSession}, row{"import one-shot", importOneShot}, row{"import matches live", importMatchesLive})
	add(can.Fork, row{"fork", fork}, row{"fork at a compaction", forkAtCompaction}, row{"damaged history", damagedHistory})
	add(can.Gate, row{"the record", theRecord})
	add(can.Tasks, row{"background task", backgroundTask}, row{"stop a task", stopTask}, row{"self-started turn", selfStartedTurn})
	add(can.Gate, row{"servers", servers}, row{"more folders", moreFolders}, row{"quota at rest", quotaAtRest}, row{"own client", ownClient})
	add(can.Gate && *everything, row{"own client anew", ownClientAnew})
	return rows
}

func (c cli) rows() []row {
	return slices.Concat(rowsFor(c.adapter(agents.Profile{Name: c.name, Command: c.name}).Info().Can), kitRows(c.name), policyRows(c.name), c.ownRows)
}

// check runs every row on the CLI.
func (c cli) check(t *testing.T) { c.run(t, c.rows(), nil) }

// run takes what one version lacks, beside what the CLI does.
func (c cli) run(t *testing.T, rows []row, versionLacks map[string]string) {
	t.Parallel()
	lacks := map[string]string{}
	maps.Copy(lacks, c.lacks)
	maps.Copy(lacks, versionLacks)
	for name := range lacks {
		if !slices.ContainsFunc(c.rows(), func(r row) bool { return r.name == name }) {
			t.Errorf("%s lacks %q, which is no row", c.name, name)
		}
	}
	for _, row := range rows {
		if why, lacking := lacks[row.name]; lacking {
			t.Logf("no row %q: %s", row.name, why)
			continue
		}
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			row.run(newScene(t, c))
		})
	}
}
