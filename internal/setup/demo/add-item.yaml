format: 1
name: add-item
description: Add an item to the shopping list.
sites: ["{{list}}"]
params:
  list: {type: url}
  item: {}
effects: [send]
steps:
  - tool: browser_navigate
    args: {url: "{{list}}"}
    expect: {title: Shopping list}
  - tool: browser_type
    target: {role: textbox, name: New item}
    args: {text: "{{item}}"}
  - tool: browser_click
    target: {role: button, name: Add}
    effect: send
    expect: {changed: true, text: "{{item}}"}
