#!/usr/bin/env bash
# Installs the package as users do, from a tarball and from a git URL of HEAD, and runs it outside the checkout.
#   --tarball   leave out the git URL, which installs and builds everything again
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

FETCH_CONSOLE='
  const page = await fetch(process.argv[1]);
  const script = await fetch(new URL(/src="(.+?[.]js)"/.exec(await page.text())[1], page.url));
  if (!script.ok || (await script.text()) === "") throw new Error("The package does not serve the console.");
'

# check SOURCE ENGINE
check() {
  echo "Installing $1"
  cd "$(mktemp -d "$scratch/project.XXXXXX")"
  echo '{ "private": true }' >package.json
  npm install --prefer-offline --no-audit --no-fund --loglevel=error "$1"
  node_modules/.bin/throughline --version
  node --input-type=module --eval 'await import("throughline/client")'
  env -i PATH="$PATH" HOME="$PWD" ${2:+THROUGHLINE_ENGINE=$2} node_modules/.bin/throughline demo --serve \
    </dev/null >demo.log &
  local demo=$! link status=0
  until link=$(grep -so 'http.*#link=.*' demo.log) || ! kill -0 "$demo" 2>/dev/null; do sleep 0.5; done
  node --input-type=module --eval "$FETCH_CONSOLE" "$link" || status=$?
  kill "$demo" 2>/dev/null || true
  wait "$demo" || status=$?
  cat demo.log
  return "$status"
}

cd "$checkout"
tarball=$(npm pack --silent --pack-destination "$scratch")
check "$scratch/$tarball" pglite
[ "${1:-}" = --tarball ] || check "git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)" ""
echo "The package installs and runs."
