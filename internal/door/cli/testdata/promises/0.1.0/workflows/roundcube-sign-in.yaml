format: 1
name: roundcube-sign-in
description: Open the inbox of a Roundcube in English, and sign in with the secret MAIL_PASSWORD if it asks.
sites: ["{{mail}}"]
params:
  mail: {type: url, description: The address of the webmail}
  user: {}
steps:
  - tool: browser_navigate
    args: {url: "{{mail}}"}
  - if: {target: {role: textbox, name: Password}}
    steps:
      - tool: browser_type
        target: {role: textbox, name: Username}
        args: {text: "{{user}}"}
      - tool: browser_type
        target: {role: textbox, name: Password}
        args: {text: "{{secret.MAIL_PASSWORD}}", submit: true}
        expect: {target: {role: button, name: Logout}}
