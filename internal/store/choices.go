package store

import (
	"slices"

	"tasuki/internal/chat"
)

// What the user has chosen for all sessions, beside trust and grants.
const (
	sharingFile = "sharing.json" // a Sharing
	modelsFile  = "models.json"  // agent → the model and effort last chosen
)

// Sharing is what the user has agreed to show one agent of another's kit. It names servers, and holds no definition.
type Sharing struct {
	Files   *bool    `json:"files,omitempty"` // nil until the user has answered
	Servers []string `json:"servers,omitempty"`
}

// Sharing returns the user's answers. One that cannot be read shares nothing.
func (s *Store) Sharing() Sharing {
	sharing, _ := loadShared[Sharing](s, sharingFile)
	return sharing
}

// ShareFiles records the answer about instructions, skills and commands.
func (s *Store) ShareFiles(shared bool) error {
	return s.changeSharing(func(sharing *Sharing) { sharing.Files = &shared })
}

// ShareServer records the answer about one server.
func (s *Store) ShareServer(key string, shared bool) error {
	return s.changeSharing(func(sharing *Sharing) {
		sharing.Servers = slices.DeleteFunc(sharing.Servers, func(other string) bool { return other == key })
		if shared {
			sharing.Servers = append(sharing.Servers, key)
		}
	})
}

func (s *Store) changeSharing(change func(*Sharing)) error {
	return s.lockedBriefly(sharingFile, func(path string) error {
		return rewrite(s.disk, path, func(sharing *Sharing) error {
			change(sharing)
			return nil
		})
	})
}

// Models returns the model and effort that were last chosen for each agent.
func (s *Store) Models() map[string]chat.ModelChoice {
	models, _ := loadShared[map[string]chat.ModelChoice](s, modelsFile) // Without them, each CLI chooses.
	return models
}

// SetModel records the choice for an agent.
func (s *Store) SetModel(agent string, choice chat.ModelChoice) error {
	return changeMap(s, modelsFile, func(models map[string]chat.ModelChoice) { models[agent] = choice })
}

const quotasFile = "quotas.json" // agent → the quota that it last reported

// Quotas returns what each agent has last reported. Some may have been reset since.
func (s *Store) Quotas() map[string]chat.Quota {
	quotas, _ := loadShared[map[string]chat.Quota](s, quotasFile) // Without them, none is shown.
	return quotas
}

// SetQuota records an agent's quota.
func (s *Store) SetQuota(agent string, quota chat.Quota) error {
	return changeMap(s, quotasFile, func(quotas map[string]chat.Quota) { quotas[agent] = quota })
}
