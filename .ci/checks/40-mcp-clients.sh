#!/usr/bin/env bash
# Runs the official TypeScript and Python clients, the conformance suite, the Inspector and nginx
# against the built servers. Needs npm and Python 3.11; everything else goes under target/ci/clients.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$target/ci/clients
export BINARIES=$target/debug
export PATH=$work/node_modules/.bin:$work/nginx/usr/sbin:$PATH:/usr/sbin

# The same selection as `cargo test`, so that nothing is built twice.
cargo build -q --workspace --all-targets

mkdir -p "$work"
rm -f "$work"/*.ts
cp tests/clients/*.* "$work"
.ci/npm-ci "$work"
cd "$work"
[ -d venv ] || python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check -r requirements.txt
if ! command -v nginx >/dev/null; then
  # Unpacked, not installed, so that no service is started on this machine.
  apt-get download -qq nginx || { apt-get update -qq && apt-get download -qq nginx; }
  dpkg-deb --extract nginx_*.deb nginx
fi

tsc
node --test --test-concurrency=1 --test-reporter=spec ./*.test.ts
venv/bin/python -m unittest test_python
