format: 1
name: roundcube-mark-read
description: Mark every unread message of the inbox as read.
sites: ["{{mail}}"]
params:
  mail: {type: url, description: The address of the webmail}
  user: {}
steps:
  - workflow: roundcube-sign-in
    args: {mail: "{{mail}}", user: "{{user}}"}
  - tool: browser_each
    args:
      where: unread
      steps: [mark_read]
    save: result
outputs: {answer: "{{result}}"}
