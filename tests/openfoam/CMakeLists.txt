# The short tests of the plug-in run if an OpenFOAM is active.
add_test(NAME OpenFoam.Short COMMAND bash -c [[
  test -n "$WM_PROJECT_DIR" || { echo "Skipped: no OpenFOAM is active; see scripts/openfoam"; exit 77; }
  exec "$0" test -m "not long"]] ${PROJECT_SOURCE_DIR}/scripts/openfoam)
set_tests_properties(OpenFoam.Short PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 3600)
