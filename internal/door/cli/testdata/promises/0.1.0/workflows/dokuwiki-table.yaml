format: 1
name: dokuwiki-table
description: Save the table of a page as a file.
sites: ["{{wiki}}"]
params:
  wiki: {type: url, description: The address of the wiki's doku.php}
  user: {}
  id: {}
  file: {default: table.csv}
steps:
  - workflow: dokuwiki-open
    args: {wiki: "{{wiki}}", user: "{{user}}", id: "{{id}}"}
  - tool: browser_extract
    args: {filename: "{{file}}"}
    save: table
outputs: {file: "{{table.file}}", rows: "{{len(table.rows)}}"}
