#!/bin/sh
# Usage: dist.sh [PLATFORM...]
# Fills dist/ with the programs, the Debian packages, the extension and their checksums. `make dist` runs it.
set -eu
umask 022
export CGO_ENABLED=0

[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
command -v dpkg-deb > /dev/null || { echo 'The packages need dpkg-deb: install dpkg.' >&2; exit 1; }
version=$(bin/errand version | sed -n '1s/errand //p')
# A program has at most 50 MB, apart from the runtime that it carries for models in the browser.
most_bytes=$((50000000 + $(wc -c < extension/runtime.zip)))
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist
packaging/licences.sh "$@" js/wasm > dist/LICENSES.txt

# deb PROGRAM ARCH
deb() {
  root=$stage/$2
  packaging/install.sh "$1" bin/errand "$root/usr"
  mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
  mkdir -p "$root/DEBIAN" "$root/usr/share/doc/errand"
  cp -R README*.md CONTRIBUTING.md docs examples "$root/usr/share/doc/errand"
  cp dist/LICENSES.txt "$root/usr/share/doc/errand/copyright"
  chmod -R u=rwX,go=rX "$root"
  sed "s/@VERSION@/$version/; s/@ARCH@/$2/; s/@SIZE@/$(du -sk "$root/usr" | cut -f1)/" packaging/control > "$root/DEBIAN/control"
  dpkg-deb --root-owner-group -Zgzip --build "$root" "dist/errand_${version}_$2.deb"
}

for platform; do
  os=${platform%/*} arch=${platform#*/}
  program=dist/errand-$version-$os-$arch$(GOOS=$os go env GOEXE)
  echo "Building $program"
  GOOS=$os GOARCH=$arch go build -trimpath -ldflags='-s -w' -tags modelruntime -o "$program" ./cmd/errand
  [ "$(wc -c < "$program")" -lt $most_bytes ] || { echo "$program has grown past $most_bytes bytes." >&2; exit 1; }
  [ "$os" != linux ] || deb "$program" "$arch"
done

cp -R extension/dist "$stage/extension"
cp dist/LICENSES.txt "$stage/extension"
go run ./packaging/zip "$stage/extension" > "dist/errand-$version-extension.zip"
(cd dist && sha256sum -- * > "$stage/sums")
mv "$stage/sums" dist/SHA256SUMS
