# shellcheck shell=bash
# Installs Debian or Ubuntu packages, and only those that are missing.

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# quietly LOG COMMAND...: appends the command's output to LOG, and shows its end on failure.
quietly() {
  local log=$1
  shift
  "$@" >>"$log" 2>&1 && return
  tail -n 40 "$log" >&2
  die "'$*' failed; the whole output is in $log"
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu; assuming that the equivalents of these are installed: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || command -v sudo >/dev/null || die "ask root to install: ${missing[*]}"
  say "Installing ${missing[*]}"
  # One unreachable third-party source fails the update, yet leaves the others usable.
  as_root apt-get -qq update || true
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# install_from_conda_forge PREFIX PACKAGE: into a private folder, which changes nothing on the machine.
install_from_conda_forge() {
  local prefix=$1 package=$2
  command -v micromamba >/dev/null || die "conda-forge's $package needs micromamba on the PATH"
  rm -rf "$prefix" "$prefix.log"
  mkdir -p "$(dirname "$prefix")"
  say "Installing conda-forge's $package into $prefix"
  quietly "$prefix.log" micromamba create --yes --prefix "$prefix" --override-channels \
    --channel conda-forge "$package"
  touch "$prefix/complete"
}
