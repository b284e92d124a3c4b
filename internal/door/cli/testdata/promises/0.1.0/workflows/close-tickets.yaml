format: 1
name: close-tickets
description: type Note for each chosen row, click Save for each chosen row
sites: [example.com]
params:
  owner: {example: Ann}
effects: [send]
steps:
  - tool: browser_navigate
    args: {url: 'https://help.example.com/tickets'}
    expect: {url: example.com}
  - tool: browser_each
    args:
      steps:
        - {do: type, target: Note, text: 'Closing {{row.Title}}'}
        - {do: click, target: Save}
      where: owner == "{{owner}}"
    effect: send
    save: result
outputs: {answer: '{{result}}'}
