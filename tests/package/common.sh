# shellcheck shell=bash
# Moves to a temporary folder outside the checkout, $work, with a copy of a user's project in it.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cmake=${cmake:-cmake}
unset SUNDIALS_DIR

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp -r "$source_dir/tests/package/project" project
cp "$source_dir"/examples/robertson/{robertson.h,robertson_cpu.c} project

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip_without() {
  command -v "$1" >/dev/null && return
  echo "Skipped: there is no $1"
  exit 77
}

# Makes ./repository, a git repository of the working tree.
make_repository() {
  local entry
  mkdir repository
  for entry in "$source_dir"/*; do
    [[ -f $entry/CMakeCache.txt ]] || cp -r "$entry" repository
  done
  git -C repository init --quiet --initial-branch=main
  git -C repository add .
  git -C repository -c user.name=test -c user.email= -c commit.gpgSign=false commit --quiet -m Snapshot
}

# The values are those of the test Programs.RobertsonMatchesAnotherIntegrator.
run_robertson() {
  "$1" | diff - <(printf '%s\n' 'block     0 at t = 40: 0.71583 9.1855e-06 0.28416' \
    'block  9999 at t = 40: 0.58015 1.0297e-05 0.41984') || fail "$1 is wrong"
}

# run_ignition PROGRAM FOLDER: the folder has gri30.yaml. The temperatures are Cantera's.
run_ignition() {
  CANTERA_DATA=$2 "$1" | diff - <(echo '2696 K, 2934 K') || fail "$1 is wrong"
}

# run_chemistry FOLDER: runs the programs of the project that need the chemistry.
run_chemistry() {
  run_ignition built/ignition "$1"
  CANTERA_DATA=$1 built/enumerators
}

# expect_linked static|shared PROGRAM
expect_linked() {
  local kind=static
  if [[ $(readelf --dynamic "$2") == *libsunlinsol_gpuchol.so* ]]; then kind=shared; fi
  [[ $kind == "$1" ]] || fail "$2 has the $kind libraries"
}

build_and_run_project() {
  "$cmake" -S project -B built "$@"
  "$cmake" --build built --parallel "$(nproc)"
  built/consumer
  built/cells
  run_robertson built/robertson
}
