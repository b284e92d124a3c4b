format: 1
name: roundcube-archive
description: Archive a sender's messages whose subject has some words.
sites: ["{{mail}}"]
params:
  mail: {type: url, description: The address of the webmail}
  user: {}
  sender: {}
  words: {default: ""}
steps:
  - workflow: roundcube-sign-in
    args: {mail: "{{mail}}", user: "{{user}}"}
  - tool: browser_each
    args:
      where: sender contains {{sender}} and subject contains {{words}}
      steps: [archive]
    save: result
outputs: {answer: "{{result}}"}
