import { perInvocation } from "../../async/per-invocation.ts";
import { together } from "../../async/together.ts";
import { openForRequests } from "../../endpoints/credentials.ts";
import { formatOf } from "../../endpoints/formats.ts";
import { isRunning, type Runner } from "../../model/runner.ts";
import type { Subscription, SubscriptionRef } from "../../model/subscription.ts";
import type { Tenant } from "../../model/tenant.ts";
import { DAY_MS } from "../../model/time.ts";
import { changeRunner, readRunner, removeRunner } from "../../store/runners.ts";
import { readSubscription } from "../../store/subscriptions.ts";
import { readOwner } from "../../store/tenants.ts";
import { RUNNER_LEAD_MS } from "../../timers/timers.ts";
import { armRunner } from "../announce.ts";
import type { DispatchContext } from "../context.ts";
import type { Resources } from "./gate.ts";
import { handOver, isDue, takeLease } from "./lease.ts";
import { withinShare } from "./share.ts";
import { Step } from "./step.ts";

const resourcesOf = perInvocation<Resources>();

interface Found {
  runner: Runner;
  tenant: Tenant;
  subscription: Subscription;
}

async function runStep(call: DispatchContext, found: Found): Promise<void> {
  const [credentials, format] = await together([
    openForRequests(call, found.subscription),
    formatOf(call, found.subscription, { fresh: true }),
  ]);
  const runner = await takeLease(call, found.runner, found.subscription);
  if (!runner) return;
  const resources = resourcesOf(call, "", () => ({ steps: 0, sockets: 0, payloadBytes: 0 }));
  const step = new Step(call, { ...found, runner, credentials, format, resources });
  resources.steps++;
  await step.run();
  resources.steps--;
  await together([handOver(call, runner, step), step.finish()]);
}

/** A deleted subscription's webhooks are ended by a job. Its runner is kept for a day, for late writes to land on. */
async function retire(call: DispatchContext, runner: Runner): Promise<void> {
  const expiresAt = call.clock.now() + DAY_MS;
  await changeRunner(call.table, runner, (current) => ({
    ...current,
    dueAt: undefined,
    expected: [],
    expiresAt,
  }));
}

/** Undefined if there is no step to run now. `armedFor` is the time that the timer was meant for, if there was one. */
async function findDue(
  call: DispatchContext,
  ref: SubscriptionRef,
  armedFor?: number,
): Promise<Found | undefined> {
  const { table, clock } = call;
  const [runner, subscription] = await together([
    readRunner(table, ref),
    readSubscription(table, ref.tenantId, ref.key),
  ]);
  if (runner?.dueAt === undefined) return undefined;
  const running = isRunning(runner, clock.now());
  if (running || !isDue(runner, clock.now())) {
    // Whoever moves the time arms another timer, so spare ones end here. The right one stands behind a step that may crash.
    if (armedFor === runner.dueAt)
      await armRunner(call, ref, running ? (runner.lease?.until ?? 0) + RUNNER_LEAD_MS : runner.dueAt);
    return undefined;
  }
  const tenant = await readOwner(table, runner);
  if (tenant && subscription) return { runner, tenant, subscription };
  await (tenant ? retire(call, runner) : removeRunner(table, runner));
  return undefined;
}

/** Serves a runner's timer. Timers come early, late and twice, so there may be nothing to do. */
export async function wakeRunner(
  call: DispatchContext,
  ref: SubscriptionRef,
  armedFor: number,
): Promise<void> {
  const found = await findDue(call, ref, armedFor);
  if (!found) return;
  await withinShare(call, found.tenant, {
    subscription: found.subscription,
    run: () => runStep(call, found),
    async runOther(key) {
      const other = await findDue(call, { tenantId: ref.tenantId, key });
      if (other) await runStep(call, other);
    },
  });
}
