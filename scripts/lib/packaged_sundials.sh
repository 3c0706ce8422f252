# shellcheck shell=bash
# Puts the distribution's SUNDIALS into a private folder, and installs nothing on the machine. Needs
# packages.sh.

# unpack_distribution_sundials PREFIX: the distribution's own binaries. Installing them would bring
# PETSc, hypre and a Fortran compiler, for modules that the project does not use.
unpack_distribution_sundials() {
  local prefix=$1 work=$1-work packages package
  command -v apt-get >/dev/null || die "no apt here, so no distribution's SUNDIALS"
  rm -rf "$prefix" "$work"
  mkdir -p "$work"
  apt-cache show libsundials-dev &>/dev/null || as_root apt-get -qq update || true
  # All its libraries, since its CMake package insists on finding each.
  mapfile -t packages < <(apt-cache depends libsundials-dev | grep -o 'libsundials-.*' | sort -u)
  ((${#packages[@]})) || die "apt knows no libsundials-dev"
  say "Unpacking the distribution's SUNDIALS into $prefix"
  (cd "$work" && quietly "$work/log" apt-get download "${packages[@]}")
  for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
  mv "$work/root/usr" "$prefix"
  rm -rf "$work"
  touch "$prefix/complete"
}
