never: [bank.example]
rules:
  - {site: mail.example.com, effect: delete, then: deny}
