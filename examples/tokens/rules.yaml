# The agent gets a token for each phone number, and only send_sms turns it back.
# To serve this file, set MCPHOOK_KEY from "userhook keygen".
version: 1
rules:
  - server: contacts
    tools: [send_sms]
    restore: ["$.to"]
    reject_masked: true
  - mask:
      - {field: phone, with: token}
      - {use: builtin}
audit: {in: meta}
tests:
  - {tool: get_contact, result: {phone: "13812345678"}, absent: ["13812345678"]}
  - {tool: send_sms, args: {to: "138****5678"}, denied: true}
