format: 1
name: dokuwiki-replace
description: Change one passage of a page, and leave the rest as it is.
sites: ["{{wiki}}"]
params:
  wiki: {type: url, description: The address of the wiki's doku.php}
  user: {}
  id: {}
  old: {description: The passage as it stands in the source}
  new: {}
effects: [send]
steps:
  - workflow: dokuwiki-open
    args: {wiki: "{{wiki}}", user: "{{user}}", id: "{{id}}"}
  - tool: browser_click
    target: {role: link, name_contains: Edit this page}
    expect: {url: do=edit}
  - tool: browser_type
    target: {role: textbox, name: wikitext}
    args: {replace: "{{old}}", text: "{{new}}"}
  - tool: browser_click
    target: {role: button, name: Save}
    effect: send
    expect: {changed: true, no_target: {role: textbox, name: wikitext}}
