package guard

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/secrets"
	"tasuki/internal/session/policy"
	"tasuki/internal/workspace"
)

// maxEnvFile is the size of the largest .env file whose values are masked.
const maxEnvFile = 1 << 20

// Outgoing says what has to stay out of all that tasuki itself passes to an agent. It is for one goroutine at a time.
type Outgoing struct {
	masker  *secrets.Masker
	denied  func(path string) bool
	filters *workspace.Filters
	version string
}

// Outgoing reads the project's .env files and the user's rules as they are now. It has to be closed.
func (g *Guard) Outgoing(ctx context.Context, place chat.Place, trusted bool) *Outgoing {
	files := map[string]string{}
	for _, dir := range slices.Compact([]string{place.Dir, place.Project, agents.RepositoryRoot(place.Project)}) {
		walk(dir, func(path string, entry os.DirEntry) bool {
			if secrets.IsEnvFile(entry.Name()) {
				files[path], _ = agents.ReadText(path, maxEnvFile) // What cannot be read cannot have been printed either.
			}
			return true
		})
	}
	return &Outgoing{
		masker: secrets.New(files), denied: g.Denied(place, trusted), filters: workspace.NewFilters(ctx, place.Dir),
		version: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, files, g.settings(place, trusted).rulesFor("")))),
	}
}

// Close ends its run of git.
func (o *Outgoing) Close() { o.filters.Close() }

// Version changes when what is masked or withheld may have.
func (o *Outgoing) Version() string { return o.version }

// Mask puts secrets.Placeholder in the place of each secret.
func (o *Outgoing) Mask(text string) string {
	masked, _ := o.masker.Mask(text)
	return masked
}

// WithholdsFile reports whether a file goes by its name only. The content may be a diff.
func (o *Outgoing) WithholdsFile(path, content string) bool {
	return secrets.LooksSecret(path, content) || o.denied(path) || o.filters.Has(path)
}

// WithholdsOutput reports whether a command names a denied file, or does no more than print one that goes by its name only.
func (o *Outgoing) WithholdsOutput(command string) bool {
	const mostWords = 200
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`;|&<>()=:,", r) })
	words = words[:min(len(words), mostWords)]
	return slices.ContainsFunc(words, o.denied) ||
		policy.ReadsOnly(command) && slices.ContainsFunc(words, func(word string) bool { return o.WithholdsFile(filepath.Clean(word), "") })
}

// ImageSize returns the bytes of an image that is still there and is not denied, or else 0.
func (o *Outgoing) ImageSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || o.denied(path) {
		return 0
	}
	return info.Size()
}
