package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// Grants are what the user has allowed in advance: the first words of a command,
// such as "go test", EditGrant, or one of the prefixes with what it names.
type Grants []string

// The grants that are not commands. No grant for a command has a colon in its first word.
const (
	EditGrant  = "edit:folder"
	ToolPrefix = "tool:"
	ReadPrefix = "read:" // It covers a folder, apart from the hidden files in it.
	HostPrefix = "host:"
)

// GrantName words a grant for the screen. The result still has to be cleaned of control characters.
func GrantName(grant string) string {
	if grant == EditGrant {
		return i18n.GrantEdits.String()
	}
	if folder, found := strings.CutPrefix(grant, ReadPrefix); found {
		return i18n.GuardGrantRead.F(folder)
	}
	if host, found := strings.CutPrefix(grant, HostPrefix); found {
		return i18n.GuardGrantHost.F(host)
	}
	if tool, found := strings.CutPrefix(grant, ToolPrefix); found {
		return tool
	}
	if words := strings.Fields(grant); len(words) > 0 && grant != "git push" {
		if f := formOf(words); f.exact || f.unfamiliar { // It covers no further arguments.
			return grant
		}
	}
	return grant + " …"
}

// A need is one part of a call, which some grant has to cover.
type need struct {
	offer  string // The grant to suggest, or "" if there is none.
	covers func(grant string) bool
}

func exactly(grant string) need { return need{grant, func(g string) bool { return g == grant }} }

// unmet is a need that no grant covers.
var unmet = need{covers: func(string) bool { return false }}

// Offer returns the grants that would allow the request from now on, or nothing
// when it needs none or no lasting grant is narrow enough to suggest.
func Offer(c Case) (offer Grants) {
	j := newJudge(c)
	if _, denied := j.firstRule(chat.RuleDeny); denied || j.reason().Reserved() {
		return nil
	}
	for _, n := range j.needs() {
		if n.offer == "" || !n.covers(n.offer) {
			return nil
		}
		if !slices.Contains(offer, n.offer) {
			offer = append(offer, n.offer)
		}
	}
	return offer
}

func (g Grants) cover(needs []need) bool {
	return !slices.ContainsFunc(needs, func(n need) bool { return !slices.ContainsFunc(g, n.covers) })
}

func (j *judge) needs() []need {
	switch r := j.Request; {
	case r.Kind == chat.RequestEdit && len(r.Changes) > 0 && j.keepsToFolder(j.uses):
		return []need{exactly(EditGrant)}
	case r.Kind == chat.RequestCommand:
		return j.lineNeeds()
	case r.Kind != chat.RequestTool, r.Name == "", r.ToolKind == chat.ToolRun, r.ToolKind == chat.ToolEdit:
		return []need{unmet}
	case j.isRead() && len(r.Paths) > 0:
		return j.readNeeds(j.uses, j.isShared)
	case r.Host != "":
		return []need{hostNeed(r.Host)}
	case j.isRead(), !j.keepsToFolder(slices.DeleteFunc(slices.Clone(j.uses), j.isNowhere)):
		return []need{unmet}
	case j.line != nil:
		return append(j.lineNeeds(), exactly(ToolPrefix+r.Name))
	default:
		return []need{exactly(ToolPrefix + r.Name)}
	}
}

func hostNeed(host string) need {
	if host == chat.UnknownHost {
		return unmet
	}
	return exactly(HostPrefix + host)
}

// readNeeds returns a need for the folder of each file that is read, unless the file is free to read.
func (j *judge) readNeeds(uses []use, isFree func(File) bool) (needs []need) {
	for _, u := range uses {
		for _, f := range j.files(u) {
			if isFree(f) {
				continue
			}
			folder := f.Real
			if !f.IsDir {
				folder = filepath.Dir(folder)
			}
			n := need{covers: func(grant string) bool {
				dir, found := strings.CutPrefix(grant, ReadPrefix)
				return found && within(dir, f.Real) && !strings.Contains(filepath.ToSlash(f.Real[len(dir):]), "/.")
			}}
			if isRoot := folder == filepath.Dir(folder); !isRoot && (!u.IsPattern || f.Exists) {
				n.offer = ReadPrefix + folder
			}
			needs = append(needs, n)
		}
	}
	return needs
}

func (j *judge) lineNeeds() (needs []need) {
	if !j.line.plain {
		return []need{unmet}
	}
	for _, c := range j.line.commands {
		needs = append(needs, j.commandNeeds(c)...)
	}
	return needs
}

func (j *judge) commandNeeds(c command) []need {
	uses, texts := j.usesOf(c), c.texts()
	if c.readsOnly() {
		needs := j.readNeeds(uses, func(f File) bool { return f.Nowhere || j.isShared(f) || j.inFolders(f) })
		// Git runs what a repository's settings name, and another folder may be a repository.
		runsElsewhere := slices.Contains(texts[:min(3, len(texts))], "-C") || !slices.Equal(c.dirs, []string{j.Dir})
		if c.program() == "git" && (j.GitRunsPrograms || runsElsewhere) {
			grant := strings.Join(texts[:2], " ")
			needs = append(needs, need{grant, func(g string) bool { return g == grant && !isFlag(texts[1]) }})
		}
		return needs
	}
	if len(c.writes) > 0 || c.hasPattern() {
		return []need{unmet}
	}
	f := formOf(texts)
	if c.program() == "git" && len(texts) > 1 && listed("add commit", texts[1]) { // These change none of the files that they name.
		uses = slices.DeleteFunc(uses, func(u use) bool { return j.inFolders(j.files(u)[0]) })
	}
	if f.risk != "" || !j.keepsToFolder(uses) {
		return []need{unmet}
	}
	makesEmptyFiles := texts[0] == "mkdir" || texts[0] == "touch"
	n := need{covers: func(grant string) bool {
		return grant == EditGrant && makesEmptyFiles || j.coversCommand(strings.Fields(grant), texts, f, uses)
	}}
	if !slices.ContainsFunc(f.grant, needsQuotes) {
		n.offer = strings.Join(f.grant, " ")
	}
	needs := []need{n}
	for _, host := range c.hosts() {
		needs = append(needs, hostNeed(host))
	}
	return needs
}

func (j *judge) coversCommand(grant, texts []string, f form, uses []use) bool {
	switch {
	case len(grant) == 0 || strings.Contains(grant[0], ":"):
		return false
	case f.exact:
		return slices.Equal(grant, f.grant) || coversPushToOrigin(grant, f.grant)
	case len(grant) > len(texts) || !slices.Equal(grant, texts[:len(grant)]):
		return false
	case !f.unfamiliar && len(f.grant) > 0:
		return len(grant) >= len(f.grant) || riskyWord(programName(texts[0]), texts[1:]) == ""
	}
	// A further argument of an unknown program might be a subcommand, unless it is a file, a URL or a harmless flag.
	return !slices.ContainsFunc(texts[len(grant):], func(text string) bool {
		isFile := slices.ContainsFunc(uses, func(u use) bool {
			return u.word == text && j.files(u)[0].Exists && strings.ContainsAny(text, "./")
		})
		isURL := !isFlag(text) && hostOf(text) != ""
		return !isFile && !isURL && !listed("-v -q --verbose --quiet --help", text)
	})
}

// coversPushToOrigin lets a bare "git push", as earlier releases stored it, cover a push of any branch to origin.
func coversPushToOrigin(grant, words []string) bool {
	isBarePush := len(grant) == 2 && programName(grant[0]) == "git" && grant[1] == "push"
	return isBarePush && len(words) > 2 && slices.Equal(grant, words[:2]) && words[2] == "origin"
}
