format: 1
name: approve-order
request: Approve order {{number}}
sites: [example.com]
params:
  number: {description: "Such as PO-1042"}
effects: [send]
steps:
  - tool: browser_navigate
    args: {url: "https://shop.example.com/orders?q={{number}}"}
  - extract: {total: Total}
    save: order
  - assert: {expr: float(order.total) < 500}
  - tool: browser_click
    target: {role: button, name: Approve, row: ["{{number}}"]}
    effect: send
    expect: {says: Approved}
outputs: {answer: "Approved {{order.total}}"}
