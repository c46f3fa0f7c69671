#!/usr/bin/env bash
# Studio's scripts pass the type checker, and the built binary passes the journey in headless Chromium.
# Needs npm. CHROMIUM names a browser other than Debian's, and SCREENSHOTS a folder for pictures of every page.
set -euo pipefail
cd "$(dirname "$0")/../.."

assets=$PWD/connectors-gateway/src/studio/assets
work=$(realpath -m "${CARGO_TARGET_DIR:-target}")/ci/studio
if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
  apt-get update -qq
  apt-get install -qqy --no-install-recommends chromium fonts-dejavu-core fonts-inter >/dev/null
fi

mkdir -p "$work"
cp connectors-cli/tests/browser/*.* "$work"
.ci/npm-ci "$work"
(
  cd "$work"
  PATH=$work/node_modules/.bin:$PATH
  strictly=(tsc --noEmit --strict --noUnusedLocals --target es2024)
  "${strictly[@]}" --checkJs --module preserve "$assets/main.js"
  "${strictly[@]}" --module nodenext --allowImportingTsExtensions --skipLibCheck --types node journey.ts
)

CHROMIUM=${CHROMIUM:-$(command -v chromium)} NODE=$work/node_modules/.bin/node JOURNEY=$work/journey.ts \
  cargo test --workspace --test cli -- --ignored the_journey_in_a_browser
