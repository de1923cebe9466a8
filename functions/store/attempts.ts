import { idFloor } from "../model/ids.ts";
import type { Attempt } from "../model/outcome.ts";
import { expiryOf, MAX_HOLD_MS, type Webhook } from "../model/webhook.ts";
import { fieldsOf } from "./items.ts";
import { keys } from "./keys.ts";
import type { Table } from "./table.ts";

/**
 * Written before the outcome, as an item of its own: an update is billed for the whole item. The key is
 * unique to the request, so no condition is needed.
 */
export async function logFailedAttempt(table: Table, webhook: Webhook, attempt: Attempt): Promise<void> {
  const number = webhook.failures + 1;
  // It must outlive the rest of the schedule and a hold.
  const expiresAt = expiryOf(webhook, attempt.startedAt + 2 * MAX_HOLD_MS);
  const key = keys.attempt(webhook.tenantId, webhook.id, `${idFloor(attempt.startedAt)}#${number}`);
  await table.put({ ...key, ...attempt, number, expiresAt });
}

/** Oldest first. Where a fault of ours cut an attempt short, its repeat stands in for it. */
export async function listAttempts(
  table: Table,
  webhook: Webhook,
): Promise<(Attempt & { number: number })[]> {
  const byNumber = new Map<number, Attempt & { number: number }>();
  if (webhook.failures > 0) {
    const { pk, sk } = keys.attempt(webhook.tenantId, webhook.id, "");
    for await (const item of table.query({ partition: pk, from: sk, to: `${sk}~`, pageSize: 100 })) {
      const attempt = fieldsOf<Attempt & { number: number }>(item);
      if (attempt.number <= webhook.failures) byNumber.set(attempt.number, attempt);
    }
  }
  const failed = [...byNumber.values()].sort((a, b) => a.number - b.number);
  return webhook.success ? [...failed, { ...webhook.success, number: webhook.failures + 1 }] : failed;
}
