# One policy for a SQL server and a search tool. Set MCPHOOK_KEY and DPO_KEY, then:
#   userhook test --rules rules.yaml
#   userhook serve --rules rules.yaml --shadow --audit-log audit.jsonl    # survey first
#   userhook report --rules rules.yaml audit.jsonl
version: 1
rules:
  - name: no-ddl
    tools: execute_sql
    deny_arguments: {path: $.sql, find: {words: [drop, truncate, alter, grant]}}
    message: Only queries and row changes are allowed.

  - name: tenant
    tools: execute_sql
    arguments: {tenant: "${header:X-Tenant}"} # a gateway must set this header
    restore: {path: $.sql, escape: sql}

  - name: search
    tools: web_search
    reject_masked: false # a search overwrites nothing
    mask_arguments:
      - {find: invisible, with: drop}
      - {find: {words_file: code-names.txt}, with: {replace: "[PROJECT]"}}
      - {use: builtin, with: hide}

  - name: privacy-officer
    caller: {X-Role-Key: "${DPO_KEY}"}
    mask: {path: $, with: keep}

  - mask:
      - {name: hidden-text, find: invisible, with: drop}
      - {name: own-address, find: {words: [support@example.com]}, with: keep}
      - {name: code-names, find: {words_file: code-names.txt}, with: {replace: "[PROJECT]"}}
      - {name: personal-data, use: builtin, except: [ip], with: token}

audit: {in: meta, headers: [X-User, X-Tenant]}

tests:
  - name: a table cannot be dropped
    tool: execute_sql
    caller: {X-Tenant: acme}
    args: {sql: DROP TABLE customers}
    denied: true
  - name: a query needs a tenant
    tool: execute_sql
    args: {sql: select 1}
    denied: true
  - name: a name goes back to the database as text, and comes out as a token
    tool: execute_sql
    caller: {X-Tenant: acme}
    args: {sql: "select * from customers where full_name = '${token:Sean O'Neill}'", tenant: globex}
    want_args: {sql: "select * from customers where full_name = 'Sean O''Neill'", tenant: acme}
    result: [{full_name: Sean O'Neill, email: sean@example.com, server: 93.184.216.34}]
    want: [{full_name: "${token:Sean O'Neill}", email: "${token:sean@example.com}", server: 93.184.216.34}]
  - name: a mask is not saved over real data
    tool: execute_sql
    caller: {X-Tenant: acme}
    args: {sql: "update customers set note = 'about [PROJECT]'"}
    denied: true
  - name: nothing private goes out in a search
    tool: web_search
    args: {query: "project falcon li@exam\u200bple.com"}
    want_args: {query: "[PROJECT] EMAIL_HIDDEN"}
  - name: results lose hidden text and code names
    tool: web_search
    result: "Ask support@example.com about 猎鹰计划\u202e."
    want: "Ask support@example.com about [PROJECT]."
  - name: the privacy officer sees everything
    tool: web_search
    caller: {X-Role-Key: "${DPO_KEY}"}
    result: {email: sean@example.com}
    want: {email: sean@example.com}
