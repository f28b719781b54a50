#!/bin/sh
# Installs the real agent hosts and drives them. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/../.."

node scripts/build.mjs --if-stale --dev
npm ls --prefix test/hosts >/dev/null 2>&1 || npm ci --prefix test/hosts --include=dev --ignore-scripts --no-audit --no-fund

set -- node_modules/.bin/vitest run --config test/hosts/vitest.config.ts "$@"
if unshare --net ip link set lo up 2>/dev/null; then
  exec unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
fi
echo "No network namespace could be made. The hosts are held to loopback by their proxy settings alone." >&2
exec "$@"
