package cli

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"testing/synctest"

	"tasuki/internal/agents"
	"tasuki/internal/session"
)

type hangingAgent struct{ agents.Agent }

func (hangingAgent) Info() agents.Info { return agents.Info{Name: "slow"} }

func (hangingAgent) Probe(ctx context.Context) agents.Readiness {
	<-ctx.Done()
	return agents.Readiness{Problem: agents.Problem(context.Cause(ctx))}
}

func TestAnAgentThatHangsCostsNoOtherCheck(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
	synctest.Test(t, func(t *testing.T) {
		p := program{manager: &session.Manager{Roster: []agents.Agent{hangingAgent{}}}}
		if got := p.checkAgents(t.Context())[0].fact; !strings.Contains(got, "no answer in 30 seconds") {
			t.Errorf("the agent: got %q", got)
		}
		if got := checkGit(t.Context()).fact; !strings.Contains(got, ".") {
			t.Errorf("git: got %q, want its version", got)
		}
	})
}

func TestAnOldVersionIsGivenItsUpgrade(t *testing.T) {
	info := agents.Info{Name: "a", Oldest: "2.0.0", Install: "npm install -g a"}
	f := agentFinding(info, info.CheckProbe(t.Context(), agents.Profile{}.Spec(info), agents.Readiness{Version: "1.9.0"}))
	if f.grade == gradeOK || !strings.Contains(f.fact, "2.0.0") || f.fix != "npm install -g a@latest" {
		t.Errorf("got %+v", f)
	}
}
