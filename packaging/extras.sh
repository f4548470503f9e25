#!/bin/sh
# Writes what the archives hold besides the tree's own files: shell completions, and the licence of
# everything that is linked into the binary on any system.
set -eu
export CGO_ENABLED=0 LC_ALL=C
cd "$(dirname "$0")/.."
out=packaging/extras
rm -rf $out
mkdir -p $out/completions

for shell in bash:carlo.bash zsh:_carlo fish:carlo.fish powershell:carlo.ps1; do
  go run -trimpath ./cmd/carlo completion "${shell%:*}" >"$out/completions/${shell#*:}"
done

notice() {
  printf '\n======== %s\n\n' "$1"
  cat "$2"
}

for system in linux darwin windows; do
  GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/carlo
done >$out/modules

{
  echo "Carlo includes the work of others, under the licences below."
  echo "Portions of this software are copyright The FreeType Project (www.freetype.org). All rights reserved."
  echo "Its figures use the Liberation fonts, under the SIL Open Font License."
  notice "Go, $(go env GOVERSION)" "$(go env GOROOT)/LICENSE"
  notice "The direction numbers of Sobol points" rng/sobol_directions.LICENSE
  sort -u $out/modules | while read -r module folder; do
    files=$(cd "$folder" && find . -name testdata -prune -o -type f ! -name '*.go' \
      \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -name ftl.txt \) -print | sort)
    if [ -z "$files" ]; then
      echo "$module has no licence file" >&2
      exit 1
    fi
    for file in $files; do
      notice "$module, ${file#./}" "$folder/$file"
    done
  done
} >$out/NOTICES.txt
