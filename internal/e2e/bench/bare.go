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
		through, alone := b.stage(ours), b.stage(bare)
		through.repository(1000, "")
		alone.repository(1000, "")
		w := through.open("--agent", v.name)
		senders := map[*stage]func() float64{through: w.timeRequest, alone: alone.drive(v)}
		for _, send := range senders {
			send() // The first one warms the CLI.
		}
		f := figure{bareTable, "Enter to the model's request, " + chat.AgentTitle(v.name), "ms", adds(10)}
		interleave(b, []*stage{alone, through}, func(s *stage) { s.record(f, senders[s]()) })
		b.cleanUp()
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
		s.settle()
		if len(t.asked) == 0 {
			panic(v.name + " did not ask the model")
		}
		return ms((<-t.asked).Sub(began))
	}
}

func oneShot(b *bench) {
	for _, v := range vendors {
		pair := b.pair(v)
		pair[0].column, pair[1].column = bare, ours
		run := func(s contestant) float64 {
			var output strings.Builder
			t := s.shortTask()
			cmd := s.command(s.program, slices.Concat(s.oneShot, s.flags, []string{t.prompt})...)
			cmd.Stdout = &output
			took, _ := execute(cmd)
			s.settle()
			if !strings.Contains(output.String(), t.end) {
				panic(fmt.Sprintf("%v printed %q", cmd, &output))
			}
			return took
		}
		each(pair, run) // A first run sets things up.
		f := figure{bareTable, fmt.Sprintf("`tasuki run` against `%s %s`", v.name, v.oneShot[0]), "ms", under(1.25)}
		interleave(b, pair, func(s contestant) { s.record(f, run(s)) })
	}
}
