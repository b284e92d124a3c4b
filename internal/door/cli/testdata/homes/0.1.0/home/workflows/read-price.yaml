format: 1
name: read-price
sites: [example.com]
params: {address: {type: url}}
steps:
  - {tool: browser_navigate, args: {url: "{{address}}"}}
  - {extract: {weight: Weight}, save: found}
outputs: {weight: "{{found.weight}}"}
