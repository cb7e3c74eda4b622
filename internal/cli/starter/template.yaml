# Rules for userhook. Try them with:
#   userhook mask --rules rules.yaml --explain SAMPLE
#   userhook test --rules rules.yaml
# Paths repeat the samples' member names: check that none of those is itself personal.
# For completion in an editor, copy docs/rules.schema.json beside this file and make the first line
#   "# yaml-language-server: $schema=rules.schema.json", without the quotes.
version: 1
rules:
  # Every block that applies contributes, in order. Add server, tools or caller to narrow one.
  # - deny: ["delete_*"]          # hidden from tools/list and refused in tools/call
  - mask: # for each value, the first entry that selects it wins
      # - {path: "$.store.phone", with: keep}
      # - {key: "*_nickname", with: name}
      # - {find: {regexp: 'EMP-\d{6}'}, with: hide}
%s      - {use: builtin} # whatever else the built-in rules recognise
audit: {in: data} # where the audit ID goes: data, meta or none
tests: # serve does not start, or reload, unless these pass
  - {tool: some_tool, result: {phone: "19907654321"}, absent: ["19907654321"]}
