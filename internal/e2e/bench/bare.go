//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

func enterToRequest(b *bench) {
	for _, v := range vendors {
		for _, place := range []string{"outside a repository", "in a repository of 1,000 files"} {
			through, alone := b.stage(ours), b.stage(bare)
			if strings.HasPrefix(place, "in ") {
				through.repository(1000)
				alone.repository(1000)
			}
			w := through.open("--agent", v.name)
			senders := map[*stage]func() float64{through: w.timeRequest, alone: alone.drive(v)}
			for _, send := range senders {
				send() // which warms the CLI
			}
			f := figure{fmt.Sprintf("Enter to the model's request: %s, %s", chat.AgentTitle(v.name), place), "ms", "adds under 10 ms, apart from the sync"}
			interleave(b, []*stage{through, alone}, func(s *stage) { s.record(f, senders[s]()) })
			b.cleanUp()
		}
	}
}

func (w *window) timeRequest() float64 {
	t := w.shortTask()
	w.draft(t.prompt)
	began := time.Now()
	w.send("\r", shows(t.end))
	w.settle()
	return ms(w.await(t.asked).Sub(began))
}

// drive starts a CLI through its adapter alone, and returns its timeRequest.
func (s *stage) drive(v vendor) func() float64 {
	ended := make(chan agents.TurnEnded, 1)
	agent := v.adapter(agents.Profile{Command: pinned(v.name), Env: s.Env})
	run := must(agent.Start(context.Background(), agents.Options{Dir: s.Dir, Trusted: true}, func(e agents.Event) {
		if end, ok := e.(agents.TurnEnded); ok {
			ended <- end
		}
	}))
	s.b.later(run.Close)
	return func() float64 {
		t := s.shortTask()
		time.Sleep(enterPause)
		began := time.Now()
		check(run.Send(agents.Prompt{ID: uuid.NewString(), Text: t.prompt, Mode: chat.ModeAsk}))
		select {
		case <-ended:
		case <-time.After(patience):
		}
		if s.settle(); len(t.asked) == 0 {
			panic(v.name + " did not ask the model")
		}
		return ms((<-t.asked).Sub(began))
	}
}

func oneShot(b *bench) {
	for _, v := range vendors {
		through, alone := b.stage(ours), b.vendorStage(bare, v)
		args := map[*stage][]string{through: {"run", "--agent", v.name}, alone: v.oneShot}
		run := func(s *stage) float64 {
			var output strings.Builder
			t := s.shortTask()
			cmd := s.command(s.program, slices.Concat(args[s], []string{t.prompt})...)
			cmd.Stdout = &output
			took, _ := execute(cmd)
			if s.settle(); !strings.Contains(output.String(), t.end) {
				panic(fmt.Sprintf("%v printed %q", cmd, &output))
			}
			return took
		}
		run(through) // a first run sets things up
		run(alone)
		f := figure{fmt.Sprintf("`tasuki run` against `%s %s`", v.name, v.oneShot[0]), "ms", "1.25×"}
		interleave(b, []*stage{through, alone}, func(s *stage) { s.record(f, run(s)) })
	}
}
