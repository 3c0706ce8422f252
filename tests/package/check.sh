#!/usr/bin/env bash
# Uses a finished build as its users do, in a temporary folder outside the checkout.
# Usage: check.sh SETTINGS CHECK [ARGUMENT...], with the settings that CMakeLists.txt writes.
set -euo pipefail
# shellcheck source=/dev/null
source "$1"
: "${binary_dir:?}" "${configuration?}" "${cmake:?}" "${cpack:?}" "${libdir:?}"
: "${sundials_includes:?}" "${libraries:?}"
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
prefix=$work/prefix

# expect_refusal TEXT COMMAND...: CMake breaks its messages into lines, so spacing is ignored.
expect_refusal() {
  local text=$1
  shift
  if "$@" &>refusal; then fail "'$*' succeeded"; fi
  [[ $(tr -s ' \n' ' ' <refusal) == *"$text"* ]] || fail "no '$text' in: $(cat refusal)"
}

# Into one folder and then moved, so that nothing can depend on where it was installed.
install_package() {
  "$cmake" --install "$binary_dir" --config "$configuration" --prefix "$work/first" >/dev/null
  mv "$work/first" "$prefix"
}

has_chemistry() { [[ " $libraries " == *" sungpu_chemistry "* ]]; }

check_installed() {
  install_package
  build_and_run_project "-DCMAKE_PREFIX_PATH=$prefix" "-DKIND=$1"
  expect_linked "$1" built/robertson
  if has_chemistry; then run_chemistry "$prefix/share/SunGpuSparse"; fi
}

check_fortran() {
  install_package
  cp -r "$source_dir/tests/package/fortran" .
  cp "$source_dir/tests/fortran/modules_test.f90" fortran
  local kind
  for kind in static shared; do
    [[ -f $prefix/$libdir/cmake/SunGpuSparse/SunGpuSparse-$kind.cmake ]] || continue
    "$cmake" -S fortran -B "$kind" "-DCMAKE_PREFIX_PATH=$prefix" "-DKIND=$kind"
    "$cmake" --build "$kind"
    "$kind/consumer" "$prefix/share/SunGpuSparse"
  done
}

check_archive() {
  "$cpack" --config "$binary_dir/CPackConfig.cmake" -C "$configuration" -B packed
  mkdir "$prefix"
  tar -xf packed/SunGpuSparse-*.tar.gz -C "$prefix" --strip-components=1
  cmp "$source_dir/LICENSE" "$prefix/share/doc/SunGpuSparse/LICENSE"
  build_and_run_project "-DCMAKE_PREFIX_PATH=$prefix"
  if has_chemistry; then run_chemistry "$prefix/share/SunGpuSparse"; fi
}

check_programs() {
  install_package
  PATH=$prefix/bin:$PATH reactors h2o2.yaml --backend cpu --cases h2o2_ignition.csv --out out.csv
  head -n 2 "$prefix/share/SunGpuSparse/gri30_ignition.csv" >cases.csv
  "$prefix/bin/reactors" gri30.yaml --backend cpu --cases cases.csv --out out.csv |
    grep '^mechanism .* 53 species'
  # A user's own file comes first.
  cp "$prefix/share/SunGpuSparse/h2o2.yaml" gri30.yaml
  "$prefix/bin/reactors" gri30.yaml --backend cpu --cells 8 | grep '^mechanism .* 10 species'
  expect_refusal absent.yaml "$prefix/bin/reactors" absent.yaml --cells 8
  "$prefix/bin/mtxsolve" --help >/dev/null
}

# copy_of_sundials VERSION PRECISION: enough of one to configure against.
copy_of_sundials() {
  mkdir -p sundials/include/sundials
  sed "s/^#define SUNDIALS_DOUBLE_PRECISION/#define SUNDIALS_$2_PRECISION/" \
    "${sundials_includes%%;*}/sundials/sundials_config.h" >sundials/include/sundials/sundials_config.h
  printf 'set(PACKAGE_VERSION %s)\n' "$1" >sundials/SUNDIALSConfigVersion.cmake
  cat >sundials/SUNDIALSConfig.cmake <<END
add_library(SUNDIALS::core INTERFACE IMPORTED)
target_include_directories(SUNDIALS::core INTERFACE "$work/sundials/include")
END
}

check_single_precision() {
  copy_of_sundials 7.1.1 SINGLE
  expect_refusal "SUNDIALS_PRECISION=double, but $work/sundials has single precision" \
    "$cmake" -S "$source_dir" -B built -DSUNGPU_CUDA=OFF "-DSUNDIALS_DIR=$work/sundials"
}

check_unsuitable_requests() {
  install_package
  local configure=("$cmake" -S project -B built "-DCMAKE_PREFIX_PATH=$prefix")
  expect_refusal 'compatible with requested version "99"' "${configure[@]}" -DWANTED_VERSION=99
  expect_refusal 'either static or shared' "${configure[@]}" -UWANTED_VERSION -DKIND=dynamic
  copy_of_sundials 7.99.0 DOUBLE
  expect_refusal "but $work/sundials has 7.99.0" "${configure[@]}" -UKIND "-DSUNDIALS_DIR=$work/sundials"
}

# read_flags MODULE [pkg-config's option]: sets the array $flags.
read_flags() {
  local folder
  read -ra flags <<<"$CFLAGS $(pkg-config "${@:2}" --cflags --libs "$1")"
  for folder in $(pkg-config "${@:2}" --libs-only-L "$1"); do
    flags+=("-Wl,-rpath,${folder#-L}")
  done
}

# link_by_pkg_config [pkg-config's option]
link_by_pkg_config() {
  local flags
  read_flags sunlinsol_gpuchol_cvode "$@"
  "$CC" project/robertson_cpu.c -o robertson -lsundials_nvecserial "${flags[@]}"
  run_robertson ./robertson
  has_chemistry || return 0
  read_flags sungpu_chemistry "$@"
  "$CC" project/ignition.c -o ignition "${flags[@]}"
  run_ignition ./ignition "$prefix/share/SunGpuSparse"
}

check_pkg_config() {
  skip_without pkg-config
  install_package
  export PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig
  local library
  for library in $libraries; do pkg-config --print-errors --exists "$library >= 0.1"; done
  link_by_pkg_config
  if [[ -f $prefix/$libdir/libsunlinsol_gpuchol.so ]]; then expect_linked shared robertson; fi
  rm -f "$prefix/$libdir"/*.so*
  link_by_pkg_config --static
  expect_linked static robertson
}

check_exports() {
  install_package
  export LC_ALL=C
  cd "$prefix/$libdir"
  # Declarations begin in the first column, and those that are not inline name a function of ours.
  local declared exported imported
  declared=$(find "$prefix/include" \( -name '*.h' -o -name launch.hpp -o -name result_rows.hpp \) -exec grep -hE '^[A-Za-z]' {} + |
    grep -vE '^(static|inline|typedef) ' | grep -oE '\bSUN\w+\(' | tr -d '(' | sort -u)
  exported=$(nm --dynamic --extern-only --defined-only --with-symbol-versions ./*.so | awk 'NF == 3 && $2 != "A" { print $3 }')
  diff <(echo "$declared") <(grep -v @SUNGPU_PRIVATE <<<"$exported" | sed 's/@.*//' | sort -u) ||
    fail "the headers (<) and the shared libraries (>) differ"

  # A private symbol is there because another of the libraries uses it.
  imported=$({ nm --dynamic --undefined-only ./*.so | awk 'NF == 2 { print $2 }' && sort <<<"$exported" | uniq -d; })
  diff /dev/null <(comm -23 <(grep @SUNGPU_PRIVATE <<<"$exported" | sed 's/@.*//' | sort -u) \
    <(cut -d @ -f 1 <<<"$imported" | sort -u)) || fail "these are exported for nobody"

  # An archive hides nothing, so what it defines must lie in our namespace. Weak symbols cannot clash.
  diff <(echo "$declared") <(nm --extern-only --defined-only ./*.a |
    awk '$2 ~ /^[BDRT]$/ && $3 !~ /6sungpu/ { print $3 }' | sort -u) ||
    fail "the headers (<) and the static libraries (>) differ"
}

"check_$2" "${@:3}"
