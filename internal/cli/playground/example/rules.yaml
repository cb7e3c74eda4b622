version: 1
rules:
  - mask: # the first rule that selects a value wins
      - {path: "$.store.phone", with: keep}
      - {key: id, with: {partial: {last: 2}}}
      - {key: "internal_*", with: drop}
      - {find: {regexp: 'EMP-\d{6}'}, with: hide}
      - {use: builtin}
tests:
  - name: phones keep their ends
    result: {phone: "13812345678"}
    want: {phone: "138****5678"}
