import { constants } from "node:os";
import type { ReknockClient } from "../../client/index.ts";
import { VERSION } from "../../functions/config/version.ts";
import type { Stack } from "../aws/stack.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { aligned, note, print, printJson } from "../output.ts";
import { Progress } from "../progress.ts";
import { type Finding, fail, ok, skip, warn } from "./finding.ts";
import { Probe } from "./probe.ts";

const WIDTHS = [4, 13];

async function checkApi(client: ReknockClient, url: string): Promise<Finding> {
  const { version, paused } = await client.getHealth();
  if (paused) return fail(`${url} answers, but delivery is paused`);
  return version === VERSION
    ? ok(`${url} answers`)
    : warn(`${url} runs ${version}, and this CLI is ${VERSION}`);
}

async function checkToken(client: ReknockClient): Promise<Finding> {
  const { kind } = await client.getIdentity();
  return kind === "admin"
    ? ok("the admin token is accepted")
    : fail(`this is a ${kind} token, not the admin token`);
}

function removeOnSignal(probe: Probe): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, async () => {
      await probe.remove().catch(() => note(`Could not delete the tenant ${probe.scope.tenant_key}.`));
      process.exit(128 + constants.signals[signal]);
    });
  }
}

export async function runDoctor(cli: Context): Promise<void> {
  // Its only change is a tenant of its own, which it deletes.
  const target = await cli.target("read");
  const client = await cli.clientOf(target);
  const probe = new Probe(client, target.url);
  const progress = new Progress();
  const checks: (Finding & { check: string })[] = [];

  /** Says whether the checks that build on this one can go ahead. Without `run`, this one cannot. */
  async function check(name: string, run: (() => Promise<Finding>) | undefined | false): Promise<boolean> {
    progress.show(`Checking: ${name}`);
    const { status, detail } = run
      ? await run().catch((error: Error) => fail(error.message))
      : skip("it builds on a check above");
    progress.clear();
    checks.push({ check: name, status, detail });
    if (!cli.flags.json) await print(aligned([status, name, detail], WIDTHS));
    return status === "ok" || status === "warn";
  }

  function inAws(run: (stack: Stack) => Promise<Finding>): () => Promise<Finding> {
    return async () => (target.stack ? run(target.stack) : skip("only for a deployment named with --stack"));
  }

  removeOnSignal(probe);
  process.exitCode = EXIT.failed;
  const answers = await check("API", () => checkApi(client, target.url));
  const admitted = await check("token", answers && (() => checkToken(client)));
  const stores = await check("table", admitted && (() => probe.checkTable()));
  await check("first attempt", stores && (() => probe.checkFirstAttempt()));
  const attempted = probe.webhook;
  const punctual = await check("SQS timer", attempted && (() => probe.checkTimer(attempted)));
  const retried = punctual && probe.webhook;
  await check(
    "Scheduler",
    retried && inAws(async (stack) => (await import("./scheduler.ts")).checkScheduler(stack, retried)),
  );
  await check("clean-up", admitted && (() => probe.cleanUp()));
  const account = () => import("./account.ts");
  await check(
    "sweeper",
    inAws(async (stack) => (await account()).checkSweeper(stack)),
  );
  await check(
    "dead letters",
    inAws(async (stack) => (await account()).checkDeadLetters(stack)),
  );
  await check(
    "concurrency",
    inAws(async (stack) => (await account()).checkConcurrency(stack)),
  );

  const healthy = checks.every(({ status }) => status !== "fail");
  if (cli.flags.json) await printJson({ healthy, checks });
  if (healthy) process.exitCode = 0;
}
