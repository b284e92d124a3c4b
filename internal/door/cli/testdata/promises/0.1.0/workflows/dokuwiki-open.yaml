format: 1
name: dokuwiki-open
description: Open a page of a DokuWiki in English, and sign in with the secret WIKI_PASSWORD if it asks.
sites: ["{{wiki}}"]
params:
  wiki: {type: url, description: The address of the wiki's doku.php}
  user: {}
  id: {description: "The page, such as wiki:welcome"}
steps:
  - tool: browser_navigate
    args: {url: "{{wiki}}?id={{id}}"}
  - if: {text: Permission Denied, target: {role: textbox, name: Password}}
    steps:
      - tool: browser_type
        target: {role: textbox, name: Username}
        args: {text: "{{user}}"}
      - tool: browser_type
        target: {role: textbox, name: Password}
        args: {text: "{{secret.WIKI_PASSWORD}}", submit: true}
        expect: {target: {role: link, name: Log Out}}
  - assert: {no_text: This topic does not exist yet}
