import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { wakeWebhook } from "../dispatch/wake-webhook.ts";
import { ALL_IDS } from "../model/ids.ts";
import { advance, type Job, STEP_SIZE } from "../model/job.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import { ruleOf, type Tenant } from "../model/tenant.ts";
import { isOpen } from "../model/webhook.ts";
import { releasePayload } from "../store/payloads.ts";
import { changeTenant, readOwner } from "../store/tenants.ts";
import { OPEN_GROUPS, OUTSTANDING_GROUPS } from "../store/unsent.ts";
import { readWebhook } from "../store/webhooks.ts";
import { nextCandidates } from "./candidates.ts";

export function removeRule(
  call: DispatchContext,
  tenant: Tenant,
  subscriptionKey: string,
): Promise<Tenant | undefined> {
  return changeTenant(call.table, tenant, (current) =>
    ruleOf(current, subscriptionKey)
      ? { ...current, rules: current.rules.filter((rule) => rule.subscriptionKey !== subscriptionKey) }
      : current,
  );
}

/** Waking a webhook whose subscription is gone ends it as failed. */
async function closeSome(
  call: DispatchContext,
  job: Parameters<typeof nextCandidates>[1],
): Promise<string | undefined> {
  const { table, config, clock } = call;
  // Its dead letters are no longer outstanding, so they need no payload.
  const groups = config.payloadRetentionDays ? OUTSTANDING_GROUPS : OPEN_GROUPS;
  const { ids, cursor } = await nextCandidates(call, job, groups, STEP_SIZE);
  const close = async (id: string): Promise<unknown> => {
    const webhook = await readWebhook(table, job.tenantId, id);
    if (webhook && isOpen(webhook)) return wakeWebhook(call, job.tenantId, id);
    return webhook?.payload && releasePayload(table, webhook, clock.now());
  };
  await together(ids.map(close));
  return cursor;
}

/** One step ahead of the job, so that a small backlog is closed by the time the DELETE is answered. */
export async function closeNow(call: DispatchContext, { tenantId, key }: SubscriptionRef): Promise<void> {
  await closeSome(call, { tenantId, subscriptionKey: key, range: ALL_IDS });
}

/** Each pass removes the routing rule again: a delayed retry of the create request may have put it back. */
export async function closeStep(call: DispatchContext, job: Job): Promise<Job> {
  const tenant = job.cursor === undefined && (await readOwner(call.table, job));
  if (tenant) await removeRule(call, tenant, job.subscriptionKey);
  return advance(job, await closeSome(call, job), call.clock.now());
}
