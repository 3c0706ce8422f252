#!/usr/bin/env bash
# Fails if a relative link in a Markdown page leads to no file, or to no heading of that file.
# Usage: check_links.sh PAGE or FOLDER...
set -euo pipefail
export LC_ALL=C

without_listings() { awk '/^ *```/ { inside = !inside; next } !inside' "$1"; }

# A heading's anchor is its text in lower case, without punctuation, and with hyphens for spaces.
anchors() {
  without_listings "$1" | sed -n 's/^#\+ //p' | tr '[:upper:]' '[:lower:]' |
    tr -cd '[:alnum:] _\n-' | tr ' ' -
}

pages=$(find "$@" -name '*.md')
status=0
while read -r page; do
  while read -r link; do
    path=${link%%#*}
    target=$page
    if [[ -n $path ]]; then target=$(dirname "$page")/$path; fi
    if [[ ! -e $target ]]; then
      echo "$page: $link leads to no file"
      status=1
    elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <<<"$(anchors "$target")"; then
      echo "$page: $link leads to no heading"
      status=1
    fi
  done < <(without_listings "$page" | grep -o '\]([^) ]*)' | sed 's/^](//; s/)$//' | grep -v '^[a-z]*:')
done <<<"$pages"
exit "$status"
