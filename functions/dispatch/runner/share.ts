import { batcher } from "../../async/batcher.ts";
import { perInvocation } from "../../async/per-invocation.ts";
import { together } from "../../async/together.ts";
import { flowReasonOf } from "../../model/flow.ts";
import { randomHex } from "../../model/ids.ts";
import { ask, ENDPOINTS_WITHIN_SHARE, giveBack, hasPlaceFor } from "../../model/share.ts";
import type { Subscription } from "../../model/subscription.ts";
import type { Tenant } from "../../model/tenant.ts";
import { changeShare } from "../../store/runners.ts";
import { bestEffort } from "../../telemetry/telemetry.ts";
import { armRunner } from "../announce.ts";
import type { DispatchContext } from "../context.ts";

export interface Work {
  subscription: Subscription;
  run(): Promise<void>;
  /** Runs another of the tenant's runners, if it is due. */
  runOther(subscriptionKey: string): Promise<void>;
}

function isTroubled(subscription: Subscription, now: number): boolean {
  return subscription.health.outage !== undefined || flowReasonOf(subscription, now) !== undefined;
}

async function runAll(call: DispatchContext, tenantId: string, works: Work[]): Promise<void> {
  const now = call.clock.now();
  const subscriptionKeys = works.map(({ subscription }) => subscription.key);
  const troubled = works.every(({ subscription }) => isTroubled(subscription, now));
  const request = { id: randomHex(12), until: now + call.timeLeftMs(), subscriptionKeys, troubled };
  const before = await changeShare(call.table, tenantId, (share) => ask(share, request, now));
  if (!hasPlaceFor(before, request, now)) return;
  const others = before.waiting.filter((key) => !subscriptionKeys.includes(key));
  try {
    await together([...works.map((work) => work.run()), ...others.map((key) => works[0]?.runOther(key))]);
  } finally {
    await bestEffort(call, "give back a share", leave(call, tenantId, request.id));
  }
}

async function leave(call: DispatchContext, tenantId: string, id: string): Promise<void> {
  const { waiting } = await changeShare(call.table, tenantId, (share) => giveBack(share, id));
  await together(waiting.map((key) => armRunner(call, { tenantId, key }, call.clock.now())));
}

const shareQueue = perInvocation<(work: Work) => Promise<undefined>>();

/**
 * Runs a runner's step unless its tenant has its share of the worker's invocations already. It then stays due,
 * and is taken along by the tenant's next invocation, or woken when one ends.
 */
export function withinShare(call: DispatchContext, tenant: Tenant, work: Work): Promise<void> {
  if (tenant.rules.length <= ENDPOINTS_WITHIN_SHARE) return work.run();
  const runBatch = (works: Work[]): Promise<undefined[]> => runAll(call, tenant.id, works).then(() => []);
  return shareQueue(call, tenant.id, () => batcher(runBatch))(work);
}
