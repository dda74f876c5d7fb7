version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    depguard:
      # Imports run one way: cmd → cli → tui, host → session → history → agents, store, workspace → i18n → chat.
      rules:
        chat:
          files: ["**/internal/chat/**"]
          deny: [{ pkg: tasuki/, desc: chat imports nothing of ours }]
        i18n:
          files: ["**/internal/i18n/**"]
          list-mode: lax
          allow: [tasuki/internal/chat]
          deny: [{ pkg: tasuki/, desc: i18n imports only chat }]
        agents:
          files: ["**/internal/agents/**", "!$test"]
          list-mode: lax
          allow: [tasuki/internal/agents, tasuki/internal/chat, tasuki/internal/crash, tasuki/internal/i18n, tasuki/internal/mailbox, tasuki/internal/fspath]
          deny: [{ pkg: tasuki/, desc: an adapter knows only the vocabulary }]
        store-and-workspace:
          files: ["**/internal/store/**", "**/internal/workspace/**", "!$test"]
          list-mode: lax
          allow: [tasuki/internal/cells, tasuki/internal/chat, tasuki/internal/crash, tasuki/internal/i18n, tasuki/internal/fspath]
          deny: [{ pkg: tasuki/, desc: the store and the workspace know only the vocabulary }]
        cells-and-config:
          files: ["**/internal/cells/**", "**/internal/config/**", "!$test"]
          list-mode: lax
          allow: [tasuki/internal/cells, tasuki/internal/chat, tasuki/internal/i18n, tasuki/internal/fspath, tasuki/internal/store]
          deny: [{ pkg: tasuki/, desc: text and settings depend on no session and no screen }]
        session-and-history:
          files: ["**/internal/session/**", "**/internal/history/**", "!$test"]
          deny:
            - { pkg: tasuki/internal/tui, desc: a front imports the session and not the reverse }
            - { pkg: tasuki/internal/cli, desc: a front imports the session and not the reverse }
            - { pkg: tasuki/internal/host, desc: a host serves a session and not the reverse }
        machine:
          files: ["**/internal/session/machine/**", "**/internal/session/api/**", "!$test"]
          list-mode: lax
          allow:
            [tasuki/internal/agents$, tasuki/internal/agents/kit$, tasuki/internal/chat, tasuki/internal/i18n, tasuki/internal/session/api,
             tasuki/internal/session/handoff, tasuki/internal/session/policy]
          deny:
            - { pkg: tasuki/, desc: the reducer and its values know no runner and no disk }
            - { pkg: os, desc: the reducer does no input or output }
            - { pkg: net, desc: the reducer does no input or output }
            - { pkg: sync, desc: the reducer runs on one goroutine }
            - { pkg: crypto/rand, desc: the reducer takes its seed from its rules }
        tui:
          files: ["**/internal/tui/**", "!$test"]
          deny:
            - { pkg: tasuki/internal/cli, desc: the command line starts the screen and not the reverse }
            - { pkg: tasuki/internal/host, desc: the screen reaches a session through its client }
            - { pkg: tasuki/internal/store, desc: the screen reaches a session through its client }
            - { pkg: tasuki/internal/workspace, desc: the screen reaches a session through its client }
            - { pkg: tasuki/internal/history, desc: the screen reaches a session through its client }
            - { pkg: tasuki/internal/session/machine, desc: the screen reaches a session through its client }
        bubble-tea:
          files: ["!**/internal/tui/**"]
          deny: [{ pkg: charm.land/, desc: only tui knows Bubble Tea }]
        vendors:
          files: ["!**/cmd/**", "!**/internal/agents/**", "!$test"]
          deny:
            - { pkg: tasuki/internal/agents/claude, desc: only cmd names an adapter }
            - { pkg: tasuki/internal/agents/codex, desc: only cmd names an adapter }
            - { pkg: tasuki/internal/agents/acp, desc: only cmd names an adapter }
        test-rig:
          files: ["!**/internal/e2e/**", "!$test"]
          deny: [{ pkg: tasuki/internal/e2e, desc: the stand-in model stays out of the product }]

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
