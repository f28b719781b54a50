#!/usr/bin/env bash
# Checks the Python SDK: ruff, mypy, and its tests on the built wheel. Needs micromamba, and `npm run build` first.
# With --install it only makes the environment. Other arguments are pytest's.
set -euo pipefail
cd "$(dirname "$0")/.."
package="$PWD/clients/python"

tools="${XDG_CACHE_HOME:-$HOME/.cache}/throughline/python-$(git hash-object "$package/environment.yml" | cut -c1-12)"
if [ ! -e "$tools/complete" ]; then
  rm -rf "$tools"
  micromamba create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge \
    --file "$package/environment.yml"
  touch "$tools/complete"
fi
[ "${1:-}" != --install ] || exit 0

"$tools/bin/ruff" check
"$tools/bin/ruff" format --check
(cd "$package" && exec "$tools/bin/mypy") &
types=$!

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$tools/bin/python" -m venv --system-site-packages --without-pip venv
venv/bin/python -m pip wheel --quiet --no-index --no-deps --no-build-isolation "$package"
venv/bin/python -m pip install --quiet --no-index ./throughline-*.whl
# Without pythonpath, the tests and the examples import the installed wheel.
venv/bin/python -m pytest --quiet --override-ini pythonpath= "$package/tests" "$@"
wait "$types"
