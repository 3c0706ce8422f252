# shellcheck shell=bash
# Makes the virtual environment in which the Python package is built, tested and linted. Needs
# setup.sh.

python_environment=${root:?}/.deps/python

install_python_environment() {
  local requirements=$root/tests/python/requirements.txt
  [[ ${SUNGPU_PYTHON:-ON} != OFF ]] || return 0
  if cmp -s "$requirements" "$python_environment/complete"; then return; fi
  install_packages python3-dev python3-venv
  if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    say "python3 is older than 3.11: leaving out the Python package"
    return
  fi
  say "Installing Python's packages into $python_environment"
  python3 -m venv "$python_environment"
  quietly "$python_environment/log" "$python_environment/bin/pip" install --requirement "$requirements"
  cp "$requirements" "$python_environment/complete"
}

# Adds the package to CMake's $options, if its environment has been made.
add_python_options() {
  if [[ ${SUNGPU_PYTHON:-ON} != OFF && -f $python_environment/complete ]]; then
    options+=(-DSUNGPU_PYTHON=ON "-DPython_EXECUTABLE=$python_environment/bin/python")
  fi
}
