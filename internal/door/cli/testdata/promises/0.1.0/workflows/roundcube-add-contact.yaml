format: 1
name: roundcube-add-contact
description: Add a contact to the address book.
sites: ["{{mail}}"]
params:
  mail: {type: url, description: The address of the webmail}
  user: {}
  first_name: {}
  last_name: {}
  email: {}
  phone: {default: ""}
effects: [send]
steps:
  - workflow: roundcube-sign-in
    args: {mail: "{{mail}}", user: "{{user}}"}
  - tool: browser_click
    target: {role: button, name: Contacts}
    expect: {url: _task=addressbook}
  - tool: browser_click
    target: {role: button, name: Create}
    expect: {target: {role: textbox, name: First Name}}
  - tool: browser_type
    target: {role: textbox, name: First Name}
    args: {text: "{{first_name}}"}
  - tool: browser_type
    target: {role: textbox, name: Last Name}
    args: {text: "{{last_name}}"}
  - tool: browser_type
    target: {role: textbox, name: Email}
    args: {text: "{{email}}"}
  - if: {expr: 'phone != ""'}
    tool: browser_type
    target: {role: textbox, name: Phone}
    args: {text: "{{phone}}"}
  - tool: browser_click
    target: {role: button, name: Save, frame: [Contact properties]}
    effect: send
    expect: {says: Successfully saved.}
