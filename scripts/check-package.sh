#!/usr/bin/env bash
# Installs Reknock into an empty folder, as a user would, and uses it there. It needs the npm registry.
# Usage: scripts/check-package.sh [tarball] [git]     Both by default. `git` installs the last commit.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
unset REKNOCK_URL REKNOCK_TOKEN REKNOCK_STACK

await_line() {
  for _ in $(seq 300); do
    grep -q "$1" dev.log && return
    sleep 0.2
  done
  cat dev.log
  echo "reknock dev never printed: $1" >&2
  return 1
}

check_delivery() {
  node_modules/.bin/reknock dev --port 0 >dev.log 2>&1 &
  server=$!
  await_line "200, delivered"
  npx reknock publish --local .reknock --tenant demo --type package.checked --data '{}' --id from-the-cli
  await_line "from-the-cli, attempt 2: 200, delivered"
  kill "$server"
  server=
}

check_client_alone() {
  node -e 'require("reknock/client").ReknockClient.prototype'
  local megabytes
  megabytes=$(du -sm node_modules | cut -f1)
  echo "installed without CDK: $megabytes MB"
  test "$megabytes" -lt 40
}

check_synth() {
  rm -rf cdk.out
  CDK_OUTDIR=cdk.out "$@"
  grep -q AWS::DynamoDB::Table cdk.out/Webhooks.template.json
  test "$(ls cdk.out/asset.*/index.mjs | wc -l)" = 4
  echo "synthesised: $*"
}

check_install() {
  cd "$(mktemp -d "$scratch/project.XXXXXX")"
  echo '{}' >package.json
  npm install --no-audit --no-fund --loglevel error "$1"
  check_client_alone
  check_delivery
  npm install --no-audit --no-fund --loglevel error aws-cdk-lib constructs
  cat >app.mjs <<'APP'
import { App, Stack } from "aws-cdk-lib";
import { Reknock } from "reknock";
const app = new App();
new Reknock(new Stack(app, "Webhooks"), "Reknock");
app.synth();
APP
  check_synth node app.mjs
}

check_typescript() {
  npm install --no-audit --no-fund --loglevel error typescript@5 ts-node@10 @types/node@20
  cp app.mjs app.ts
  cat >>app.ts <<'APP'
import { ReknockClient, type Schemas } from "reknock/client";
export async function typed(client: ReknockClient): Promise<Schemas["Webhook"][]> {
  // @ts-expect-error: there is no such prop
  new Reknock(app, "Other", { retentionDayz: 1 });
  // @ts-expect-error: there is no such status
  await client.listWebhooks({ status: "lost" });
  // @ts-expect-error: event_type is required
  await client.publish({ tenant_key: "acme", event_data: {} });
  return (await client.publish({ tenant_key: "acme", event_type: "a", event_data: {} })).webhooks;
}
APP
  cp app.ts app.mts
  npx tsc --noEmit --strict --target es2022 --module node16 app.ts app.mts
  echo '{"compilerOptions": {"strict": true, "target": "es2022", "module": "commonjs"}}' >tsconfig.json
  check_synth npx ts-node app.ts
}

for source in ${*:-tarball git}; do
  case $source in
    tarball)
      (cd "$repo" && npm pack --loglevel error --pack-destination "$scratch" >/dev/null)
      "$repo/node_modules/.bin/publint" --strict "$scratch"/*.tgz
      check_install "$scratch"/*.tgz
      check_typescript
      ;;
    git) check_install "git+file://$repo#$(git -C "$repo" rev-parse HEAD)" ;;
    *) echo "Usage: $0 [tarball] [git]" >&2 && exit 2 ;;
  esac
  echo "ok: $source"
done
