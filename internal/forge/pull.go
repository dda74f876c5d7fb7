package forge

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
)

// A pull is a pull request as gh pr view prints it.
type pull struct {
	Number              int
	URL                 string
	State               string
	IsDraft             bool
	HeadRefName         string
	BaseRefName         string
	IsCrossRepository   bool
	HeadRepositoryOwner struct{ Login string }
	StatusCheckRollup   []check
	Comments, Reviews   []remark
}

const pullFields = "--json=number,url,state,isDraft,headRefName,baseRefName,isCrossRepository,headRepositoryOwner,statusCheckRollup,comments,reviews"

// A check is a check run or a commit's status, which name the same things differently.
type check struct {
	Name, Context             string
	WorkflowName              string
	Status, Conclusion, State string
	DetailsURL, TargetURL     string
	StartedAt                 string
}

func (c check) name() string {
	return strings.TrimPrefix(c.WorkflowName+" / "+cmp.Or(c.Name, c.Context), " / ")
}

func (c check) failed() bool {
	return slices.Contains([]string{"FAILURE", "ERROR", "TIMED_OUT", "ACTION_REQUIRED", "STARTUP_FAILURE"}, cmp.Or(c.Conclusion, c.State))
}

func (c check) running() bool {
	return c.State == "PENDING" || c.State == "EXPECTED" || c.Status != "" && c.Status != "COMPLETED"
}

// checks returns the newest run of each of the pull request's checks.
func (p pull) checks() []check {
	return slices.DeleteFunc(slices.Clone(p.StatusCheckRollup), func(c check) bool {
		return slices.ContainsFunc(p.StatusCheckRollup, func(later check) bool { return later.name() == c.name() && later.StartedAt > c.StartedAt })
	})
}

// A remark is a comment or a review.
type remark struct {
	Author struct{ Login string }
	Body   string
	State  string // of a review
}

func (p pull) summary() chat.PullRequest {
	s := chat.PullRequest{Number: p.Number, URL: p.URL, State: chat.PullOpen, Branch: p.HeadRefName, Base: p.BaseRefName, Comments: len(p.Comments)}
	for _, review := range p.Reviews {
		if review.Body != "" || review.State != "APPROVED" {
			s.Comments++
		}
	}
	switch {
	case p.State == "MERGED":
		s.State = chat.PullMerged
	case p.State == "CLOSED":
		s.State = chat.PullClosed
	case slices.ContainsFunc(p.checks(), check.failed):
		s.State = chat.PullChecksFailed
	case slices.ContainsFunc(p.checks(), check.running):
		s.State = chat.PullChecksRunning
	case p.IsDraft:
		s.State = chat.PullDraft
	}
	return s
}

// view takes a pull request's URL or its branch, or "" for the branch which is checked out.
func (r Repository) view(ctx context.Context, selector string) (p pull, err error) {
	args := []string{"pr", "view", pullFields}
	if selector != "" {
		args = append(args, "--", selector)
	}
	err = r.decode(ctx, &p, args...)
	if errors.Is(err, errFailed) && strings.Contains(err.Error(), "no pull requests found") {
		err = nil
	}
	return p, err
}

// Find returns the pull request at a URL. It has no Number if there is none.
func (r Repository) Find(ctx context.Context, url string) (chat.PullRequest, error) {
	p, err := r.view(ctx, url)
	if p.Number == 0 {
		return chat.PullRequest{}, err
	}
	return p.summary(), err
}

// OfBranch is Find for the branch that is checked out. It also names the owner of the fork that the pull request comes from, if it does.
func (r Repository) OfBranch(ctx context.Context, branch string) (found chat.PullRequest, fork string, err error) {
	p, err := r.view(ctx, "")
	if err == nil && p.Number != 0 && p.HeadRefName != branch { // gh goes by the branch that this one tracks.
		p, err = r.view(ctx, branch)
	}
	if p.Number == 0 || p.HeadRefName != branch {
		return found, "", err
	}
	if p.IsCrossRepository {
		fork = p.HeadRepositoryOwner.Login
	}
	return p.summary(), fork, err
}

// DefaultBranch returns the default branch that the host has for the repository. An empty repository has none.
func (r Repository) DefaultBranch(ctx context.Context) (string, error) {
	var repository struct{ DefaultBranchRef struct{ Name string } }
	err := r.decode(ctx, &repository, "repo", "view", "--json=defaultBranchRef")
	return repository.DefaultBranchRef.Name, err
}

// A Proposal is a pull request that is yet to be opened.
type Proposal struct {
	Owner       string // of the fork that has Branch, if one does
	Branch      string
	Base        string
	Title, Body string
	Draft       bool
}

// Open opens a pull request for a branch that has been pushed.
func (r Repository) Open(ctx context.Context, p Proposal) (chat.PullRequest, error) {
	args := []string{"pr", "create", "--title=" + p.Title, "--body-file=-", "--base=" + p.Base, "--head=" + strings.TrimPrefix(p.Owner+":"+p.Branch, ":")}
	opened := chat.PullRequest{State: chat.PullOpen, Branch: p.Branch, Base: p.Base}
	if p.Draft {
		args, opened.State = append(args, "--draft"), chat.PullDraft
	}
	out, err := r.run(ctx, p.Body, args...)
	if err != nil {
		return chat.PullRequest{}, err
	}
	opened.URL = strings.TrimSpace(string(out))
	opened.Number, _ = strconv.Atoi(path.Base(opened.URL)) // Without a number here, the next look-up finds it.
	return opened, nil
}
