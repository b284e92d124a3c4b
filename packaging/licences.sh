#!/bin/sh
# Usage: licences.sh PLATFORM...
# Prints errand's licence, and those of the code that is linked into it for these platforms.
set -eu

cat LICENSE
printf '\n\n==== Go ====\n\n'
cat "$(go env GOROOT)/LICENSE"
for platform; do
  main=./cmd/errand
  [ "$platform" != js/wasm ] || main=./cmd/errand-wasm
  GOOS=${platform%/*} GOARCH=${platform#*/} go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' "$main"
done | sort -u | while read -r module folder; do
  printf '\n\n==== %s ====\n\n' "$module"
  find "$folder" -maxdepth 1 -type f \( -iname '*licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
done
