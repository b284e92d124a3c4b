#!/bin/sh
# Usage: install.sh PROGRAM NATIVE PREFIX
# Lays out errand under a prefix. NATIVE is a build that runs here, which writes the completions.
set -eu
program=$1 native=$2 prefix=$3

mkdir -p "$prefix/bin" "$prefix/share/bash-completion/completions" "$prefix/share/fish/vendor_completions.d" "$prefix/share/zsh/site-functions"
install -m 755 "$program" "$prefix/bin/errand"
"$native" completion bash > "$prefix/share/bash-completion/completions/errand"
"$native" completion fish > "$prefix/share/fish/vendor_completions.d/errand.fish"
"$native" completion zsh > "$prefix/share/zsh/site-functions/_errand"
