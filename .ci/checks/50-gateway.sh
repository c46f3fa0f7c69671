#!/usr/bin/env bash
# The built `connectors` binary with the official TypeScript client, and its prompt on a terminal.
# Uses the Node and the client that tests/clients pins, under target/ci/clients.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$target/ci/clients
mkdir -p "$work/gateway"
cp tests/clients/package*.json "$work"
.ci/npm-ci "$work"
cp connectors-cli/tests/client/example.ts tests/clients/tsconfig.json "$work/gateway"
PATH=$work/node_modules/.bin:$PATH tsc --project "$work/gateway"

NODE=$work/node_modules/.bin/node CLIENT_SCRIPT=$work/gateway/example.ts \
  cargo test --workspace --test cli -- --ignored the_official_typescript_client
CONNECTORS=$target/debug/connectors timeout 300 python3 -B connectors-cli/tests/client/test_prompt.py
