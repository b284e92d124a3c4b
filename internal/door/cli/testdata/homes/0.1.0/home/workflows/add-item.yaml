format: 1
name: add-item
description: Add {{new_item}} to the list
request: Add {{new_item}} to the list
sites: [example.com]
params:
  new_item: {default: oat milk, example: oat milk}
effects: [send]
steps:
  - tool: browser_navigate
    args: {url: 'https://shop.example.com'}
    expect: {url: example.com}
  - tool: browser_type
    target:
      role: textbox
      name: New item
      near: Shopping list
      beside: [Add, Remove]
    args: {text: '{{new_item}}'}
    expect: {value: '{{new_item}}'}
  - tool: browser_click
    target:
      role: button
      name: Add
      near: Shopping list
      beside: [New item, Remove]
    effect: send
    expect: {changed: true}
