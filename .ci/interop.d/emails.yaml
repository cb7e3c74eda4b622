# Every message is searched, but the conformance suite sends nothing that this selects.
version: 1
rules:
  - mask: {find: email, with: safe_email}
