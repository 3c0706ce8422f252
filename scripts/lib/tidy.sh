# shellcheck shell=bash
# Runs clang-tidy. Needs setup.sh.
#
# The distribution's default clang-tidy decides which checks there are. Before release 21 it spends
# half its time matching them against system headers, so it hands most of them to a newer release
# where there is one. Each check runs exactly once either way.

newer_tidy=clang-tidy-22

# What the default release keeps: the static analyser, which is slower in the newer one, and the
# checks that miss findings there or have become stricter.
kept_checks=(
  'clang-analyzer-.*'
  bugprone-{exception-escape,forward-declaration-namespace,macro-parentheses,sizeof-expression}
  misc-redundant-expression
  modernize-{deprecated-headers,pass-by-value,use-equals-default}
  performance-{inefficient-vector-operation,no-automatic-move,noexcept-move-constructor}
  performance-unnecessary-value-param
  readability-{const-return-type,implicit-bool-conversion,inconsistent-declaration-parameter-name}
  readability-{redundant-member-init,simplify-boolean-expr})

# What most files include, at first or second hand.
common_headers=(algorithm array cmath functional memory mutex numeric optional sstream stdexcept
  string vector)

python_linters=${root:?}/.deps/linters/bin

install_linters() {
  install_packages git clang-format clang-tidy libomp-dev shellcheck python3-venv
  if [[ ! -x $python_linters/mypy || ! -x $python_linters/ruff ]]; then
    python3 -m venv "${python_linters%/bin}"
    "$python_linters/pip" install --quiet ruff==0.14.0 mypy==1.18.2
  fi
  if apt-cache show "$newer_tidy" &>/dev/null; then (install_packages "$newer_tidy") || true; fi
}

enabled_checks() { "$1" --list-checks | sed -n 's/^  *//p' | sort; }

# The checks that the newer release takes over, with commas between; none if it is missing.
handed_checks() {
  command -v "$newer_tidy" >/dev/null || return 0
  comm -12 <(enabled_checks clang-tidy) <(enabled_checks "$newer_tidy") |
    grep -vxf <(printf '%s\n' "${kept_checks[@]}") | paste -sd ,
}

# on_each_file COMMAND...: on every core, for the files on standard input.
on_each_file() {
  # The analyser fills much memory, which is a little quicker in huge pages.
  GLIBC_TUNABLES=glibc.malloc.hugetlb=1 xargs -r -n 1 -P "$(nproc)" "$@" -p "${build:?}" --quiet \
    2> >(grep -v ' generated\.$' >&2)
}

# clang_of TIDY: the compiler of the same release.
clang_of() { echo "$(dirname "$(realpath "$(command -v "$1")")")/clang"; }

# precompile TIDY NAME HEADER...: prints the options, one a line, that give TIDY these headers ready
# parsed. Those that a precompiled header must agree on are made the same for all files.
precompile() {
  local source=${build:?}/$1-$2.hpp agreed=(-O1 -fPIC -fopenmp)
  printf '#include <%s>\n' "${@:3}" >"$source"
  "$(clang_of "$1")" -x c++-header -std=gnu++17 "${agreed[@]}" -DNDEBUG -DGTEST_HAS_PTHREAD=1 \
    -Xclang -setup-static-analyzer -fpch-instantiate-templates "$source" -o "$source.pch" || return
  printf -- '--extra-arg=%s\n' "${agreed[@]}" -include-pch "$source.pch"
}

# tidy FILE...: files of the build, from the project's root.
tidy() {
  local handed status=0
  handed=$(handed_checks)
  if [[ -z $handed ]]; then
    say "There is no $newer_tidy, so this takes longer"
    on_each_file clang-tidy <<<"$*"
    return
  fi
  local file tests=() cpp=() c=() parsed
  for file; do
    case $file in
      *_test.cpp) tests+=("$file") ;;
      *.cpp) cpp+=("$file") ;;
      *) c+=("$file") ;;
    esac
  done

  # Only one release's omp.h can be installed, so the newer borrows it. Compiler warnings are left
  # to the default release.
  local newer=("$newer_tidy" "--checks=-*,$handed" --extra-arg=-w
    "--extra-arg=-idirafter$("$(clang_of clang-tidy)" -print-resource-dir)/include")
  mapfile -t parsed < <(precompile "$newer_tidy" tests gmock/gmock.h "${common_headers[@]}")
  on_each_file "${newer[@]}" "${parsed[@]}" <<<"${tests[*]}" || status=1
  mapfile -t parsed < <(precompile "$newer_tidy" standard "${common_headers[@]}")
  on_each_file "${newer[@]}" "${parsed[@]}" <<<"${cpp[*]}" || status=1
  on_each_file "${newer[@]}" <<<"${c[*]}" || status=1

  # The analyser gets through a test only if it need not follow GoogleTest's ways to print a failure.
  # Nothing else is parsed beforehand here, so that a missing #include still shows.
  local kept=(clang-tidy "--checks=-${handed//,/,-}") plain=$PWD/tests/common/plain_assertions.hpp
  mapfile -t parsed < <(precompile clang-tidy tests gmock/gmock.h)
  on_each_file "${kept[@]}" "${parsed[@]}" "--extra-arg=-include$plain" <<<"${tests[*]}" || status=1
  on_each_file "${kept[@]}" <<<"${cpp[*]} ${c[*]}" || status=1
  return "$status"
}
