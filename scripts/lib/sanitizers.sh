# shellcheck shell=bash
# Runs the CPU back end's tests under the sanitizers. Needs setup.sh.

# These reach nothing that the shorter integrations, and the first test of the package, do not.
repetitive_tests='Integration\.(Published|IdleCells)|OwnSteps\.(Published|EveryMethodIgnites)|Package\.ServesAProjectInC.'

# test_addresses SUNDIALS [ctest's options]: AddressSanitizer and UBSan.
test_addresses() {
  local folder=${root:?}/build-sanitize
  configure_folder "$folder" sanitize "-DSUNDIALS_ROOT=$1" -DSUNGPU_UNITY=ALL
  build_folder "$folder" all
  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 ctest --test-dir "$folder" --output-on-failure \
    --no-tests=error -j "$(nproc)" -LE huge -E "/cuda|$repetitive_tests" "${@:2}"
}

# test_threads SUNDIALS: ThreadSanitizer, on the plan cache.
test_threads() {
  local folder=${root:?}/build-threads
  configure_folder "$folder" threads "-DSUNDIALS_ROOT=$1" -DSUNGPU_UNITY=ALL
  build_folder "$folder" plan_cache_tests
  # It cannot always place its shadow memory among randomised addresses.
  local fixed_addresses=(setarch --addr-no-randomize)
  "${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
  "${fixed_addresses[@]}" "$folder/bin/plan_cache_tests"
}
