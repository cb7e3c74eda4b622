# The rules that apply when there is no rules file, and that {use: builtin} stands for.
rules:
  - reject_masked: true # {use: builtin} brings in only the masks
    mask:
      # By member name or label
      - {field: secret, with: hide}
      - {field: id, with: hide}
      - {field: bank, with: safe_card}
      - {field: phone, with: safe_phone}
      - {field: email, with: safe_email}
      - {field: address, with: safe_address}
      - {field: name, with: safe_name}
      # By shape
      - {find: secret, with: hide}
      - {find: cn_id, with: hide}
      - {find: ssn, with: hide}
      - {find: card, with: safe_card}
      - {find: iban, with: safe_card}
      - {find: phone, with: safe_phone}
      - {find: email, with: safe_email}
      - {find: cn_address, with: safe_address}
      - {find: ip, with: hide}
      # Other copies of what the names and labels selected
      - {find: repeated}
      # Lesser kinds, which yield to all of the above
      - {field: birthdate, with: hide}
      - {field: handle, with: hide}
      - {field: plate, with: hide}
      - {find: plate, with: hide}
      # In prose
      - {find: address, with: safe_address}
      - {find: name_strict, with: safe_name}
      - {find: repeated}
      # Audit lines name a rule by its line, so new ones go at the end
      - {find: national_id, with: hide}
      - {field: location, with: hide}
      - {field: device, with: hide}
