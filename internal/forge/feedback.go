package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/chat"
)

// The feedback on a pull request has the end of the logs of its first failed checks.
const (
	maxLogs     = 5
	maxLogLines = 200
	maxLogBytes = 16 << 10
)

// Feedback returns a text for an agent with a pull request's failed checks and its reviewers' comments.
func (r Repository) Feedback(ctx context.Context, address string) (string, error) {
	p, err := r.view(ctx, address)
	if err != nil {
		return "", err
	}
	at, err := parseLocation(p.URL)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	logs := 0
	for _, c := range p.checks() {
		if !c.failed() {
			continue
		}
		fmt.Fprintf(&text, "The check %q failed: %s\n", c.name(), cmp.Or(c.DetailsURL, c.TargetURL))
		if job := jobID().FindStringSubmatch(c.DetailsURL); job != nil && logs < maxLogs {
			logs++
			fmt.Fprintf(&text, "The end of its log:\n%s\n\n", r.logEnd(ctx, at, job[1]))
		}
	}
	for _, remark := range append(p.Comments, p.Reviews...) {
		if remark.Body != "" {
			fmt.Fprintf(&text, "%s wrote:\n%s\n\n", remark.Author.Login, remark.Body)
		}
	}
	if len(p.Reviews) > 0 { // A comment on a line is always part of a review.
		err = r.lineComments(ctx, at, p.Number, &text)
	}
	return strings.TrimSpace(chat.Normalize(text.String())), err
}

// A location is a repository on a host.
type location struct{ host, repository string }

func parseLocation(address string) (location, error) {
	u, err := url.Parse(address)
	if err != nil {
		return location{}, err
	}
	repository, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/pull/")
	return location{u.Hostname(), repository}, nil
}

func (r Repository) api(ctx context.Context, at location, path string, options ...string) ([]byte, error) {
	return r.run(ctx, "", append([]string{"api", "--hostname=" + at.host, "repos/" + at.repository + "/" + path}, options...)...)
}

var (
	jobID = pattern(`/actions/runs/\d+/jobs?/(\d+)`)
	// logPrefix is the job and the step that gh puts in front of a line, and the time that GitHub does.
	logPrefix = pattern(`(?m)^(?:[^\t\n]*\t[^\t\n]*\t)?\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z `)
)

// pattern compiles at its first use, so that it adds nothing to a start.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// logEnd returns the end of a job's log, or the reason why it cannot be read.
func (r Repository) logEnd(ctx context.Context, at location, job string) string {
	log, err := r.run(ctx, "", "run", "view", "--repo="+at.host+"/"+at.repository, "--job="+job, "--log-failed")
	if len(bytes.TrimSpace(log)) == 0 { // gh prints no log while another job of the run is still going.
		log, err = r.api(ctx, at, "actions/jobs/"+job+"/logs")
	}
	if err != nil {
		return "(" + err.Error() + ")"
	}
	text := string(log)
	if last := strings.LastIndex(text, "##[error]"); last >= 0 { // The job's own clean-up follows.
		line, _, _ := strings.Cut(text[last:], "\n")
		text = text[:last] + line
	}
	text = chat.Tail(text, 8*maxLogBytes) // This leaves room for the prefixes and colours that are removed next.
	lines := strings.Split(ansi.Strip(logPrefix().ReplaceAllString(text, "")), "\n")
	return chat.Tail(strings.Join(lines[max(len(lines)-maxLogLines, 0):], "\n"), maxLogBytes)
}

func (r Repository) lineComments(ctx context.Context, at location, number int, text *strings.Builder) error {
	out, err := r.api(ctx, at, fmt.Sprintf("pulls/%d/comments", number), "--paginate")
	for pages := json.NewDecoder(bytes.NewReader(out)); err == nil && pages.More(); {
		var page []struct {
			User         struct{ Login string }
			Path, Body   string
			Line         int
			OriginalLine int `json:"original_line"`
		}
		err = pages.Decode(&page)
		for _, c := range page {
			fmt.Fprintf(text, "%s wrote on %s:%d:\n%s\n\n", c.User.Login, c.Path, cmp.Or(c.Line, c.OriginalLine), c.Body)
		}
	}
	return err
}
