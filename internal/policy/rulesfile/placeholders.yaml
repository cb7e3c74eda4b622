# The guard's rules when it has no rules file. A placeholder goes back to the server that gave it, with no rule.
rules:
  - reject_masked: true
    mask: {use: builtin, with: placeholder}
