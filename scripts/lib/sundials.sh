# shellcheck shell=bash
# Builds a private SUNDIALS: no packaged one has the CUDA vector. Needs packages.sh.

# Prints "archive-URI suite component" for each place that may hold the source, best first. Older
# releases of a distribution carry a SUNDIALS that is too old, so newer suites are asked first, on
# the machine's own mirror.
sundials_source_candidates() {
  local origin uri suite
  # shellcheck disable=SC2016  # apt expands these fields
  apt-get indextargets --format '$(ORIGIN) $(REPO_URI) $(RELEASE)' | sort -u |
    while read -r origin uri suite; do
      case $origin:$suite in
        *-security | *-updates | *-backports) ;;
        Debian:*) printf "%s %s main\n" "$uri" trixie "$uri" "$suite" ;;
        Ubuntu:*) printf "%s %s universe\n" "$uri" resolute "$uri" questing "$uri" noble "$uri" "$suite" ;;
      esac
    done
}

# fetch_sundials FOLDER: leaves the distribution's source tarball there. The package lists are
# private, so the machine's apt set-up is not changed; its keyring verifies the download.
fetch_sundials() {
  local folder=$1 candidates candidate keyring signed_by=''
  command -v apt-get >/dev/null || die "no apt here: set SUNDIALS_DIR or SUNDIALS_SOURCE"
  for keyring in /usr/share/keyrings/{debian,ubuntu}-archive-keyring.gpg; do
    [[ -f $keyring ]] && signed_by+=${signed_by:+,}$keyring
  done
  local private=(-o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache")
  mkdir -p "$folder/lists/partial" "$folder/cache"
  [[ -n $(sundials_source_candidates) ]] || as_root apt-get -qq update || true
  mapfile -t candidates <<<"$(sundials_source_candidates)"
  for candidate in "${candidates[@]}"; do
    echo "deb-src ${signed_by:+[signed-by=$signed_by]} $candidate" >"$folder/sources.list"
    (cd "$folder" && apt-get "${private[@]}" update &&
      apt-get "${private[@]}" source --download-only sundials) >>"$folder/log" 2>&1 && return
  done
  die "apt could not fetch SUNDIALS' source (see $folder/log); set SUNDIALS_SOURCE or SUNDIALS_DIR"
}

# build_sundials PREFIX ON|OFF [ON|OFF [OPTION...]]: installs it under PREFIX, with or without CUDA,
# and MPI.
build_sundials() {
  local prefix=$1 cuda=$2 mpi=${3:-OFF} work=$1-work source=${SUNDIALS_SOURCE:-} folder
  rm -rf "$prefix" "$work"
  mkdir -p "$work/source"
  if [[ -z $source ]]; then
    say "Fetching SUNDIALS' source package"
    fetch_sundials "$work"
    source=$(find "$work" -maxdepth 1 -name 'sundials_*.orig.tar.*' ! -name '*.asc')
  fi
  if [[ -f $source ]]; then
    tar -xf "$source" -C "$work/source" --strip-components=1
    source=$work/source
  fi
  [[ -f $source/include/sundials/sundials_config.in ]] ||
    die "SUNDIALS_SOURCE must be SUNDIALS' source folder or tarball, and '${SUNDIALS_SOURCE:-}' is not"

  local options=(-DCMAKE_BUILD_TYPE=Release "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR=lib
    -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DSUNDIALS_INDEX_SIZE=32
    -DEXAMPLES_ENABLE_C=OFF -DEXAMPLES_ENABLE_CXX=OFF -DEXAMPLES_ENABLE_CUDA=OFF -DEXAMPLES_INSTALL=OFF
    "-DENABLE_CUDA=$cuda" "-DENABLE_MPI=$mpi" "${@:4}")
  if [[ $cuda == ON ]]; then
    options+=(-DCMAKE_CXX_STANDARD=17 -DCMAKE_CUDA_STANDARD=17 "-DCMAKE_CUDA_ARCHITECTURES=$CUDAARCHS")
    if grep -q 'PACKAGE_VERSION_MAJOR "6"' "$source/CMakeLists.txt"; then
      # These two call cuSPARSE routines that CUDA 12 removed.
      options+=(-DBUILD_SUNMATRIX_CUSPARSE=OFF -DBUILD_SUNLINSOL_CUSOLVERSP=OFF)
    fi
  fi
  say "Building SUNDIALS (CUDA $cuda, MPI $mpi) into $prefix"
  quietly "$work/log" cmake -S "$source" -B "$work/build" -G Ninja "${options[@]}"
  quietly "$work/log" cmake --build "$work/build" --target install
  # The tests of the compatibility libraries compile SUNDIALS' own programs.
  mkdir "$prefix/source"
  for folder in examples test; do
    if [[ -d $source/$folder ]]; then cp -r "$source/$folder" "$prefix/source"; fi
  done
  rm -rf "$work"
  touch "$prefix/complete"
}
