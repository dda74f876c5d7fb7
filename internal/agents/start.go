package agents

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// AnswerLimit is how long a CLI has to start, or to take a setting.
const AnswerLimit = 2 * time.Minute

// WithAnswerLimit returns a context whose cause, after the limit, is a notice of the given kind.
func WithAnswerLimit(ctx context.Context, limit time.Duration, kind chat.NoticeKind) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, &chat.Notice{Kind: kind, Detail: i18n.AgentNoAnswer.F(int(limit.Seconds()))})
}

// Configure makes calls that change a running CLI's settings, within AnswerLimit. An error is a *chat.Notice.
func Configure(calls func(context.Context) error) error {
	ctx, cancel := WithAnswerLimit(context.Background(), AnswerLimit, chat.NoticeTurnFailed)
	defer cancel()
	if err := calls(ctx); err != nil {
		return asNotice(cmp.Or(context.Cause(ctx), err), chat.NoticeTurnFailed)
	}
	return nil
}

// Open takes the steps that start a run, within the limit for that, and closes the run if they fail.
// Its error is one that Agent.Start may give.
func Open(ctx context.Context, opts Options, run interface{ Close() }, steps func(context.Context) error) error {
	limited, cancel := WithAnswerLimit(ctx, cmp.Or(opts.MaxStart, AnswerLimit), chat.NoticeLaunchFailed)
	defer cancel()
	err := steps(limited)
	if err == nil {
		return nil
	}
	err = cmp.Or(context.Cause(limited), err)
	run.Close()
	if ctx.Err() != nil || errors.Is(err, ErrSessionLost) {
		return cmp.Or(ctx.Err(), ErrSessionLost)
	}
	return asNotice(process.AtLaunch(err), chat.NoticeLaunchFailed)
}

// Problem turns a probe's error into a Readiness.Problem.
func Problem(err error) *chat.Notice {
	if err == nil {
		return nil
	}
	return asNotice(err, chat.NoticeLaunchFailed)
}

func asNotice(err error, kind chat.NoticeKind) *chat.Notice {
	if notice, is := errors.AsType[*chat.Notice](err); is {
		return notice
	}
	return &chat.Notice{Kind: kind, Detail: err.Error()}
}
