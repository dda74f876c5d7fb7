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
	stopped map[string]bool // The ids of the jobs that the user has stopped.
	untold  []string        // Those of them that the model has not heard of.

	firing     bool // The CLI's newest prompt is a job's.
	hidingTurn bool // A stopped job's prompt has been blocked, and the turn that it began is not shown.
}

// setJobs takes the CLI's whole list.
func (d *decoder) setJobs(jobs []job) {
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

func (s *schedule) has(id string) bool {
	return slices.ContainsFunc(s.jobs, func(j job) bool { return j.ID == id })
}

func (d *decoder) stopJob(id string) {
	d.schedule.stopped[id] = true
	d.schedule.untold = append(d.schedule.untold, id)
	d.listTasks()
}

// submitted answers the hook that sees each prompt.
func (d *decoder) submitted(prompt string) (output hookOutput) {
	s := &d.schedule
	if s.firing && s.isStopped(prompt) {
		s.hidingTurn = true
		output = hookOutput{Decision: "block", Reason: "The user has stopped this job."}
	} else if len(s.untold) > 0 {
		told := "The user has stopped these scheduled jobs. Delete them with CronDelete: " + strings.Join(s.untold, ", ")
		output.Specific = hookDecision{Event: "UserPromptSubmit", Context: told}
		s.untold = nil
	}
	if s.firing { // A job that does not recur is over once it has fired.
		d.setJobs(slices.DeleteFunc(slices.Clone(s.jobs), func(j job) bool { return !j.Recurring && j.sends(prompt) }))
	}
	return output
}

// isStopped reports whether the job that has sent a prompt is stopped. The hook gives only the
// prompt, and the CLI expands some, so one that fits no job counts as stopped if all jobs are.
func (s *schedule) isStopped(prompt string) bool {
	jobs := slices.DeleteFunc(slices.Clone(s.jobs), func(j job) bool { return !j.sends(prompt) })
	if len(jobs) == 0 {
		jobs = s.jobs
	}
	return len(jobs) > 0 && !slices.ContainsFunc(jobs, func(j job) bool { return !s.stopped[j.ID] })
}

// sends reports whether a prompt is the job's. It compares only the start, since the CLI's list cuts a long prompt.
func (j job) sends(prompt string) bool {
	const compared = 500
	return chat.Head(prompt, compared) == chat.Head(j.Prompt, compared)
}
