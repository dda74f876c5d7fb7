package codex

// These are the parts of Codex's settings that we send with a thread, or read back.

// A threadConfig overrides keys of config.toml for one thread, and is never saved.
type threadConfig struct {
	Todos        bool                 `json:"tools.update_plan.enabled"`
	Questions    bool                 `json:"features.default_mode_request_user_input"`
	NoAdvisories bool                 `json:"suppress_unstable_features_warning"`
	Projects     map[string]project   `json:"projects,omitempty"`
	Profile      string               `json:"default_permissions,omitempty"`
	Profiles     map[string]profile   `json:"permissions,omitempty"`
	Servers      map[string]mcpServer `json:"mcp_servers,omitempty"`
	Skills       []skillSwitch        `json:"skills.config,omitempty"`
	Apps         *bool                `json:"features.apps,omitempty"`
	Plugins      *bool                `json:"features.plugins,omitempty"`
	RunHooks     bool                 `json:"features.hooks"`
	Hooks        hooksConfig          `json:"hooks"`
	WidenSandbox bool                 `json:"features.exec_permission_approvals,omitempty"`
	GoCache      string               `json:"shell_environment_policy.set.GOCACHE,omitempty"`
}

type hooksConfig struct {
	PreToolUse []hookGroup          `json:"PreToolUse"`
	State      map[string]hookState `json:"state"`
}

type hookGroup struct {
	Hooks   []hookHandler `json:"hooks"`
	Matcher string        `json:"matcher"`
}

type hookHandler struct {
	Async   bool   `json:"async"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	Type    string `json:"type"`
}

type hookState struct {
	Hash    string `json:"trusted_hash,omitempty"`
	Enabled bool   `json:"enabled"`
}

// userConfig is what config/read says of the user's own settings.
type userConfig struct {
	Model     string              `json:"model"`
	Effort    string              `json:"model_reasoning_effort"`
	Servers   map[string]struct{} `json:"mcp_servers"`
	Skills    struct{ Config []skillSwitch }
	Features  struct{ Hooks *bool }
	Hooks     struct{ State map[string]struct{} }
	Profile   string             `json:"default_permissions"`
	Profiles  map[string]profile `json:"permissions"`
	Workspace struct {
		Roots      []string `json:"writable_roots"`
		Network    bool     `json:"network_access"`
		NoTmpdir   bool     `json:"exclude_tmpdir_env_var"`
		NoSlashTmp bool     `json:"exclude_slash_tmp"`
	} `json:"sandbox_workspace_write"`
	Environment struct{ Set map[string]string } `json:"shell_environment_policy"`
}

type project struct {
	Trust string `json:"trust_level"`
}

// A profile says what a sandbox lets a command do.
type profile struct {
	Extends    string          `json:"extends,omitempty" toml:"extends"`
	Filesystem filesystem      `json:"filesystem,omitempty" toml:"filesystem"`
	Roots      map[string]bool `json:"workspace_roots,omitempty" toml:"-"`
	Network    *network        `json:"network,omitempty" toml:"-"`
}

// A filesystem gives each path its access. Under a special name such as
// ":workspace_roots" it can hold another filesystem, and it has one number.
type filesystem = map[string]any

type network struct {
	Enabled bool `json:"enabled"`
}

// A skillSwitch turns one skill on or off.
type skillSwitch struct {
	Path    string `json:"path,omitempty"`
	Name    string `json:"name,omitempty"`
	Enabled bool   `json:"enabled"`
}
