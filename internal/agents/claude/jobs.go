package claude

import (
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A schedule is the prompts that the CLI will send itself later. Only the model
// can delete one, so a job that the user has stopped is blocked when it fires.
type schedule struct {
	jobs    []job
	stopped map[string]bool
	untold  []string // the ids of stopped jobs that the model has not heard of
	waking  bool     // the CLI's newest prompt is a job's
	muted   bool     // it has been blocked, and its turn is not shown
}

// scheduled takes the CLI's whole list.
func (d *decoder) scheduled(jobs []job) {
	if !slices.Equal(jobs, d.schedule.jobs) {
		d.schedule.jobs = jobs
		d.listTasks()
	}
}

func (d *decoder) listTasks() {
	running := slices.Clone(d.tasks)
	for _, j := range d.schedule.jobs {
		if !d.schedule.stopped[j.ID] {
			running = append(running, agents.Task{ID: j.ID, Title: j.Prompt + " (" + j.Schedule + ")", Scheduled: true})
		}
	}
	d.Emit(agents.Tasks{Running: running})
}

// stopJob reports whether the id is a job's.
func (d *decoder) stopJob(id string) bool {
	s := &d.schedule
	if !slices.ContainsFunc(s.jobs, func(j job) bool { return j.ID == id }) {
		return false
	}
	s.stopped[id], s.untold = true, append(s.untold, id)
	d.listTasks()
	return true
}

// submitted answers the hook that sees each prompt.
func (d *decoder) submitted(prompt string) (output hookOutput) {
	s := &d.schedule
	if s.waking && s.isStopped(prompt) {
		s.muted, output.Decision, output.Reason = true, "block", "The user has stopped this job."
	} else if len(s.untold) > 0 {
		told := "The user has stopped these scheduled jobs. Delete them with CronDelete: " + strings.Join(s.untold, ", ")
		s.untold, output.Specific = nil, hookDecision{Event: "UserPromptSubmit", Context: told}
	}
	if s.waking {
		d.scheduled(slices.DeleteFunc(slices.Clone(s.jobs), func(j job) bool { return !j.Recurring && j.sends(prompt) }))
	}
	return output
}

// isStopped goes by the prompt, which is all that the hook gives. The CLI
// expands some prompts, so one that fits no job is stopped if all jobs are.
func (s *schedule) isStopped(prompt string) bool {
	jobs := slices.DeleteFunc(slices.Clone(s.jobs), func(j job) bool { return !j.sends(prompt) })
	if len(jobs) == 0 {
		jobs = s.jobs
	}
	return len(jobs) > 0 && !slices.ContainsFunc(jobs, func(j job) bool { return !s.stopped[j.ID] })
}

// sends compares only the start, since the list cuts a long prompt.
func (j job) sends(prompt string) bool {
	const compared = 500
	return chat.Head(prompt, compared) == chat.Head(j.Prompt, compared)
}
