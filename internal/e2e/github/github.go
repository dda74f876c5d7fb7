// Package github is as much of GitHub's API as the real gh needs for a pull
// request, on loopback. gh speaks plain HTTP to Host, and is sent here as to a proxy.
package github

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// These say where the one repository is.
const (
	Host  = "github.localhost"
	URL   = "http://" + Host + "/shop/invoices"
	token = "made-up-token"
	api   = "http://api." + Host + "/repos/shop/invoices"
)

// A Pull is a pull request.
type Pull struct {
	Head, Base, Title, Body string
	Draft                   bool
	State                   string // It is OPEN, MERGED or CLOSED.
	Check                   string // This is the conclusion of its one check, or IN_PROGRESS. With "", it has no check.
	Log                     string // The check printed this.
	LineComment             string // A reviewer wrote this on invoice.go:14.
}

// A Server has one repository.
type Server struct {
	*httptest.Server
	mu    sync.Mutex
	pulls []Pull
	views int
}

// Start serves until Close.
func Start() *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Env is what gh needs in order to come here, signed in.
func (s *Server) Env() []string {
	return []string{"HTTP_PROXY=" + s.URL, "NO_PROXY=127.0.0.1", "GH_HOST=" + Host, "GH_TOKEN=" + token}
}

// Pulls returns the pull requests. The first has number 1.
func (s *Server) Pulls() []Pull {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pulls)
}

// Views returns how often a pull request has been looked up.
func (s *Server) Views() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.views
}

// Change changes a pull request.
func (s *Server) Change(number int, change func(*Pull)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.pulls[number-1])
}

type object = map[string]any

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	var reply any
	switch path := strings.TrimPrefix(r.URL.Path, "/repos/shop/invoices"); {
	case !strings.HasSuffix(r.Header.Get("Authorization"), token):
		http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
		return
	case path == "/graphql":
		reply = object{"data": s.query(r)}
	case path == "/actions/jobs/7":
		step := object{"name": "test", "number": 1, "status": "completed", "conclusion": "failure"}
		reply = object{"id": 7, "run_id": 3, "name": "test", "status": "completed", "conclusion": "failure", "steps": []object{step}}
	case path == "/actions/runs/3":
		reply = object{"id": 3, "workflow_id": 5, "status": "completed", "conclusion": "failure", "created_at": "2027-01-15T08:00:00Z", "jobs_url": api + "/actions/runs/3/jobs"}
	case path == "/actions/workflows/5":
		reply = object{"id": 5, "name": "CI"}
	case path == "/actions/runs/3/logs":
		archive := zip.NewWriter(w)
		file, _ := archive.Create("test/1_test.txt") // A broken archive shows as an error of gh's.
		fmt.Fprint(file, s.pulls[0].Log)
		archive.Close()
		return
	case strings.HasSuffix(path, "/comments"):
		reply = []object{{"user": object{"login": "reviewer"}, "path": "invoice.go", "line": 14, "body": s.pulls[0].LineComment}}
	default:
		http.Error(w, `{"message":"Not Found"}`, http.StatusNotFound)
		return
	}
	_ = json.NewEncoder(w).Encode(reply) // A reply that is cut shows as an error of gh's.
}

func (s *Server) query(r *http.Request) object {
	var request struct {
		Query     string
		Variables struct {
			HeadRefName string
			States      []string
			Number      int `json:"pr_number"`
			Input       struct {
				HeadRefName, BaseRefName, Title, Body string
				Draft                                 bool
			}
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&request) // A query that is not understood gets the repository.
	variables := request.Variables
	repository := object{"id": "R1", "name": "invoices", "owner": object{"login": "shop"}, "defaultBranchRef": object{"name": "main"}, "viewerPermission": "WRITE"}
	switch {
	case strings.Contains(request.Query, "createPullRequest"):
		in := variables.Input
		s.pulls = append(s.pulls, Pull{Head: in.HeadRefName, Base: in.BaseRefName, Title: in.Title, Body: in.Body, Draft: in.Draft, State: "OPEN"})
		return object{"createPullRequest": object{"pullRequest": s.describe(len(s.pulls))}}
	case strings.Contains(request.Query, "PullRequestByNumber"):
		s.views++
		repository["pullRequest"] = s.describe(variables.Number)
	case strings.Contains(request.Query, "PullRequestForBranch"):
		s.views++
		nodes := []object{}
		for i, p := range slices.Backward(s.pulls) {
			if p.Head == variables.HeadRefName && (variables.States == nil || slices.Contains(variables.States, p.State)) {
				nodes = append(nodes, s.describe(i+1))
			}
		}
		repository["pullRequests"] = object{"nodes": nodes}
	}
	return object{"repository": repository}
}

func (s *Server) describe(number int) object {
	p := s.pulls[number-1]
	checks, reviews := []object{}, []object{}
	if p.Check != "" {
		check := object{"__typename": "CheckRun", "name": "test", "status": "COMPLETED", "conclusion": p.Check, "detailsUrl": URL + "/actions/runs/3/job/7"}
		if p.Check == "IN_PROGRESS" {
			check["status"], check["conclusion"] = p.Check, ""
		}
		checks = append(checks, check)
	}
	if p.LineComment != "" {
		reviews = append(reviews, object{"author": object{"login": "reviewer"}, "state": "COMMENTED"})
	}
	return object{
		"id": fmt.Sprint("P", number), "number": number, "url": fmt.Sprint(URL, "/pull/", number), "state": p.State, "isDraft": p.Draft,
		"headRefName": p.Head, "baseRefName": p.Base, "reviews": object{"nodes": reviews},
		"statusCheckRollup": object{"nodes": []object{{"commit": object{"statusCheckRollup": object{"contexts": object{"nodes": checks}}}}}},
	}
}
