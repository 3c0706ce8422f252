# shellcheck shell=bash
# Takes a fresh machine to a finished build. Every step is skipped when its result is there.
#
#   SUNDIALS_DIR     an installed SUNDIALS to use (its prefix, or the folder of SUNDIALSConfig.cmake)
#   SUNDIALS_SOURCE  a SUNDIALS source folder or tarball to build, in place of the distribution's
#   SUNGPU_CUDA=OFF  build without CUDA although nvcc is there
#   SUNGPU_MPI=ON    install Open MPI, and build SUNDIALS, reactors and the tests of ranks with it
#   SUNGPU_PYTHON=OFF  leave out the Python package
#   CUDAARCHS        the GPU architectures to compile for; by default those of this machine
#   SUNGPU_UNITY     PROGRAMS or ALL compiles files in groups, which is quicker from scratch

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/sundials.sh
source "$root/scripts/lib/sundials.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"

# A script's opening comment is its help.
show_help_if_asked() {
  [[ ${1:-} == --help || ${1:-} == -h ]] || return 0
  sed -n '2,/^[^#]/s/^# //p' "$0"
  exit 0
}

# Succeeds if there is an nvcc of release 12 or later, and names it to CMake.
find_nvcc() {
  local nvcc release
  nvcc=${CUDACXX:-$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc)} || return 1
  release=$("$nvcc" --version | sed -n 's/.*release \([0-9]*\).*/\1/p')
  if ((${release:-0} < 12)); then
    say "$nvcc is older than CUDA 12: building the CPU back end only"
    return 1
  fi
  export CUDACXX=$nvcc
}

# gpu_architectures OTHERWISE: those of this machine's GPUs, if it has any.
gpu_architectures() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    grep -E '^[0-9]+\.[0-9]$' | tr -d . | sort -u | paste -sd ';') || true
  echo "${found:-$1}"
}

install_build_packages() {
  install_packages g++ gfortran cmake ninja-build pkg-config xz-utils libsuitesparse-dev libscotch-dev \
    libopenblas-dev libyaml-cpp-dev libcli11-dev libfmt-dev libcsv-dev libicu-dev \
    libgtest-dev libgmock-dev python3
}

# Leaves the SUNDIALS in use in $sundials, and CMake's options for it and this machine in $options.
prepare_machine() {
  install_build_packages
  local cuda=OFF
  options=()
  if [[ ${SUNGPU_CUDA:-ON} != OFF ]] && find_nvcc; then
    cuda=ON
    export CUDAARCHS=${CUDAARCHS:-$(gpu_architectures '80-real;90')}
    options+=("-DCMAKE_CUDA_ARCHITECTURES=$CUDAARCHS")
  fi

  local mpi=${SUNGPU_MPI:-OFF}
  [[ $mpi == ON || $mpi == OFF ]] || die "SUNGPU_MPI must be ON or OFF, not '$mpi'"
  # A machine's own MPI, such as a cluster's, comes first.
  if [[ $mpi == ON ]] && ! { mpicc -show && command -v mpiexec; } &>/dev/null; then
    install_packages openmpi-bin libopenmpi-dev
  fi

  sundials=${SUNDIALS_DIR:-}
  if [[ -z $sundials ]]; then
    sundials=$root/.deps/sundials-$(cksum <<<"$cuda $mpi ${CUDAARCHS:-} ${SUNDIALS_SOURCE:-}" | cut -d ' ' -f 1)
    [[ -f $sundials/complete ]] || build_sundials "$sundials" "$cuda" "$mpi"
  fi
  [[ -d $sundials ]] || die "SUNDIALS_DIR is '$sundials', which is not a folder"
  sundials=$(realpath "$sundials")
  options+=("-DSUNGPU_CUDA=$cuda" "-DSUNGPU_MPI=$mpi" "-DSUNDIALS_ROOT=$sundials")
  if [[ -d $sundials/source ]]; then options+=("-DSUNDIALS_SOURCE=$sundials/source"); fi
  add_python_options
}

# configure_folder FOLDER PRESET OPTION...: from scratch if the options have changed.
configure_folder() {
  local folder=$1 arguments=(--preset "${@:2}" "-DSUNGPU_WERROR=${SUNGPU_WERROR:-OFF}")
  if [[ -f $folder/build.ninja && $(cat "$folder/options" 2>/dev/null) == "${arguments[*]}" ]]; then
    return
  fi
  say "Configuring into $folder"
  rm -f "$folder/CMakeCache.txt" "$folder/configure.log"
  mkdir -p "$folder"
  # Without the variable, find_package follows SUNDIALS_ROOT alone.
  quietly "$folder/configure.log" env -u SUNDIALS_DIR cmake -S "$root" -B "$folder" "${arguments[@]}"
  echo "${arguments[*]}" >"$folder/options"
}

# build_folder FOLDER TARGET
build_folder() { cmake --build "$1" --target "$2" -- -j "$(nproc)" >&2; }

# build_project TARGET
build_project() {
  prepare_machine
  configure_folder "$build" release "${options[@]}" "-DSUNGPU_UNITY=${SUNGPU_UNITY:-OFF}"
  build_folder "$build" "$1"
}
