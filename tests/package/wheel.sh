#!/usr/bin/env bash
# Has pip build a wheel from a git repository of the working tree, and installs it in a fresh virtual
# environment. That must run the README's lines once the repository and the build are gone.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
unset PYTHONPATH
export SUNGPUSPARSE_CACHE_DIR=$work/cache

make_repository
python3 -m venv environment
pip=(environment/bin/pip --quiet --disable-pip-version-check)

if message=$(CMAKE_ARGS=-DCMAKE_DISABLE_FIND_PACKAGE_Scotch=ON "${pip[@]}" wheel --no-deps ./repository 2>&1); then
  fail "the wheel was built without Scotch"
fi
grep -q 'sudo apt install libscotch-dev$' <<<"$message" || fail "no command installs Scotch in: $message"

"${pip[@]}" wheel --no-deps "git+file://$work/repository"
rm -rf repository
"${pip[@]}" install sungpusparse-*.whl

for file in py.typed _native.pyi licenses/sundials.txt include/sungpu/cell/whole_cell.hpp; do
  compgen -G "environment/lib/*/site-packages/sungpusparse/$file" >/dev/null || fail "the wheel lacks $file"
done
"$cmake" "-DPAGE=$source_dir/README.md" -DLANGUAGE=python -DSOURCE=readme.py \
  -P "$source_dir/tests/docs/ExtractProgram.cmake"
cat >>readme.py <<'END'
assert not out.status.any() and np.allclose(out.y.sum(axis=1), 1)
assert len(sgs.Mechanism("gri30.yaml").species) == 53 and len(sgs.Mechanism("h2o2.yaml").species) == 10
END
environment/bin/python readme.py
