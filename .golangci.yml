version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, gocyclo, intrange, misspell, modernize, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard: # what each part may import of this module
      rules:
        text:
          files: ["**/internal/text/**", "!$test"]
          list-mode: lax
          deny: &inward [{pkg: github.com/mcphook/mcphook, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/mcphook/mcphook/internal/text
        json:
          files: ["**/internal/json/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
        doc:
          files: ["**/internal/doc/**", "**/internal/finding/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/doc
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
        recognise:
          files: ["**/internal/recognise/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/recognise
            - github.com/mcphook/mcphook/internal/doc
            - github.com/mcphook/mcphook/internal/finding
            - github.com/mcphook/mcphook/internal/text
        mask:
          files: ["**/internal/mask/**", "**/internal/schema/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/mask
            - github.com/mcphook/mcphook/internal/schema
            - github.com/mcphook/mcphook/internal/doc
            - github.com/mcphook/mcphook/internal/finding
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
        maskers:
          files: ["**/maskers/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/mask
            - github.com/mcphook/mcphook/internal/schema
            - github.com/mcphook/mcphook/internal/recognise
            - github.com/mcphook/mcphook/internal/doc
            - github.com/mcphook/mcphook/internal/finding
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
        mcp:
          files: ["**/internal/mcp/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/mcp
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
        agentrun:
          files: ["**/internal/agentrun/**", "**/internal/serve/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/mcp
            - github.com/mcphook/mcphook/internal/serve
            - github.com/mcphook/mcphook/internal/json
        sdk:
          files: ["**/sdk/*.go", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/agentrun
            - github.com/mcphook/mcphook/internal/mcp
            - github.com/mcphook/mcphook/internal/serve
            - github.com/mcphook/mcphook/internal/schema
            - github.com/mcphook/mcphook/internal/json
        core: # only the handler knows AgentRun
          files: ["**/sdk/*.go", "!**/sdk/payload.go", "!$test"]
          deny: [{pkg: github.com/mcphook/mcphook/internal/agentrun, desc: "the core knows no door"}]
        guard:
          files: ["**/internal/guard/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/sdk$
            - github.com/mcphook/mcphook/internal/guard
            - github.com/mcphook/mcphook/internal/mcp
            - github.com/mcphook/mcphook/internal/serve
            - github.com/mcphook/mcphook/internal/mask/token
            - github.com/mcphook/mcphook/internal/mask/placeholder
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
        policy:
          files: ["**/internal/policy/**", "**/sdk/rules/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/sdk$
            - github.com/mcphook/mcphook/maskers
            - github.com/mcphook/mcphook/internal/policy
            - github.com/mcphook/mcphook/internal/serve/loopback
            - github.com/mcphook/mcphook/internal/agentrun
            - github.com/mcphook/mcphook/internal/mcp
            - github.com/mcphook/mcphook/internal/mask
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
            - github.com/mcphook/mcphook/internal/picture
            - github.com/mcphook/mcphook/internal/vault
        vault:
          files: ["**/internal/vault/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/internal/vault
            - github.com/mcphook/mcphook/internal/mask/placeholder
            - github.com/mcphook/mcphook/internal/text
        service:
          files: ["**/sdk/service/**", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/sdk$
            - github.com/mcphook/mcphook/sdk/rules
            - github.com/mcphook/mcphook/internal/audit
            - github.com/mcphook/mcphook/internal/serve
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
        cli:
          files: ["**/internal/cli/**", "**/userhook/*.go", "!$test"]
          list-mode: lax
          deny: *inward
          allow:
            - github.com/mcphook/mcphook/sdk$
            - github.com/mcphook/mcphook/sdk/rules
            - github.com/mcphook/mcphook/internal/audit
            - github.com/mcphook/mcphook/sdk/service
            - github.com/mcphook/mcphook/maskers
            - github.com/mcphook/mcphook/internal/cli
            - github.com/mcphook/mcphook/internal/guard
            - github.com/mcphook/mcphook/internal/policy
            - github.com/mcphook/mcphook/internal/serve
            - github.com/mcphook/mcphook/internal/mask
            - github.com/mcphook/mcphook/internal/json
            - github.com/mcphook/mcphook/internal/text
            - github.com/mcphook/mcphook/internal/vault
            - github.com/mcphook/mcphook/sdk/vault
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
