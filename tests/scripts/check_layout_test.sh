#!/usr/bin/env bash
# Gives the layout's check small trees with one fault each.
# Usage: check_layout_test.sh CHECK
set -euo pipefail
check=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect_fault MESSAGE FILE:INCLUDED...
expect_fault() {
  local tree entry
  tree=$(mktemp -d -p "$work")
  for entry in "${@:2}"; do
    mkdir -p "$(dirname "$tree/${entry%:*}")"
    touch "$tree/${entry%:*}"
    if [[ -n ${entry#*:} ]]; then echo "#include \"${entry#*:}\"" >>"$tree/${entry%:*}"; fi
  done
  if "$check" "$tree" 2>"$work/errors"; then echo "no fault found in: ${*:2}" && exit 1; fi
  grep -F "$1" "$work/errors"
}

solver=sunlinsol_gpuchol/src
expect_fault "in a layer above it" "$solver/queued/a.hpp:direct/b.hpp" "$solver/direct/b.hpp:"
expect_fault "in a layer above it" core/a.hpp:matrix/b.hpp sunmatrix_gpusparse/src/b.hpp:
expect_fault "depend on each other" core/a.hpp:core/cpu/b.hpp core/cpu/b.hpp:core/c.hpp core/c.hpp:
expect_fault "lies in no layer" "$solver/loose.hpp:"
expect_fault "not a header's path" core/cpu/a.hpp:../b.hpp core/b.hpp:
