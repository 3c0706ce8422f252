#!/usr/bin/env bash
# Builds and runs a user's project that takes the libraries through FetchContent, from a git
# repository of the working tree, so that what is not yet committed is tested too.
# Usage: fetch.sh static|shared [CMake's options]
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
skip_without git

make_repository
shared=OFF
if [[ $1 == shared ]]; then shared=ON; fi
build_and_run_project "-DREPOSITORY=file://$work/repository" "-DBUILD_SHARED_LIBS=$shared" "${@:2}"
expect_linked "$1" built/robertson
if grep -q '^SUNGPU_CHEMISTRY:BOOL=ON' built/CMakeCache.txt; then
  run_chemistry "$work/repository/examples/kinetics/data"
fi
