format: 1
name: roundcube-reply
description: Send one reply to each unread message of a sender.
sites: ["{{mail}}"]
params:
  mail: {type: url, description: The address of the webmail}
  user: {}
  sender: {}
  text: {}
effects: [send]
steps:
  - workflow: roundcube-sign-in
    args: {mail: "{{mail}}", user: "{{user}}"}
  - tool: browser_each
    args:
      where: unread and sender contains {{sender}}
      steps: [{do: reply, text: "{{text}}"}]
    save: result
outputs: {answer: "{{result}}"}
